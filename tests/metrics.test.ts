import { simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { workspace } from './workspace.js';

/** The known incomes are 2, 4, 4, 4, 5, 5, 7 and 9. */
const PEOPLE = `income,tenure,voted
2,rent,true
4,rent,false
4,rent,true
4,own,true
5,own,
5,own,false
7,own,true
9,rent,true
,own,false
`;

async function measure(metrics, rest = {}) {
  const from = workspace({ 'people.csv': PEOPLE }).path('people.csv');
  const population = [{ from }, { kind: 'firm', count: 2, fields: { income: 100 } }];
  return (await simulate({ population, schedule: 'simultaneous', metrics, ...rest }, { ticks: 0, workers: 0 })).metrics;
}

describe('over people, leaving out missing values', () => {
  test.each([
    [{ count: 'income > 4' }, 4],
    [{ count: "tenure == 'own'" }, 5],
    [{ count: 'voted' }, 5],
    [{ count: true }, 9],
    [{ share: 'income > 4' }, 4 / 8],
    [{ share: 'voted' }, 5 / 8],
    [{ share: '!voted' }, 3 / 8],
    [{ share: "tenure == 'rent'" }, 4 / 9],
    [{ sum: 'income' }, 40],
    [{ mean: 'income' }, 5],
    [{ spread: 'income' }, 2],
    [{ spread: 'income + 1e9' }, 2],
    [{ median: 'income' }, 4.5],
    // The gaps between the 28 pairs add up to 68.
    [{ gini: 'income' }, (2 * 68) / (2 * 8 * 8 * 5)],
    [{ gini: 'id == 0 ? 1 : 0' }, 8 / 9],
    [{ gini: '3' }, 0],
    [{ entropy: 'income > 4' }, 1],
    [{ entropy: 'income' }, 3 * (3 / 8) + (2 / 8) * 2 + (3 / 8) * Math.log2(8 / 3)],
    [{ entropy: 'tenure' }, (4 / 9) * Math.log2(9 / 4) + (5 / 9) * Math.log2(9 / 5)],
    [{ mean: 'income', where: "tenure == 'rent'" }, 19 / 4],
    [{ sum: 'income', kind: 'firm' }, 200],
    [{ sum: 'income', kind: ['person', 'firm'] }, 240],
  ])('%j is %d', async (metric, value) => {
    expect((await measure({ metric })).metric).toBeCloseTo(value, 12);
  });

  test('quantiles lie between neighbouring values', async () => {
    expect(await measure({ q: { quantiles: 'income', at: [0, 0.125, 0.75, 1] } })).toEqual({
      'q.p0': 2,
      'q.p12.5': 3.75,
      'q.p75': 5.5,
      'q.p100': 9,
    });
  });

  test('a bin holds its lower edge, the last its upper edge too, and outliers get their own', async () => {
    expect(await measure({ h: { histogram: 'income', range: [3, 7], bins: 2 } })).toEqual({
      'h.3 to 5': 3,
      'h.5 to 7': 3,
      'h.below 3': 1,
      'h.above 7': 1,
    });
  });

  test('a value on an edge that is no exact binary fraction lands in the bin named after it', async () => {
    const bins = await measure({ h: { histogram: 'id / 10', range: [0, 0.9], bins: 9 } });
    expect(Object.values(bins)).toEqual(Array(9).fill(1));
  });

  test('a histogram of labels or flags counts each', async () => {
    expect(await measure({ t: { histogram: 'tenure' }, v: { histogram: 'voted' } })).toEqual({
      't.own': 5,
      't.rent': 4,
      'v.false': 3,
      'v.true': 5,
    });
  });
});

test.each([
  ['count', 0],
  ['sum', 0],
  ...['share', 'mean', 'spread', 'median', 'gini', 'entropy'].map((statistic) => [statistic, null]),
])('the %s of nobody is %s', async (statistic, value) => {
  const of = ['count', 'share'].includes(statistic) ? 'voted' : 'income';
  expect(await measure({ metric: { [statistic]: of, where: 'id < 0' } })).toEqual({ metric: value });
});

describe('by', () => {
  test('gives each group beside the whole', async () => {
    expect(await measure({ m: { mean: 'income', by: 'tenure' } })).toEqual({ m: 5, 'm[own]': 5.25, 'm[rent]': 4.75 });
  });

  test('splits quantiles, and takes an expression', async () => {
    expect(await measure({ q: { quantiles: 'income', at: [0.5], by: 'id < 3' } })).toEqual({
      'q.p50': 4.5,
      'q.p50[true]': 4,
      'q.p50[false]': 5,
    });
  });

  test('puts those whose value is missing in a group of their own', async () => {
    const { n, 'n[true]': voters, 'n[false]': others, ...missing } = await measure({ n: { count: true, by: 'voted' } });
    expect([n, voters, others, Object.values(missing)]).toEqual([9, 5, 3, [1]]);
  });

  test("splits a mechanic's own metric", async () => {
    const mechanics = { opinion: { start: { opinion: "tenure == 'own' ? 0.5 : id / 10" } } };
    const metrics = await measure({ camps: { of: 'clusters', by: 'tenure' } }, { mechanics });
    expect(metrics).toEqual({ clusters: 5, camps: 5, 'camps[own]': 1, 'camps[rent]': 4 });
  });
});

test('a value is worked out from the metrics above it, and is missing where it divides by zero', async () => {
  const metrics = { total: { sum: 'income' }, voters: { count: 'voted' }, each: 'total / voters', none: 'total / 0' };
  expect(await measure(metrics)).toMatchObject({ each: 8, none: null });
});
