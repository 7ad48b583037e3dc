import { createWriteStream } from 'node:fs';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import Papa from 'papaparse';

import { InputError } from '../world/problems.js';
import { gexf } from './gexf.js';
import type { Cell } from './state.js';
import type { TidyTable } from './tables.js';

export const FORMATS = ['csv', 'jsonl', 'parquet', 'gexf'] as const;
export type Format = (typeof FORMATS)[number];

/** Text that a spreadsheet would run as a formula. A plain number, such as the group "-1", is none. */
const FORMULA = /^(?![+-]\d+(\.\d+)?(e[+-]?\d+)?$)(\s*[=+\-@]|[\t\r])/;

const csv = (rows: Cell[][]): string => `${Papa.unparse(rows, { newline: '\n', escapeFormulae: FORMULA })}\n`;

export const objectsOf = ({ columns }: TidyTable, rows: Cell[][]): Record<string, Cell>[] =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));

async function* lines(table: TidyTable, format: 'csv' | 'jsonl'): AsyncGenerator<string> {
  // The header waits for the first rows, so that a table that cannot be read prints nothing.
  let header = format === 'csv' ? csv([table.columns.map(({ name }) => name)]) : '';
  for await (const rows of table.batches()) {
    yield (
      header +
      (format === 'csv'
        ? csv(rows)
        : objectsOf(table, rows)
            .map((row) => `${JSON.stringify(row)}\n`)
            .join(''))
    );
    header = '';
  }
  if (header) yield header;
}

const PARQUET_TYPES = { integer: 'INT64', number: 'DOUBLE', flag: 'BOOLEAN', text: 'STRING' } as const;
const ROW_GROUP = 100_000;

async function writeParquet(table: TidyTable, file: string): Promise<void> {
  const { fileWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const columnsOf = (rows: Cell[][]) =>
    table.columns.map(({ name, type }, index) => ({
      name,
      type: PARQUET_TYPES[type],
      nullable: true,
      data: rows.map((row) => (type === 'integer' && row[index] !== null ? BigInt(row[index]) : row[index])),
    }));
  const writer = new ParquetWriter({
    writer: fileWriter(file),
    schema: schemaFromColumnData({ columnData: columnsOf([]) }),
  });
  const group: Cell[][] = [];
  const flush = () => writer.write({ columnData: columnsOf(group.splice(0)), rowGroupSize: Infinity });
  for await (const rows of table.batches()) for (const row of rows) if (group.push(row) === ROW_GROUP) await flush();
  if (group.length > 0) await flush();
  await writer.finish();
}

export async function writeTable(table: TidyTable, format: Format, to: string | Writable): Promise<void> {
  if (format === 'gexf' && !table.graph) throw new InputError('GEXF holds a network. Export it with --table ties.');
  if (format !== 'parquet') {
    const text = format === 'gexf' ? gexf(table, table.graph!) : lines(table, format);
    return typeof to === 'string' ? pipeline(text, createWriteStream(to)) : pipeline(text, to, { end: false });
  }
  if (typeof to !== 'string') throw new InputError('Parquet is written to a file. Name one with --out.');
  return writeParquet(table, to);
}
