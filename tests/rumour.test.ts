import { simulate } from 'populace';
import { expect, test } from 'vitest';

import { mean, range, recorded } from './recorded.js';

const outcome = async (name, set, options = {}) => (await simulate(name, { set, workers: 0, ...options })).metrics;
const meanOver = async (seeds, name, metric, set, options) => {
  const values = [];
  for (const seed of range(seeds)) values.push((await outcome(name, set, { seed, ...options }))[metric]);
  return mean(values);
};

/** By power iteration on A + I, which cannot swing between two vectors. */
function spectralRadius(agents, ties) {
  let vector = range(agents).map(() => 1);
  let length = 0;
  for (let step = 0; step < 200; step++) {
    const next = [...vector];
    for (const [a, b] of ties) {
      next[a] += vector[b];
      next[b] += vector[a];
    }
    length = Math.hypot(...next);
    vector = next.map((value) => value / length);
  }
  return length - 1;
}

test.each([1, 2])('belief dies at 0.8 of the spread threshold and lasts at 1.5 (seed %i)', async (seed) => {
  const set = { agents: 1_000, degree: 8, forget: 0.2, seeds: 50, talk: 1 };
  const { run } = await recorded('rumour', { set, seed, ticks: 0 });
  const radius = spectralRadius(
    1_000,
    (await run.table('ties')).map(({ source, target }) => [source, target]),
  );
  // For a random graph it is a little over the mean degree plus one.
  expect(radius).toBeGreaterThan(8.8);
  expect(radius).toBeLessThan(9.6);
  const believing = async (times) =>
    (await outcome('rumour', { ...set, trust: (times * 0.2) / radius }, { seed, ticks: 300 })).believing;
  expect(await believing(0.8)).toBe(0);
  expect(await believing(1.5)).toBeGreaterThan(0.1);
});

test('more trust makes more believers, and with none only the first told believe', async () => {
  const at = (trust) => outcome('rumour', { trust, forget: 0 }, { ticks: 12 });
  const [none, some, much] = [await at(0), await at(0.15), await at(0.5)];
  expect(none.believing).toBe(5 / 2_000);
  expect(none.aware).toBeGreaterThan(none.believing);
  expect(some.believing).toBeGreaterThan(none.believing);
  expect(much.believing).toBeGreaterThan(2 * some.believing);
});

test('with no talk nobody else hears of it', async () => {
  expect((await outcome('rumour', { talk: 0 })).reach).toBe(5);
});

test('hubs spread it sooner than leaves, but not without talk', async () => {
  const reach = (name, set) => meanOver(5, name, 'reach', set, { ticks: 8 });
  expect(await reach('rumour-hub')).toBeGreaterThan(4 * (await reach('rumour-leaf')));
  expect(await reach('rumour-hub', { talk: 0 })).toBe(await reach('rumour-leaf', { talk: 0 }));
});

test('a correction undoes belief, and one that nobody gets changes nothing', async () => {
  const { believing } = await outcome('rumour');
  expect((await outcome('rumour-correction')).believing).toBeLessThan(believing / 4);
  expect((await outcome('rumour-correction', { audience: 0 })).believing).toBe(believing);
});
