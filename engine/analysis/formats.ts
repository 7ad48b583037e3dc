import { createWriteStream } from 'node:fs';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import Papa from 'papaparse';

import { InputError } from '../world/problems.js';
import { gexf } from './gexf.js';
import { writeParquet } from './parquet.js';
import type { Cell } from './state.js';
import type { TidyTable } from './tidy.js';

export const FORMATS = ['csv', 'jsonl', 'parquet', 'gexf'] as const;
export type Format = (typeof FORMATS)[number];

/** Text that a spreadsheet would run as a formula. A plain number, such as the group "-1", is none. */
const FORMULA = /^(?![+-]\d+(\.\d+)?(e[+-]?\d+)?$)(\s*[=+\-@]|[\t\r])/;
/** Text that stands in CSV as it is, and the JSON of an event's arguments, which needs only quoting. */
const PLAIN = /^\w([\w .:-]*\w)?$/;
const ARGUMENTS = /^\{"/;

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null ? '' : `${cell}`;
  if (PLAIN.test(cell)) return cell;
  return ARGUMENTS.test(cell) ? `"${cell.replaceAll('"', '""')}"` : Papa.unparse([[cell]], { escapeFormulae: FORMULA });
}

const jsonCell = (cell: Cell): string =>
  typeof cell === 'number' && Number.isFinite(cell) ? `${cell}` : JSON.stringify(cell);

export type Rows = Record<string, Cell>[];

export const objectsOf = ({ columns }: TidyTable, rows: Cell[][]): Record<string, Cell>[] =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));

export async function collect(table: TidyTable): Promise<Rows> {
  const batches: Rows[] = [];
  for await (const rows of table.batches()) batches.push(objectsOf(table, rows));
  return batches.flat();
}

/**
 * Turns rows into lines: each cell after its column's `opening`, and then the `closing`. A cell that repeats the one
 * above it is not formatted again, which spares most of the work in a tidy table.
 */
function lineWriter(openings: string[], format: (cell: Cell) => string, closing: string): (rows: Cell[][]) => string {
  const above = openings.map((): Cell | undefined => undefined);
  const written = [...openings];
  return (rows) => {
    let text = '';
    for (const row of rows) {
      for (let at = 0; at < openings.length; at++) {
        if (row[at] !== above[at]) written[at] = openings[at] + format((above[at] = row[at]));
        text += written[at];
      }
      text += closing;
    }
    return text;
  };
}

async function* lines(table: TidyTable, format: 'csv' | 'jsonl'): AsyncGenerator<string> {
  const names = table.columns.map(({ name }) => name);
  const write =
    format === 'csv'
      ? lineWriter(
          names.map((_, at) => (at === 0 ? '' : ',')),
          csvCell,
          '\n',
        )
      : lineWriter(
          names.map((name, at) => `${at === 0 ? '{' : ','}${JSON.stringify(name)}:`),
          jsonCell,
          '}\n',
        );
  // The header waits for the first rows, so that a table that cannot be read prints nothing.
  let header = format === 'csv' ? write([names]) : '';
  for await (const rows of table.batches()) {
    yield header + write(rows);
    header = '';
  }
  if (header) yield header;
}

export async function writeTable(table: TidyTable, format: Format, to: string | Writable): Promise<void> {
  if (format === 'gexf' && !table.graph)
    throw new InputError('GEXF holds a network at one tick. Export it with --table ties.');
  if (format !== 'parquet') {
    const text = format === 'gexf' ? gexf(table, table.graph!) : lines(table, format);
    if (typeof to !== 'string') return pipeline(text, to, { end: false });
    return pipeline(text, createWriteStream(to, { highWaterMark: 1 << 20 }));
  }
  if (typeof to !== 'string') throw new InputError('Parquet is written to a file. Name one with --out.');
  return writeParquet(table, to);
}
