import { expect, test } from 'vitest';

import { migrate } from './migrations.js';
import { openDatabase } from './sqlite.js';

const adding = (step) => (database) => database.prepare('INSERT INTO steps VALUES (?)').run(step);
const stateOf = (database) => [
  database.pragma('user_version', { simple: true }),
  database.prepare('SELECT step FROM steps').pluck().all(),
];

test('a file gets the migrations after its version, in order, and all or none of them', () => {
  const database = openDatabase(':memory:').exec('CREATE TABLE steps (step); PRAGMA user_version = 2');
  const steps = [adding('to 2'), adding('to 3'), adding('to 4')];
  expect(() => migrate(database, [...steps, () => database.exec('nonsense')])).toThrow();
  expect(stateOf(database)).toEqual([2, []]);
  migrate(database, steps);
  migrate(database, steps);
  expect(stateOf(database)).toEqual([4, ['to 3', 'to 4']]);
});
