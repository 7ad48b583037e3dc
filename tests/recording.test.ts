import { readFileSync, rmSync } from 'node:fs';

import { openRun, simulate } from 'populace';
import { expect, test } from 'vitest';

import { opened, recorded } from './runs.js';
import { workspace } from './workspace.js';

const VILLAGE = {
  'life.ts': `import { defineMechanic, network, number, reference, reject, text } from 'populace';
    export default defineMechanic({
      name: 'life',
      uses: { network },
      fields: { motto: text(), luck: number(), friend: reference(), letter: reference('letters') },
      tables: { letters: { words: text() } },
      actions: { live: {
        description: 'Live a day.',
        takes: { luck: number() },
        resolve({ me, agents, network, tables, random, spawn, remove, note, clock }, { luck }) {
          if (luck > 0.95) return reject('too lucky');
          const other = agents.pick(random);
          me.luck = luck;
          me.motto = me.letter?.words ?? 'né ' + clock.tick;
          if (me.letter) tables.letters.remove(me.letter);
          other.letter = tables.letters.add({ words: 'from ' + me.id });
          if (luck < 0.05) remove(me);
          else if (luck < 0.1) network.tie(me, spawn(me));
          else if (luck < 0.3) { network.tie(me, other); me.friend = other; }
          else if (luck < 0.5 && me.friend) { network.cut(me, me.friend); note('quarrel', { agent: me }); }
        },
      } },
      rule: ({ act, random }) => act.live({ luck: random.next() }),
    });`,
  'village.yaml': `clock: { run: 40 }
population: { count: 60, fields: { side: [left, right] } }
network: { random: { degree: 3 } }
schedule: shuffled
mechanics: { ./life.ts: {} }
events:
  - { name: newcomers, every: 9, add: 3, tie: { count: 2 } }
  - { name: plague, when: tick > 20, count: 5, remove: true }
metrics: { luck: { mean: luck, by: side }, people: { count: true } }`,
};

test.each([
  ['metrics-level', { record: 'metrics' }],
  ['thinned', { maxBytes: 20_000 }],
])('a %s file reads the same as a full one, in any order of ticks', async (_, options) => {
  const scenario = workspace(VILLAGE).path('village.yaml');
  const [full, lean] = [await recorded(scenario), await recorded(scenario, options)];
  expect(await lean.query('SELECT tick FROM ticks WHERE extents IS NULL')).not.toEqual([]);
  const history = await full.table('history');
  for (const at of [33, 2, 40, 17, 18, 0, 39, 16]) {
    const agents = history.filter(({ tick }) => tick === at);
    expect(agents).toHaveLength(full.metric('people')[at]);
    expect(await full.table('agents', { at })).toEqual(agents);
    expect(await lean.table('agents', { at })).toEqual(agents);
    expect(await lean.table('ties', { at })).toEqual(await full.table('ties', { at }));
  }
  for (const table of ['events', 'history', 'metrics'])
    expect(await lean.table(table)).toEqual(await full.table(table));
  const types = (await full.table('events')).map(({ type, rejected }) => rejected ?? type).join();
  for (const type of ['birth', 'death', 'quarrel', 'too lucky']) expect(types).toContain(type);
});

test('a run says that its recording was thinned', async () => {
  const { path } = workspace(VILLAGE);
  const { notes } = await simulate(path('village.yaml'), { out: path('run.sqlite'), maxBytes: 20_000 });
  expect(notes.join()).toMatch(/passed 20 kB, so from tick \d+/);
});

test('a changed module is refused by name, and what the file holds stays readable', async () => {
  const { path, write } = workspace(VILLAGE);
  const run = await recorded(path('village.yaml'), { record: 'metrics' });
  write('life.ts', VILLAGE['life.ts'].replace('0.95', '0.9'));
  await expect(run.table('agents', { at: 7 })).rejects.toThrow(/life\.ts as it was/);
  expect(await run.table('agents')).toHaveLength(run.metric('people')[40]);
});

test('a replay needs neither the scenario nor its data files', async () => {
  const { path } = workspace({
    'study/town.yaml': 'extends: opinion\npopulation: { from: people.csv, count: 1 }\nevents: [{ at: 2, add: 1 }]',
    'study/people.csv': 'age\n30\n',
  });
  await simulate(path('study/town.yaml'), { out: path('run.sqlite'), record: 'metrics', ticks: 6 });
  rmSync(path('study'), { recursive: true });
  expect(await opened(path('run.sqlite')).table('agents', { at: 4 })).toMatchObject([{ age: 30 }, { age: 30 }]);
});

test('what is not a whole run file is refused as bad input', async () => {
  const whole = readFileSync((await recorded('opinion', { ticks: 3 })).file);
  const { path, folder } = workspace({ text: 'tick,value\n'.repeat(99), empty: '', cut: whole.subarray(0, 20_000) });
  for (const file of [folder, ...['absent', 'text', 'empty', 'cut'].map(path)])
    expect(() => openRun(file), file).toThrow(expect.objectContaining({ name: 'InputError' }));
});
