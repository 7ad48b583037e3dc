import fc from 'fast-check';
import { expect, test } from 'vitest';

import { Relation } from './relation.js';
import { World } from './world.js';

function relationOf(agents) {
  const world = new World('1', { step: 1, timed: false }, ['person']);
  const relation = new Relation(world, 'friends', true);
  world.agents.append(agents, 1);
  return { relation, slots: world.stores.at(-1) };
}

/** Every entry, as "from to weight". */
function entriesOf({ starts, degrees, targets, weights }) {
  const entries = [];
  degrees.values.forEach((degree, from) => {
    for (let slot = starts.values[from]; slot < starts.values[from] + degree; slot++) {
      entries.push(`${from} ${targets.values[slot]} ${weights.values[slot]}`);
    }
  });
  return entries.sort();
}

test('loaded ties are listed under their sources, with a weight of 1 where they have none', () => {
  const { relation } = relationOf(3);
  relation.load([
    { from: Int32Array.of(2, 0), to: Int32Array.of(0, 1), weights: Float64Array.of(0.5, 3) },
    { from: Int32Array.of(2), to: Int32Array.of(1) },
  ]);
  relation.add(0, 2, 7);
  expect(entriesOf(relation)).toEqual(['0 1 3', '0 2 7', '2 0 0.5', '2 1 1']);
});

test('any series of changes leaves what it leaves in a set, also when the array is packed', () => {
  const row = fc.nat(11);
  const changes = fc.array(fc.tuple(fc.constantFrom('toggle', 'toggle', 'isolate'), row, row), {
    maxLength: 150,
    size: 'max',
  });
  const entry = (from, to) => `${from} ${to} ${from + to / 16}`;
  let packings = 0;
  const property = fc.property(changes, (series) => {
    const { relation, slots } = relationOf(12);
    const model = new Set();
    const add = (from, to) => (relation.add(from, to, from + to / 16), model.add(entry(from, to)));
    for (const [change, a, b] of series.filter(([, a, b]) => a !== b)) {
      const before = slots.length;
      if (change === 'isolate') {
        relation.isolate(a, relation);
        for (let other = 0; other < 12; other++)
          [entry(a, other), entry(other, a)].forEach((each) => model.delete(each));
      } else {
        expect(relation.find(a, b) >= 0).toBe(model.has(entry(a, b)));
        for (const [from, to] of [
          [a, b],
          [b, a],
        ]) {
          if (relation.remove(from, to)) model.delete(entry(from, to));
          else add(from, to);
        }
      }
      if (slots.length < before) packings++;
      expect([relation.size, ...entriesOf(relation)].join()).toBe([model.size, ...[...model].sort()].join());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(packings).toBeGreaterThan(5);
});

test('the array does not grow with ties that come and go', () => {
  const { relation, slots } = relationOf(200);
  for (let from = 0; from < 200; from++) {
    for (let to = 0; to < 50; to++) relation.add(from, to, 1);
    for (let to = 0; to < 50; to++) relation.remove(from, to);
  }
  expect(slots.length).toBeLessThan(1_000);
});
