import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { samplePersonas, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { recorded } from './runs.js';
import { root, workspace } from './workspace.js';

const people = (population) => samplePersonas({ population, schedule: 'simultaneous' }).rows();
const column = (rows, name) => rows.map((row) => row[name]);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const covariance = (xs, ys) => mean(xs.map((x, at) => x * ys[at])) - mean(xs) * mean(ys);
const correlation = (xs, ys) => covariance(xs, ys) / Math.sqrt(covariance(xs, xs) * covariance(ys, ys));
const count = (rows, wanted) =>
  rows.filter((row) => Object.keys(wanted).every((key) => row[key] === wanted[key])).length;

test.each([
  ['beta(2, 6)', 0.25, 12 / (64 * 9)],
  ['beta(0.5, 0.5)', 0.5, 0.125],
  ['gamma(3, 2)', 6, 12],
  ['log(pareto(1, 4))', 0.25, 1 / 16],
  ['poisson(3)', 3, 3],
  ['poisson(400)', 400, 400],
  ['binomial(10, 0.3)', 3, 2.1],
  ['binomial(1000, 0.3)', 300, 210],
  ['truncatedNormal(0, 1, 0, 99)', Math.sqrt(2 / Math.PI), 1 - 2 / Math.PI],
  ['truncatedNormal(0, 1, -1, 1)', 0, 0.2911],
  ['truncatedNormal(0, 1, 0, 1)', 0.4599, 0.0797],
  ['truncatedNormal(0, 1, -99, -3)', -3.2831, 0.0706],
])('%s has the mean and the variance of theory', (x, expected, variance) => {
  const values = column(people({ count: 20_000, fields: { x } }), 'x');
  expect(Math.abs(mean(values) - expected)).toBeLessThan(4 * Math.sqrt(variance / values.length));
  expect(Math.abs(covariance(values, values) / variance - 1)).toBeLessThan(0.08);
});

test('a quota is exact, also within each group of another field', () => {
  const fields = { side: { quota: { l: 1, r: 3 } }, arm: { quota: { a: 0.2, b: 0.8 }, per: 'side' } };
  const rows = people({ count: 200, fields });
  expect([{ side: 'l' }, { side: 'l', arm: 'a' }, { side: 'r', arm: 'a' }].map((each) => count(rows, each))).toEqual([
    50, 10, 30,
  ]);
});

test('the weights of a choice can depend on other fields, and a missing one gives a missing value', () => {
  const fields = { odds: 'id == 0 ? 0 / 0 : id % 2 * 3', pick: { choice: { yes: 'odds', no: 1 } } };
  const rows = people({ count: 8_000, fields });
  expect([rows[0].pick, count(rows, { odds: 0, pick: 'yes' })]).toEqual([null, 0]);
  expect(count(rows, { odds: 3, pick: 'yes' }) / 4_000).toBeCloseTo(0.75, 1);
});

test('a band includes its lower edge', () => {
  const rows = people({ count: 4, fields: { band: { bands: 'id', at: [1, 3] } } });
  expect(column(rows, 'band')).toEqual(['under 1', '1 to under 3', '1 to under 3', '3 and over']);
});

test('correlated traits reach their correlations, and keep their distributions', () => {
  const fields = { a: 'normal(0, 1)', b: 'normal(50, 9)', c: 'normal(0, 1)', sum: 'a + c' };
  const correlate = [
    ['a', 'b', 0.6],
    ['c', 'b', -0.4],
  ];
  const rows = people({ count: 10_000, fields, correlate });
  const [a, b, c, sum] = Object.keys(fields).map((name) => column(rows, name));
  expect([correlation(a, b), correlation(b, c), correlation(a, c)]).toEqual(
    [0.6, -0.4, 0].map((r) => expect.closeTo(r, 1)),
  );
  expect(b.toSorted()).toEqual(column(people({ count: 10_000, fields }), 'b').sort());
  expect(sum[7]).toBe(a[7] + c[7]);
});

test('a household has its size, one value of each shared field, and one family name', () => {
  const households = { size: 3, shared: ['rent'] };
  const rows = people({ count: 8, households, fields: { rent: 'random()', own: 'random()', name: { names: 'any' } } });
  expect(column(rows, 'household')).toEqual([0, 0, 0, 3, 3, 3, 6, 6]);
  expect(column(rows, 'household_size')).toEqual([3, 3, 3, 3, 3, 3, 2, 2]);
  expect(column(rows, 'household_member')).toEqual([1, 2, 3, 1, 2, 3, 1, 2]);
  expect(['rent', 'own'].map((name) => new Set(column(rows, name)).size)).toEqual([3, 8]);
  for (const { name, household } of rows) expect(name.split(' ')[1]).toBe(rows[household].name.split(' ')[1]);
});

test("names follow gender, or come from the user's lists", () => {
  const own = { names: { given: ['Io'], family: ['Vale'] } };
  const rows = people({
    count: 200,
    fields: { sex: ['Female', 'Male'], name: { names: 'turkish', gender: 'sex' }, own },
  });
  expect(new Set(column(rows, 'own'))).toEqual(new Set(['Io Vale']));
  expect(
    new Set(
      column(
        rows.filter(({ name }) => name.startsWith('Zeynep')),
        'sex',
      ),
    ),
  ).toEqual(new Set(['Female']));
});

const traits = { a: 'random()', b: 'random()', c: 'random()', d: 'a + random()' };
test.each([
  [
    {
      fields: traits,
      correlate: [
        ['a', 'b', 0.9],
        ['b', 'c', 0.9],
        ['a', 'c', -0.9],
      ],
    },
    'no population can have',
  ],
  [{ fields: traits, correlate: [['b', 'd', 0.5]] }, 'depends on other fields'],
  [
    {
      fields: traits,
      correlate: [
        ['a', 'b', 0.5],
        ['b', 'a', 0.1],
      ],
    },
    'listed twice',
  ],
  [{ households: { size: 'poisson(0)' } }, 'whole number from 1'],
  [{ households: { size: 2, shared: ['rnt'] }, fields: { rent: 1 } }, 'Did you mean "rent"?'],
  [{ fields: { x: { choice: { a: 'id - 1', b: 1 } } } }, 'negative for agent 0'],
  [{ fields: { x: { bands: 'id', at: [3, 1] } } }, 'lowest to the highest'],
  [{ fields: { x: { names: 'frensh' } } }, 'Did you mean "french"?'],
  [{ fields: { x: { qouta: { a: 1 } } } }, 'Did you mean "quota"?'],
  [{ from: 'adult' }, 'Did you mean "adults"?'],
])('%j is refused', (group, message) => {
  expect(() => people({ count: 5, ...group })).toThrow(message);
});

describe('a recipe file', () => {
  const recipe = '- { count: 3, fields: { x: 1, y: x * 2 } }\n- { count: 1, fields: { x: 2, y: x * 3 } }\n';
  const scenario = (population) =>
    `params: { n: 8, who: lib/r.yaml }\nschedule: simultaneous\npopulation: ${population}\n`;

  test("takes the scenario's count and fields, and is replayed without its file", async () => {
    const { path, write } = workspace({
      'lib/r.yaml': recipe,
      's.yaml': scenario('{ from: $who, count: $n, fields: { x: 10 } }'),
    });
    const run = await recorded(path('s.yaml'), { ticks: 2, record: 'metrics', set: { n: 4 } });
    write('lib/r.yaml', '');
    expect(column(await run.table('agents', { at: 1 }), 'y')).toEqual([20, 20, 20, 30]);
  });

  test.each([
    ['count: 2\nfields:\n  x: 1 + agee\n', /r\.yaml:3:10 .*"agee"/],
    ['from: r.yaml\n', /r\.yaml:1:7 .*circle/],
  ])('has its own errors placed in it', (text, message) => {
    const { path } = workspace({ 'lib/r.yaml': text, 's.yaml': scenario('{ from: lib/r.yaml }') });
    expect(() => samplePersonas(path('s.yaml'))).toThrow(message);
  });
});

describe('the shipped populations', () => {
  test.each(readdirSync(join(root, 'personas')).filter((file) => file.endsWith('.yaml')))(
    '%s runs by name',
    async (file) => {
      const population = { from: file.replace('.yaml', ''), count: 100 };
      expect((await simulate({ population, schedule: 'simultaneous' }, { ticks: 1 })).agents).toBe(100);
    },
  );

  test('adults are adults, and earn more with a degree', () => {
    const rows = samplePersonas('adults').rows();
    expect([count(rows, { gender: 'female' }), Math.min(...column(rows, 'age'))]).toEqual([510, 18]);
    const income = (level) =>
      mean(
        column(
          rows.filter(({ education }) => education === level),
          'income',
        ),
      );
    expect(income('degree')).toBeGreaterThan(1.4 * income('basic'));
  });

  test('no child lives without two adults', () => {
    for (const { age, household_member } of samplePersonas('households').rows())
      expect(age < 18).toBe(household_member > 2);
  });

  test("a forum's regulars are 1 in 100", () => {
    expect(count(samplePersonas('forum-members', { count: 500 }).rows(), { role: 'regular' })).toBe(5);
  });
});

test('an event adds people like a recipe', async () => {
  const events = [{ at: 1, add: 10, like: 'town' }];
  const run = await recorded(
    { population: { name: 'town', from: 'households', count: 10 }, schedule: 'simultaneous', events },
    { ticks: 2 },
  );
  for (const { household, name, age } of (await run.table('agents')).slice(10))
    expect([household >= 10, typeof name, typeof age]).toEqual([true, 'string', 'number']);
});
