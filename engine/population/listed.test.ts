import { expect, test } from 'vitest';

import { listedTies, unusedTies } from './listed.js';

const sources = {
  cast: { from: Int32Array.of(0, 1), to: Int32Array.of(1, 0), directed: false },
  follows: { from: Int32Array.of(2), to: Int32Array.of(0), directed: true },
};
const data = { table: ({ file }) => ({ ties: sources[file] }) };
const plan = {
  population: [
    { kind: 'person', count: 2, table: { place: 'cast' } },
    { kind: 'firm', count: 5 },
    { kind: 'person', count: 3, table: { place: 'follows' } },
  ],
  study: { tables: { cast: { file: 'cast', ties: { count: 2 } }, follows: { file: 'follows', ties: { count: 1 } } } },
};

test.each([
  [true, ['0 1', '1 0', '9 7']],
  [false, ['0 1', '7 9']],
])("each source's ties join its own group's agents (directed: %s)", (directed, expected) => {
  const { from, to } = listedTies({ kinds: ['person'], directed }, plan, data, []);
  expect([...from].map((source, at) => `${source} ${to[at]}`)).toEqual(expected);
});

test('ties that no network uses get a note', () => {
  expect(unusedTies({ ...plan, networks: [] })[0]).toContain('add network: listed');
  expect(unusedTies({ ...plan, networks: [{ kinds: ['person'], wiring: { type: 'listed' } }] })).toEqual([]);
});
