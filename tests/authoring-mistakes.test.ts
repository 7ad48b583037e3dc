import { simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { workspace } from './workspace.js';

const NAMES = 'category, defineMechanic, flag, integer, neighbours, number, reference, reject, text, vector, z';

/** Runs a mechanic made of these entries, on ten agents who have an age. */
function run(entries, scenario = '') {
  const { path } = workspace({
    'own.ts': `import { ${NAMES} } from 'populace';\nexport default defineMechanic({ name: 'own', ${entries} });`,
    'town.yaml': `clock: { run: 1 }\npopulation: { count: 10, fields: { age: 30 } }\nschedule: simultaneous\nmechanics: { ./own.ts: {} }\n${scenario}`,
  });
  return simulate(path('town.yaml'));
}

const acting = (resolve, more = '') =>
  `actions: { go: { description: '', ${more} resolve(c) {\n${resolve}\n} } }, rule: ({ act }) => act.go()`;

test.each([
  [acting('c.me.age'), /own\.ts:3:.*no field "age".*`persona`/],
  [
    `settings: z.object({ bold: z.number().default(1) }), ${acting('c.settings.bolt')}`,
    /no setting "bolt". Did you mean "bold"/,
  ],
  [`uses: { neighbours }, ${acting('c.random.pick(c.neighbours.of(c.me))')}`, /group\.pick\(random\)/],
  [acting('c.random.chance(undefined)'), /chance\(\) was given undefined/],
  [`fields: { s: category(['a', 'b']) }, ${acting("c.agents.countOf('s', 'A')")}`, /"s" is never "A"/],
  [`fields: { v: vector(2) }, ${acting('c.me.v[0] += 1')}`, /own\.ts:3:.*read only/],
  [acting("if (c.me.id) reject('no');"), /own\.ts:3 .*return reject/],
  [acting('', 'availble: () => false,'), /unknown key "availble". Did you mean "available"/],
  ['fields: { n: integer(0, 10) }', /own\.ts:2:.*\{ min: 0, max: 10 \}/],
  ['advanse() {}', /unknown key "advanse". Did you mean "advance"/],
  ['fields: { n: number({ default: 5 }) }', /unknown option "default". Did you mean "initial"/],
  ["fields: { s: category('a', 'b') }", /list of distinct labels/],
  ['settings: { bold: z.number() }', /must be a zod object/],
  ['sees: { alike: number() }, observe: () => ({ alik: 1 }), rule() {}', /returns "alik".*Did you mean "alike"/],
])('a mistake that only the type checker would see is no silent result: %s', async (entries, message) => {
  await expect(run(entries)).rejects.toThrow(message);
});

describe.each([
  ['number({ max: 1 })', '0.5', ['2', 'NaN', "'0.5'", 'undefined']],
  ['integer()', '-3', ['0.5', '2 ** 31', '-(2 ** 31)', 'null']],
  ["category(['a', 'b'])", "'b'", ["'c'", '1', 'undefined']],
  ['flag()', 'true', ['1', 'undefined']],
  ['text()', "'word'", ['1', 'undefined']],
  ['vector(2)', '[1, 2]', ['[1]', '[1, NaN]', 'undefined']],
  ['reference()', 'c.me', ['1', 'null', '{ row: 0 }']],
])('a field declared as %s', (field, fitting, misfits) => {
  test('refuses what does not fit, and keeps what it held', async () => {
    const attempts = misfits.map((value) => `try { c.me.x = ${value}; } catch ({ message }) { said.push(message); }`);
    const script = `const said = []; c.me.x = ${fitting}; ${attempts.join(' ')}
      const isKept = JSON.stringify(c.me.x) === JSON.stringify(${fitting});
      throw new Error([isKept, said.filter((text) => text.includes('which takes')).length].join());`;
    await expect(run(`fields: { x: ${field} }, ${acting(script)}`)).rejects.toThrow(`true,${misfits.length}`);
  });

  test('cannot be written by a rule', async () => {
    const running = run(`fields: { x: ${field} }, rule(c) { c.me.x = ${fitting}; }`);
    await expect(running).rejects.toThrow('"x" was written while the world is read-only');
  });
});

test("a mechanic cannot write a persona's field", async () => {
  await expect(run(`persona: { age: number() }, ${acting('c.me.age = 1')}`)).rejects.toThrow('can only read it');
});

test('a count that is no whole number is rounded down, and spoils no later group', async () => {
  const { metrics } = await run(`globals: { drawn: integer(), sum: integer() },
    advance({ agents, globals, random }) {
      globals.drawn = agents.sample(random, 2.5).size + agents.picks(random, NaN).size + agents.picks(random).size;
      const [low, high] = [agents.filter(({ id }) => id < 2), agents.filter(({ id }) => id > 7)];
      globals.sum = low.sum(({ id }) => id) + high.sum(({ id }) => id);
    },
    metrics: { drawn: (c) => c.globals.drawn, sum: (c) => c.globals.sum }`);
  expect(metrics).toEqual({ drawn: 2, sum: 18 });
});

test('a group passes over those who were removed after it was made', async () => {
  const { metrics } = await run(`fields: { x: integer(), s: category(['a', 'b']) },
    globals: { mean: number(), share: number(), picked: integer() },
    advance({ agents, remove, globals, random }) {
      agents.forEach((agent) => (agent.id < 8 ? remove(agent) : Object.assign(agent, { x: 1, s: 'b' })));
      globals.mean = agents.mean(({ x }) => x);
      globals.share = agents.shareOf('s', 'b');
      for (let draw = 0; draw < 50; draw++) globals.picked += agents.pick(random).x;
    },
    metrics: { mean: (c) => c.globals.mean, share: (c) => c.globals.share, picked: (c) => c.globals.picked }`);
  expect(metrics).toEqual({ mean: 1, share: 1, picked: 50 });
});

test('a mind learns from a reference who is meant, and none of their fields', async () => {
  const { path } = workspace({
    'own.ts': `import { ${NAMES}, defineMind } from 'populace';
      export default defineMechanic({ name: 'own', uses: { neighbours }, fields: { secret: number() }, sees: { other: reference() },
        observe: (c) => ({ other: c.neighbours.of(c.me).at(0) }), ${acting('')} });
      export const nosy = defineMind({ name: 'nosy', decide: ({ situations }) => void situations[0].seen.other.secret });`,
  });
  const scenario = { population: 2, schedule: 'simultaneous', mechanics: { [path('own.ts')]: {} } };
  await expect(simulate(scenario, { mind: `${path('own.ts')}#nosy` })).rejects.toThrow('no field "secret"');
});

test.each([
  [{ set: { r0: undefined } }, /finite number.*not undefined/],
  [{ set: { r0: NaN } }, /not NaN/],
  [{ sed: 5 }, /unknown option "sed". Did you mean "(seed|set)"/],
  [{ seed: {} }, /a seed is text/],
  [{ out: 'metrics.csv' }, /end its name in \.sqlite/],
  [{ set: { recovery: 5 } }, /from 0 to 1/],
])('the library refuses the options %j', async (options, message) => {
  await expect(simulate('epidemic', options)).rejects.toThrow(message);
});

test('an event that finds too few agents is reported', async () => {
  const { notes } = await run('', 'events: [{ name: cull, at: 0, where: id < 3, count: 5, remove: true }]');
  expect(notes).toEqual([expect.stringMatching(/town\.yaml:5:\d+ +"cull" chose only 3 of the 5 asked for/)]);
});

test('a mechanic that no stage of the schedule reaches is refused', async () => {
  const scenario = {
    population: [5, { kind: 'firm', count: 5 }],
    schedule: { shuffled: { kind: 'firm' } },
    mechanics: { opinion: {} },
  };
  await expect(simulate(scenario)).rejects.toThrow('no stage of the schedule gives "opinion" a turn');
});
