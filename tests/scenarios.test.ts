import { simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { ascending, mean, range, recorded } from './recorded.js';

const outcome = async (name, set, options = {}) => (await simulate(name, { set, workers: 0, ...options })).metrics;

async function overSeeds(seeds, name, metric, set, options = {}) {
  const values = [];
  for (const seed of range(seeds)) values.push((await outcome(name, set, { seed: seed + 1, ...options }))[metric]);
  return values;
}

describe('opinion (Hegselmann and Krause)', () => {
  const even = { degree: 'all', start: 'even' };

  test('50 evenly spaced agents at confidence 0.2 end at 0.303891 and 0.696109', async () => {
    const { result, column } = await recorded('opinion', { set: { ...even, agents: 50, confidence: 0.2 } });
    expect([...new Set((await column('opinion')).map((view) => view.toFixed(6)))]).toEqual(['0.303891', '0.696109']);
    expect(result.metrics.clusters).toBe(2);
    expect(result.metrics.spread).toBeCloseTo(0.196109, 6);
  });

  test('100 evenly spaced agents at confidence 0.25 agree', async () => {
    const { clusters, mean } = await outcome('opinion', { ...even, agents: 100, confidence: 0.25 });
    expect(clusters).toBe(1);
    expect(mean).toBeCloseTo(0.5, 9);
  });

  test('625 random agents at confidence 0.01 form about 38 clusters', async () => {
    const set = { degree: 'all', agents: 625, confidence: 0.01 };
    expect(Math.abs(mean(await overSeeds(4, 'opinion', 'clusters', set, { ticks: 40 })) - 38)).toBeLessThan(4);
  });

  test('a crowd large enough to be sorted moves as a plain scan says', async () => {
    const { column } = await recorded('opinion', { set: { degree: 'all', agents: 1_200, confidence: 0.1 }, ticks: 3 });
    let views = await column('opinion', 0);
    for (const tick of [1, 2, 3]) {
      views = views.map((mine, _, all) => mean(all.filter((view) => Math.abs(view - mine) <= 0.1)));
      const gaps = (await column('opinion', tick)).map((view, id) => Math.abs(view - views[id]));
      expect(Math.max(...gaps)).toBeLessThan(1e-11);
    }
  });
});

test.each(['opinion', 'opinion-deffuant'])('%s: confidence narrows views, and without it none moves', async (name) => {
  const spreadAt = async (confidence, ticks = 50) =>
    (await outcome(name, { agents: 300, confidence }, { ticks })).spread;
  expect(await spreadAt(0)).toBe(await spreadAt(0, 0));
  expect(await spreadAt(0.2)).toBeLessThan(await spreadAt(0));
  expect(await spreadAt(0.6)).toBeLessThan((await spreadAt(0.2)) / 10);
});

describe('opinion-deffuant', () => {
  test.each([0.1, 0.15, 0.2])('confidence d = %d leaves about 1/(2d) major clusters', async (confidence) => {
    const counts = [];
    for (const seed of [1, 2, 3]) {
      const { column } = await recorded('opinion-deffuant', { set: { confidence }, seed, record: 'metrics' });
      const views = ascending(await column('opinion'));
      const starts = range(views.length).filter((at) => at === 0 || views[at] - views[at - 1] > 0.01);
      counts.push(starts.filter((start, at) => (starts[at + 1] ?? views.length) - start >= 50).length);
    }
    expect(Math.abs(mean(counts) - 1 / (2 * confidence))).toBeLessThanOrEqual(1);
  });

  test('confidence over a half brings consensus at the mean of the starting views', async () => {
    const start = await outcome('opinion-deffuant', { confidence: 0.55 }, { ticks: 0 });
    const end = await outcome('opinion-deffuant', { confidence: 0.55 });
    expect(end.clusters).toBe(1);
    expect(end.mean).toBeCloseTo(start.mean, 10);
  });
});

describe('epidemic', () => {
  test('reaches the share z that solves z = 1 − exp(−2z)', async () => {
    const rates = await overSeeds(3, 'epidemic', 'attack_rate', { agents: 100_000, r0: 2 });
    expect(Math.abs(mean(rates) - 0.7968)).toBeLessThan(0.005);
  });

  test('reaches more as R0 rises, dies out below 1, and at 0 reaches nobody new', async () => {
    const rateAt = async (r0) => (await outcome('epidemic', { r0 })).attack_rate;
    expect(await rateAt(0)).toBe(10 / 10_000);
    expect(await rateAt(0.5)).toBeLessThan(0.01);
    expect(Math.abs((await rateAt(3)) - 0.9405)).toBeLessThan(0.015);
  });
});

describe('vaccination', () => {
  test('more fear makes the outbreak smaller', async () => {
    const rateAt = async (fear) => (await outcome('vaccination', { fear })).attack_rate;
    const [none, some, much] = [await rateAt(0), await rateAt(1), await rateAt(5)];
    expect(some).toBeLessThan(none - 0.1);
    expect(much).toBeLessThan(some - 0.1);
  });

  test('without fear, or with a vaccine that does nothing, the outbreak is the plain one', async () => {
    const { attack_rate } = await outcome('epidemic', {});
    expect(await outcome('vaccination', { fear: 0 })).toMatchObject({ attack_rate, vaccinated: 0 });
    expect(await outcome('vaccination', { efficacy: 0 })).toMatchObject({ attack_rate });
  });
});

describe('cascade (Watts)', () => {
  const globalCascades = async (seeds, set) =>
    (await overSeeds(seeds, 'cascade', 'adopted', { agents: 10_000, ...set })).filter((share) => share > 0.1);

  test('at degree 3 about 85% of seeds cascade, and reach 94%', async () => {
    const reached = await globalCascades(30, { degree: 3 });
    // Three binomial standard deviations below 85% of 30.
    expect(reached.length).toBeGreaterThanOrEqual(20);
    expect(Math.abs(mean(reached) - 0.94)).toBeLessThan(0.005);
  });

  test.each([0.7, 7])('at degree %d, outside the window, none does', async (degree) => {
    expect(await globalCascades(10, { degree })).toEqual([]);
  });

  test('a higher threshold stops cascades, and one that cannot be met leaves the first adopter alone', async () => {
    expect(await globalCascades(5, { threshold: 0.4 })).toEqual([]);
    expect((await outcome('cascade', { threshold: 1.1 })).adopted).toBe(1 / 1_000);
  });
});

test('cascade-granovetter: thresholds 0 to 99 bring in all 100, and with the 1 made a 2 only one joins', async () => {
  expect((await outcome('cascade-granovetter', {})).adopted).toBe(1);
  expect((await outcome('cascade-granovetter', { gap: true })).adopted).toBe(0.01);
});

describe('segregation (Schelling)', () => {
  test('wanting 30% alike takes similarity from 0.50 to 0.749', async () => {
    // Three standard errors of five runs whose standard deviation is 0.008.
    const tolerance = (3 * 0.008) / Math.sqrt(5);
    const start = await overSeeds(5, 'segregation', 'similarity', {}, { ticks: 0 });
    expect(Math.abs(mean(start) - 0.5)).toBeLessThan(tolerance);
    expect(Math.abs(mean(await overSeeds(5, 'segregation', 'similarity', {})) - 0.749)).toBeLessThan(tolerance);
  });

  test('wanting more segregates more, and wanting nothing moves nobody', async () => {
    const similarityAt = async (wanted, options) =>
      (await outcome('segregation', { size: 40, wanted }, options)).similarity;
    expect(await similarityAt(0)).toBe(await similarityAt(0, { ticks: 0 }));
    expect(await similarityAt(0.5)).toBeGreaterThan((await similarityAt(0.3)) + 0.05);
  });
});

describe('tipping (Centola)', () => {
  test('a committed 23% fails, and 25% wins', async () => {
    expect(Math.max(...(await overSeeds(2, 'tipping', 'converted', { committed: 0.23 })))).toBeLessThan(0.2);
    expect(Math.min(...(await overSeeds(2, 'tipping', 'converted', { committed: 0.25 })))).toBeGreaterThan(0.99);
  });

  test('with nobody committed, nobody converts', async () => {
    expect((await outcome('tipping', { committed: 0 }, { ticks: 100 })).converted).toBe(0);
  });
});
