import { statSync } from 'node:fs';

import { checkScenario, simulate } from 'populace';
import { expect, test } from 'vitest';

import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const REST = 'clock: { run: 1 }\nschedule: simultaneous\nmechanics: { opinion: {} }\n';
const PEOPLE = 'Name,Age,wgt\nAna,30,1\nBo,41,0\nCy,,3\n';
const start = (text, files = {}) =>
  recorded(workspace({ 'town.yaml': REST + text, 'people.csv': PEOPLE, ...files }).path('town.yaml'));
const column = async (run, name) => (await run.table('agents')).map((agent) => agent[name]);
const tiesOf = async (run) => (await run.table('ties')).map(({ source, target }) => `${source}-${target}`).sort();

test('params take their defaults, values from outside, and arithmetic', () => {
  expect(checkScenario('segregation').agents).toEqual({ person: 9_000 });
  expect(checkScenario('segregation', { set: { size: '10', empty: 0.25 } }).agents).toEqual({ person: 75 });
});

test('a variant merges with its parent, adds to its events and removes with null', () => {
  const { path } = workspace({
    'variant.yaml': `extends: epidemic
params: { agents: 50 }
events: [{ name: more cases, at: 3, count: 1, set: { state: infected } }]
metrics: { attack_rate: null, well: { count: state == 'susceptible' } }`,
  });
  expect(checkScenario(path('variant.yaml'))).toMatchObject({
    name: 'variant',
    agents: { person: 50 },
    interventions: ['first cases', 'more cases'],
    metrics: ['infected', 'well'],
  });
});

test('a path is relative to the file that names it', async () => {
  const { path } = workspace({
    'base/base.yaml': `${REST}population: { from: people.csv }`,
    'base/people.csv': PEOPLE,
    'base/ties.txt': 'Ana Bo\n',
    'mine/mine.yaml': 'extends: ../base/base.yaml\nnetwork: { edges: { from: ties.txt, id: name } }',
    'mine/people.csv': 'name\nZed\n',
    'mine/ties.txt': 'Cy Bo\n',
  });
  expect(await tiesOf(await recorded(path('mine/mine.yaml')))).toEqual(['1-2']);
});

test('without a count each row is one agent, and an empty cell is missing', async () => {
  const run = await start('population: { from: people.csv }');
  expect([await column(run, 'name'), await column(run, 'age')]).toEqual([
    ['Ana', 'Bo', 'Cy'],
    [30, 41, null],
  ]);
});

test.each([
  ['alike', '', [1 / 3, 1 / 3, 1 / 3]],
  ['by weight', ', weight: wgt', [0.25, 0, 0.75]],
])('with a count rows are drawn %s', async (_, weight, shares) => {
  const names = await column(await start(`population: { from: people.csv, count: 4000${weight} }`), 'name');
  expect(['Ana', 'Bo', 'Cy'].map((name) => names.filter((each) => each === name).length / 4_000)).toEqual(
    shares.map((share) => (share === 0 ? 0 : expect.closeTo(share, 1))),
  );
});

test('a shuffled column keeps its values and loses their owners', async () => {
  const ages = Array.from({ length: 50 }, (_, age) => age);
  const run = await start('population: { from: people.csv, fields: { age: { shuffle: age } } }', {
    'people.csv': `age\n${ages.join('\n')}\n`,
  });
  const dealt = await column(run, 'age');
  expect(dealt.toSorted((a, b) => a - b)).toEqual(ages);
  expect(dealt.filter((age, id) => age === id).length).toBeLessThan(6);
});

test("an edge list joins people by their file's id column, and strangers are noted", async () => {
  const { path } = workspace({
    'town.yaml': `${REST}population: { from: people.csv }\nnetwork: { edges: { from: ties.txt } }`,
    'people.csv': 'id,age\n30,1\n10,2\n20,3\n',
    'ties.txt': '10 20\n30 20\n99 10\n',
  });
  expect(await tiesOf(await recorded(path('town.yaml')))).toEqual(['0-2', '1-2']);
  expect(checkScenario(path('town.yaml')).notes.join()).toMatch(/left out 1 tie\b.*"99"/);
});

test('made-up agents take the nodes in order, and must be as many', async () => {
  const town = (count) =>
    start(`population: { count: ${count} }\nnetwork: { edges: { from: ties.txt } }`, { 'ties.txt': 'a b\nb c\n' });
  expect(await tiesOf(await town(3))).toEqual(['0-1', '1-2']);
  await expect(town(4)).rejects.toThrow(/town.yaml:5:\d+ .*count to 3/);
});

test.each([0, 2])('a module in any folder gets a setting for each agent, on %i workers', async (workers) => {
  const { path } = workspace({
    'my rules/double.ts': 'export const double = (value: number): number => 2 * value;',
    'my rules/earn.ts': `import { defineMechanic, number, z } from 'populace';
      import { double } from './double.js';
      export default defineMechanic({
        name: 'earn',
        settings: z.strictObject({ wage: z.number() }),
        fields: { cash: number() },
        actions: { work: { description: 'Work.', takes: { pay: number() }, resolve: ({ me }, { pay }) => void (me.cash += pay) } },
        rule: ({ settings, act }) => act.work({ pay: double(settings.wage) }),
      });`,
    'study/people.csv': PEOPLE,
    'study/town.yaml': `population: { from: people.csv }
schedule: simultaneous
mechanics: { ../my rules/earn.ts: { wage: age ?? 5, start: { cash: 1000 * wgt } } }`,
  });
  const run = await recorded(path('study/town.yaml'), { ticks: 1, workers, smallestPooledBatch: 1 });
  expect(await column(run, 'cash')).toEqual([1_060, 82, 3_010]);
});

test('check lists the fields and params that nothing reads', () => {
  const { path } = workspace({
    'town.yaml': `${REST}params: { spare: 1 }\npopulation: { from: people.csv }\nmetrics: { old: { mean: Age } }`,
    'people.csv': PEOPLE,
  });
  expect(checkScenario(path('town.yaml'))).toMatchObject({ unreadFields: ['name', 'wgt'], unusedParams: ['spare'] });
});

test.each([
  ['full', 'opinion'],
  ['metrics', 'opinion'],
  ['metrics', 'rumour'],
])('the projected size of a %s file of %s is an upper bound, within 4 times', async (record, name) => {
  const set = { agents: 3_000 };
  const { run } = await simulate(name, { set, record, workers: 0, out: workspace().path('run.sqlite') });
  const ratio = checkScenario(name, { set }).projectedBytes[record] / statSync(run).size;
  expect(ratio).toBeGreaterThan(0.9);
  expect(ratio).toBeLessThan(4);
});
