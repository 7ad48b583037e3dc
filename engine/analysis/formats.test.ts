import { readFileSync } from 'node:fs';

import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { expect, test } from 'vitest';

import { workspace } from '../../tests/workspace.js';
import { writeTable } from './formats.js';
import { columnsOf } from './tidy.js';

test('every format reads back as it was written', async () => {
  const { path } = workspace({});
  const text = (unit) => fc.tuple(fc.constantFrom('{"', 'a'), fc.string({ unit })).map((parts) => parts.join(''));
  const cells = fc.tuple(
    fc.integer({ min: -9, max: 2 ** 32 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    fc.option(text('grapheme-ascii')),
    text('binary'),
  );
  const rows = [
    [0, 10, null, 'a\n"'],
    [null, 10, null, ''],
    [-(2 ** 53) + 1, 0, null, ''],
    [2 ** 31 - 1, 0.5, '{"a":"\\n"}', '{"é":1}'],
    ...fc.sample(cells, { numRuns: 500, seed: 1 }),
  ];
  // Every way in which a line can repeat cells of the one above.
  for (let at = 20; at < rows.length; at++)
    rows[at] = rows[at].map((cell, column) => (at & (1 << column) ? rows[at - 1][column] : cell));
  const table = {
    columns: columnsOf({ id: 'integer', size: 'number', ascii: 'text', any: 'text' }),
    batches: () => [rows.slice(0, 7), rows.slice(7)],
  };
  const written = async (format) => (await writeTable(table, format, path(format)), readFileSync(path(format)));
  expect(Papa.parse(`${await written('csv')}`, { newline: '\n' }).data.slice(1, -1)).toEqual(
    rows.map((row) => row.map((cell) => `${cell ?? ''}`)),
  );
  expect(
    `${await written('jsonl')}`
      .split('\n')
      .slice(0, -1)
      .map((line) => Object.values(JSON.parse(line))),
  ).toEqual(rows);
  const stored = await parquetReadObjects({ file: new Uint8Array(await written('parquet')).buffer });
  expect(stored.map(({ id, size, ascii, any }) => [id === null ? null : Number(id), size, ascii, any])).toEqual(rows);
});

test('Parquet has differences only of integers that R reads rightly so', async () => {
  const file = workspace({}).path('sizes.parquet');
  const columns = columnsOf({ small: 'integer', large: 'integer' });
  await writeTable({ columns, batches: () => [[[2 ** 29 - 1, -(2 ** 29)]]] }, 'parquet', file);
  const [{ columns: stored }] = parquetMetadata(new Uint8Array(readFileSync(file)).buffer).row_groups;
  expect(stored.map(({ meta_data }) => meta_data.encodings)).toEqual([['DELTA_BINARY_PACKED'], ['PLAIN']]);
});
