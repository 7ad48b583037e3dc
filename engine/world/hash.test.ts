import fc from 'fast-check';
import { expect, test } from 'vitest';

import { plain } from './column.js';
import { hex, StateHash } from './hash.js';
import { Store } from './store.js';
import { World } from './world.js';

/** More than two blocks, and not a whole number of words in a column of bytes. */
const ROWS = 2_101;

function stateOf(rows = ROWS) {
  const world = new World('1', { step: 1, timed: false }, ['person']);
  const store = world.add(new Store('things'));
  const columns = ['float64', 'int32', 'int32', 'uint8'].map((storage, at) =>
    store.declare(plain(`${at}`, { storage })),
  );
  const unhashed = ['bookkeeping', 'scratch'].map((tier) => store.declare(plain(tier, { tier })));
  store.extend(rows);
  const hash = new StateHash(world);
  return { store, columns, unhashed, hash: () => hex(hash.current()) };
}

test('the hash depends on the state alone, not on the order of writes, on growth or on when it was read', () => {
  const writes = fc.array(fc.tuple(fc.nat(3), fc.nat(ROWS - 1), fc.nat(255)), { maxLength: 40, size: 'max' });
  const property = fc.property(writes, (series) => {
    const gradual = stateOf(0);
    for (const [column, row, value] of series) {
      gradual.store.extend(Math.max(0, row + 1 - gradual.store.length));
      gradual.columns[column].write(row, value);
      gradual.hash();
    }
    gradual.store.extend(ROWS - gradual.store.length);
    const sudden = stateOf();
    sudden.columns.forEach(({ values }, at) => values.set(gradual.columns[at].values.subarray(0, ROWS)));
    expect(gradual.hash()).toBe(sudden.hash());
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a change to any one value gives a hash of its own, and undoing it gives the old one', () => {
  const { columns, hash } = stateOf();
  const blank = hash();
  const hashes = new Set([blank]);
  for (const column of columns) {
    for (let row = 0; row < ROWS; row++) {
      column.write(row, 1);
      hashes.add(hash());
      column.write(row, 0);
    }
  }
  expect(hashes.size).toBe(1 + columns.length * ROWS);
  expect(hash()).toBe(blank);
});

test('changes to the signs or the last bits of two numbers do not cancel', () => {
  const {
    columns: [numbers],
    hash,
  } = stateOf(16);
  const hashes = new Set();
  for (const changed of [-1, 1 + Number.EPSILON]) {
    for (let first = 0; first < 16; first++) {
      for (let second = 0; second < first; second++) {
        for (let row = 0; row < 16; row++) numbers.write(row, row === first || row === second ? changed : 1);
        hashes.add(hash());
      }
    }
  }
  expect(hashes.size).toBe(2 * 120);
});

test("a store's length and counter are state, and bookkeeping and scratch columns are not", () => {
  const { store, unhashed, hash } = stateOf();
  const blank = hash();
  for (const column of unhashed) column.write(0, 1);
  expect(hash()).toBe(blank);
  store.counter++;
  const counted = hash();
  store.extend(1);
  expect(new Set([blank, counted, hash()]).size).toBe(3);
});

test('a new row is always saved, whatever it holds', () => {
  const world = new World('1', { step: 1, timed: false }, ['person']);
  const store = world.add(new Store('things'));
  const column = store.declare(plain('kind', { storage: 'uint8' }));
  const hash = new StateHash(world);
  for (let row = 0; row < 20; row++) {
    column.write(store.extend(1), 1);
    hash.current();
    const { unsaved } = hash.digests.get(column);
    expect(unsaved[0], `row ${row}`).toBe(1);
    unsaved.fill(0);
  }
});
