import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import fc from 'fast-check';
import { checkScenario, InputError, listScenarios } from 'populace';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

import { root, workspace } from './workspace.js';

function problemsOf(source, options) {
  try {
    checkScenario(source, options);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems.map(({ where = '', message }) => [basename(where), message]);
  }
}

/** Checks the first file. Each ‸ marks where an error must point, and there may be no other errors. */
function expectErrors(files, ...messages) {
  const places = Object.entries(files).flatMap(([name, text]) =>
    text
      .split('\n')
      .flatMap((line, row) =>
        [...line.matchAll(/‸/g)].map(({ index }, before) => `${name}:${row + 1}:${index - before + 1}`),
      ),
  );
  const { path } = workspace(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll('‸', '')])),
  );
  expect(problemsOf(path(Object.keys(files)[0]))).toEqual(
    messages.map((message, at) => [places[at], expect.stringContaining(message)]),
  );
}

const FLU = 'flu: { use: contagion, states: [well, ill], transitions: [{ from: well, to: ill, rate: 0.1 }] }';
const SOUND = {
  population: '{ count: 20, fields: { age: "uniform(20, 80)", tenure: [renter, owner] } }',
  schedule: 'simultaneous',
  mechanics: `{ ${FLU} }`,
};

/** These sections, and sound ones for those that they leave out or misspell. */
const scenario = (text) =>
  [
    text,
    ...Object.entries(SOUND)
      .filter(([key]) => !new RegExp(`^‸?${key.slice(0, 4)}`, 'm').test(text))
      .map(([key, value]) => `${key}: ${value}`),
  ].join('\n');

const flu = (transition) =>
  `mechanics:\n  flu:\n    use: contagion\n    states: [well, ill]\n    transitions:\n      - ${transition}\nmetrics:\n  ill: { share: state == 'ill' }`;
const share = (expression) => `metrics:\n  some:\n    share: ${expression}`;

describe('one mistake gives one error, with its place and a fix', () => {
  test.each([
    ['‸populaton: { count: 5 }\nmetrics: { old: { mean: age } }', 'Did you mean "population"?'],
    ['‸mechanic: { opinion: {} }\nmetrics: { view: { mean: opinion } }', 'Did you mean "mechanics"?'],
    ['population: { ‸cont: 5 }', 'Did you mean "count"?'],
    ['population: { count: ‸-5 }\nnetwork: { small-world: { degree: 4 } }', 'must be at least 0, but is -5'],
    ['population: { count: ‸many }', 'number, but is "many"'],
    ['population:\n  count: ‸1,000', 'Write 1000'],
    ['population: { count: ‸2.5 }', 'whole number'],
    ['population: { from: ‸nobody.csv }\nmetrics: { old: { mean: age } }', 'Paths are relative'],
    ['population: { from: ‸nobody.csv }\nnetwork: scale-free', 'Paths are relative'],
    ['population: { count: 5, fields: { age: { ‸normal: [40, 12] } } }', 'normal(40, 12)'],
    ['population: { count: 5, fields: { tenure: ‸renter } }', 'write [renter]'],
    ['population: { count: 5, fields: { ‸tenure: { renter: 0.6, owner: 0.4 } } }', 'under `choice`'],
    ['population: { count: 5, ‸feilds: { age: 3 } }\nmetrics: { old: { mean: age } }', 'Did you mean "fields"?'],
    ['params: { agents: 5 }\npopulation: { count: ‸$agent }', 'Did you mean "agents"?'],
    ['network: { ‸smallworld: {} }', 'Did you mean "small-world"?'],
    ['network: { small-world: { degree: ‸3 } }', 'must be even'],
    ['network: { small-world: { degree: 4, rewire: ‸10 } }', 'at most 1'],
    ['grid: { width: ‸4 }', 'Widen the grid'],
    ['grid: { ‸widht: 9 }\nmechanics: { segregation: {} }', 'Did you mean "width"?'],
    ['schedule: ‸simultanous', 'Did you mean "simultaneous"?'],
    ['mechanics: { ‸opinon: {} }\nmetrics: { view: { mean: opinion } }', 'Did you mean "opinion"?'],
    ['mechanics: { opinion: { ‸confidance: 0.1 } }', 'Did you mean "confidence"?'],
    ['mechanics: { ‸segregation: {} }', 'grid'],
    ['mechanics: { ‸./absent.ts: {} }', 'there is no file'],
    [flu('{ from: well, to: ‸il, rate: 0.1 }'), 'Did you mean "ill"?'],
    [flu('{ from: well, to: ill, ‸rat: 0.1 }'), 'Did you mean "rate"?'],
    [flu("{ from: well, to: ill, rate: ‸neighbors.share(state == 'ill') }"), 'Did you mean "neighbours"?'],
    [flu('{ from: well, to: ill, rate: 25%‸ }'), '0.25, not 25%'],
    [share('1 < ‸agee'), 'Did you mean "age"?'],
    [share('tenure == ‸renter'), "quotes: 'renter'"],
    [share("tenure == ‸'rentor'"), 'Did you mean "renter"?'],
    [share("tenure‸ = 'renter'"), 'Write =='],
    [share('age > 30 ‸and age < 40'), 'Write &&'],
    [share('‸30 < age < 40'), 'do not chain'],
    [share('‸Math.abs(age) > 3'), 'without "Math."'],
    [share('(age > 3‸'), 'bracket'],
    ['metrics: { old: { ‸meen: age } }', 'Did you mean "mean"?'],
    ['metrics: { old: { mean: ‸agee } }\nstop: old > 3', 'Did you mean "age"?'],
    ['metrics: { old: { mean: age, by: ‸tenur } }', 'Did you mean "tenure"?'],
    ['stop: ‸age > 3', 'inside count('],
    ['clock: { step: ‸soon }', '10m'],
    ['events: [{ at: 1, set: { state: ‸il } }]', 'Did you mean "ill"?'],
    ['events: [{ at: 1, ‸sett: { state: ill } }]', 'Did you mean "set"?'],
    ['extends: ‸opinon', 'Did you mean "opinion"?'],
    ['population: { count: 5, fields: { age: ‸normal(40, 12) } }', 'Put quotes around'],
    ['population: { count: ‸1,000 }', 'without one'],
    ['population: { count: "‸5" }', 'Leave the quotes out'],
    ['population: { count: 5, fields: { net pay: ‸1, age: 3 } }\nmetrics: { old: { mean: age } }', 'Rename it'],
    ['params: { least: "30" }\n' + share('age > ‸$least'), 'Leave its quotes out'],
    ['params:\n  ‸least:\n' + share('age > $least'), 'empty'],
    ['params:\n‸\tagents: 5', 'Indent with spaces'],
    ['name:‸\u00a0Riverside', 'no-break space'],
    ['‸```yaml', 'Markdown'],
    ['name: a\n‸name: b', 'Keep one'],
    ['clock:\n‸\trun: 5', 'Indent with spaces'],
    [share('‸age > 3 ? 1 : 0'), 'put quotes around'],
  ])('%j', (text, message) => expectErrors({ 'town.yaml': scenario(text) }, message));
});

test('mistakes in several sections are all reported, in the order of the file', () => {
  const text = [
    'params: { trust: { ‸defualt: 1 } }',
    'clock: { ‸runs: 5 }',
    'network: { random: { degree: ‸-1 } }',
    'schedule: ‸shufled',
    'mechanics: { opinion: { ‸confidense: $trust } }',
  ].join('\n');
  expectErrors({ 'town.yaml': scenario(text) }, '"default"?', '"run"?', 'at least 0', '"shuffled"?', '"confidence"?');
});

test('a misspelt setting does not hide a misspelt field', () => {
  const text = 'mechanics: { opinion: { ‸confidense: 1 } }\nmetrics: { old: { mean: ‸agee } }';
  expectErrors({ 'town.yaml': scenario(text) }, '"confidence"?', '"age"?');
});

test("a parent's mistake is placed in the parent, and its child's in the child", () => {
  expectErrors(
    { 'child.yaml': 'extends: parent.yaml\nclock: { ‸rn: 5 }', 'parent.yaml': scenario(`\n${share('‸agee > 1')}`) },
    '"run"?',
    '"age"?',
  );
});

test('scenarios that extend each other are refused', () => {
  expectErrors({ 'a.yaml': 'extends: b.yaml', 'b.yaml': 'extends: ‸a.yaml' }, 'Break the circle');
});

test("a module's syntax error is placed in the module", () => {
  expectErrors({ 'a.yaml': scenario('mechanics: { ./m.ts: {} }'), 'm.ts': '\nconst a = ‸;' }, 'Unexpected ";"');
});

test.each([
  [{ agent: '5' }, /^--set agent,.*Did you mean "agents"\?/],
  [{ start: 'evn' }, /^--set start,.*Did you mean "even"\?/],
  [{ agents: 'many' }, /^opinion.yaml:\d+:\d+,.*\$agents = many/],
  [{ confidence: '0,2' }, /written with a point/],
])('--set %j is refused', (set, message) => {
  expect(problemsOf('opinion', { set }).map(String)).toEqual([expect.stringMatching(message)]);
});

test.each(['check', 'run'])('%s exits with status 2, prints each error and writes nothing', (command) => {
  const { populace, path } = workspace({ 'town.yaml': scenario('clock: { rn: 5 }\nschedule: shufled') });
  const { status, stdout, stderr } = populace(command, 'town.yaml');
  expect([status, stdout, existsSync(path('runs'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(/^town.yaml:1:10 {2}.*"run"\?\ntown.yaml:2:11 {2}.*"shuffled"\?.*\n$/);
});

describe('past a limit', () => {
  const laughs = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
  test.each([
    ['agents', 'population: { count: 1e12 }', 'at most 20,000,000'],
    ['agents in all', 'population: [{ count: 15000000 }, { count: 15000000 }]', 'limit of 20,000,000'],
    ['ties', 'population: { count: 10000000 }\nnetwork: { random: { degree: 1000 } }', 'limit of 200,000,000'],
    ['cells', 'grid: { width: 1000000 }', 'limit of 100,000,000'],
    ['aliases', ['a0: &a0 [x]', ...laughs].join('\n'), 'limit of 100'],
    ['an alias inside itself', 'events: &loop [*loop, *loop]', /limit of/],
    ['a merge of itself', 'clock: &loop { <<: *loop }', /limit of/],
    ['nesting', `events: ${'['.repeat(40)}${']'.repeat(40)}`, 'limit of 32'],
    ['nesting that would exhaust the stack', `events: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'limit of 32'],
    ['an expression', share(`${'1 + '.repeat(600)}1 > 0`), 'limit of 2,000'],
  ])('of %s, a scenario is refused', (_, text, message) => {
    const [[where, said]] = problemsOf(workspace({ 'big.yaml': scenario(text) }).path('big.yaml'));
    expect(where).toMatch(/^big.yaml:\d+:\d+$/);
    expect(said).toMatch(message);
  });
});

test('a damaged scenario is accepted or refused as bad input, and never crashes the checks', () => {
  const documents = listScenarios()
    .map(({ name }) => parse(readFileSync(join(root, `scenarios/${name}.yaml`), 'utf8')))
    .filter((document) => !document.extends)
    .map((document) => ({ ...document, params: { ...document.params, agents: 12, size: 4 } }));
  documents.push(
    parse(`
      clock: { start: 2027-02-13T06:00, step: 10m, run: 2h }
      population: [{ name: a, count: 12, fields: { age: "normal(40, 5)", side: { choice: { l: 1, r: 2 } } } }]
      networks: { work: { blocks: { by: side, within: 2, between: 1 }, weight: age } }
      plane: { width: 5, radius: 1, x: 1, y: 2 }
      schedule: { heartbeat: {} }
      mechanics: { opinion: { neighbours: work, start: { opinion: 0.5 } } }
      minds: [{ use: rule }]
      events:
        - { at: 0, add: 2, like: a, set: { age: 3 }, tie: { to: age > me.age } }
        - { when: tick > 1, count: 1, per: side, top: age, change: { opinion.confidence: 0.3 }, cut: {} }
      metrics: { ages: { histogram: age, range: [0, 90], bins: 3, by: side }, q: { quantiles: age, at: [0.5] } }`),
  );
  const slots = (value) =>
    value && typeof value === 'object' ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])]) : [];
  const odd = [undefined, null, '', ' ', 'x', 'constructor', '$no', -1, 0, 0.5, NaN, Infinity, true, [], {}];
  const damage = fc.tuple(fc.nat(), fc.constantFrom(...odd, [null], [[]], { x: null }, { toString: 1 }));
  fc.assert(
    fc.property(fc.constantFrom(...documents), fc.array(damage, { minLength: 1, maxLength: 3 }), (sound, changes) => {
      const document = structuredClone(sound);
      for (const [at, value] of changes) {
        const all = slots(document);
        const [owner, key] = all[at % all.length];
        if (value === undefined && !Array.isArray(owner)) delete owner[key];
        else owner[key] = structuredClone(value ?? null);
      }
      for (const [, message] of problemsOf(document)) expect(message).not.toMatch(/\[object|Cannot read/);
    }),
    { seed: 1, numRuns: 800 },
  );
});
