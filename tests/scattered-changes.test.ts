import { defineMechanic, integer, number } from 'populace';
import { expect, test } from 'vitest';

import { recorded } from './recorded.js';

const ROWS = 40_000;
const TICKS = 12;

/** Changes a few rows in every block and adds some, but in one tick changes them all. */
function scatter(tick, count, write) {
  for (let row = tick; row < count; row += tick === 9 ? 1 : 499) write(row, row % 3 === 0 ? -0 : Math.sin(row + tick));
}

const scattering = defineMechanic({
  name: 'scattering',
  tables: { cells: { value: number(), changed: integer() } },
  setup: ({ tables }) => void tables.cells.addMany(ROWS),
  advance({ tables: { cells }, clock: { tick } }) {
    cells.addMany(7);
    scatter(tick, cells.size, (row, value) => Object.assign(cells.at(row), { value, changed: tick + 1 }));
  },
});

test('a few changes scattered over a large column are saved as rows, and read back exactly', async () => {
  const { run, result } = await recorded(
    { population: { count: 1 }, schedule: 'simultaneous', mechanics: { scattering: { use: scattering } } },
    { ticks: TICKS },
  );
  const expected = [...Array(ROWS)].map(() => [0, 0]);
  for (let tick = 0; tick < result.ticks; tick++) {
    expected.push(...[...Array(7)].map(() => [0, 0]));
    scatter(tick, expected.length, (row, value) => (expected[row] = [value, tick + 1]));
    if (![3, 8, 9, 11].includes(tick)) continue;
    const cells = await run.table('scattering.cells', { at: tick + 1 });
    const isWrong = ([value, changed], row) => cells[row].value !== value || cells[row].changed !== changed;
    expect(expected.findIndex(isWrong), `tick ${tick}`).toBe(-1);
  }
  const [{ most }] = await run.query(`
    SELECT min(rows) AS most FROM (SELECT max(json_array_length(ranges)) AS rows FROM blocks
    WHERE tick BETWEEN 4 AND 8 GROUP BY tick)`);
  expect(most).toBeGreaterThan(ROWS / 500);
});
