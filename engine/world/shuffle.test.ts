import fc from 'fast-check';
import { expect, test } from 'vitest';

import { mix } from './random.js';
import { shuffle } from './shuffle.js';
import { World } from './world.js';

const world = new World('1', { step: 1, timed: false }, ['person']);
const keys = Int32Array.from({ length: 2_000 }, (_, at) => mix(at + 1));
const ids = Int32Array.from({ length: 1_000 }, (_, at) => at);
const rowLists = fc.uniqueArray(fc.nat(999), { maxLength: 300, size: 'max' });

function shuffled(rows, time, [values, width] = [keys, 2]) {
  world.clock.time = time;
  return [...shuffle(Int32Array.from(rows), values, width, world.random('order', 'tick'))];
}

test('the order holds each row once, and does not depend on the order given', () => {
  const property = fc.property(rowLists, fc.nat(), (rows, time) => {
    expect(shuffled(rows, time).sort()).toEqual(rows.toSorted());
    expect(shuffled(rows.toReversed(), time)).toEqual(shuffled(rows, time));
  });
  fc.assert(property, { seed: 1 });
});

test('removing rows leaves the others in the same order', () => {
  const property = fc.property(rowLists, fc.nat(), fc.integer({ min: 2, max: 9 }), (rows, time, divisor) => {
    const stays = (row) => row % divisor === 0;
    expect(shuffled(rows.filter(stays), time)).toEqual(shuffled(rows, time).filter(stays));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["agents' keys", [keys, 2]],
  ["a table's ids", [ids, 1]],
])('all 24 orders of four rows are equally likely, by %s', (_, keying) => {
  const counts = new Map();
  for (let time = 0; time < 24_000; time++) {
    const order = shuffled([0, 1, 2, 3], time, keying).join('');
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(24);
  // The 99.9th percentile of chi-square with 23 degrees of freedom.
  expect(
    [...counts.values()].reduce((sum, count) => sum + ((count - 1_000) * (count - 1_000)) / 1_000, 0),
  ).toBeLessThan(49.7);
});
