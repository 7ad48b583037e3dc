/** Tables as CSV and as JSON Lines. */
import Papa from 'papaparse';

import type { Cell } from './state.js';
import type { TidyTable } from './tidy.js';

/** Text that a spreadsheet would run as a formula. A plain number, such as the group "-1", is none. */
const FORMULA = /^(?![+-]\d+(\.\d+)?(e[+-]?\d+)?$)(\s*[=+\-@]|[\t\r])/;
/** Text that stands in CSV as it is. */
const PLAIN = /^\w([\w .:-]*\w)?$/;
const [QUOTE, BACKSLASH, BRACE, ZERO] = Buffer.from('"\\{0');

const isCount = (cell: Cell): cell is number => typeof cell === 'number' && (cell | 0) === cell && cell >= 0;
/** Such as an event's arguments. No formula begins so. */
const isJson = (cell: Cell): cell is string =>
  typeof cell === 'string' && cell.charCodeAt(0) === BRACE && cell.charCodeAt(1) === QUOTE;

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? JSON.stringify(cell) : `${cell ?? ''}`;
  return PLAIN.test(cell) ? cell : Papa.unparse([[cell]], { escapeFormulae: FORMULA });
}

/** `escape` goes before a quotation mark within quoted text. */
const DIALECTS = {
  csv: { opening: (_: string, at: number) => (at === 0 ? '' : ','), format: csvCell, escape: QUOTE, closing: '\n' },
  jsonl: {
    opening: (name: string, at: number) => `${at === 0 ? '{' : ','}${JSON.stringify(name)}:`,
    format: (cell: Cell) => JSON.stringify(cell),
    escape: BACKSLASH,
    closing: '}\n',
  },
};

/** Gathers text as UTF-8. Joining a table's short strings, and escaping its JSON as strings, took half of an export. */
class Bytes {
  private buffer = Buffer.alloc(0);
  private words = new DataView(this.buffer.buffer);
  size = 0;

  /** Adds earlier bytes again. At these lengths, a loop is faster than `copyWithin`. */
  repeat(from: number, length: number): void {
    this.roomFor(length);
    const { words, size } = this;
    for (let at = 0; at < length; at += 4) words.setInt32(size + at, words.getInt32(from + at, true), true);
    this.size = size + length;
  }

  add(text: string): void {
    const buffer = this.roomFor(text.length);
    let { size } = this;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 127) return void (this.size += buffer.write(text, this.size));
      buffer[size++] = code;
    }
    this.size = size;
  }

  addCount(count: number): void {
    const buffer = this.roomFor(10);
    for (let rest = count; rest >= 10; rest = (rest / 10) | 0) this.size++;
    let at = this.size++;
    do buffer[at--] = ZERO + (count % 10);
    while ((count = (count / 10) | 0) > 0);
  }

  /** Adds nothing and gives false, unless the text is printable ASCII with no backslash. */
  addQuoted(text: string, escape: number): boolean {
    const buffer = this.roomFor(text.length);
    let { size } = this;
    buffer[size++] = QUOTE;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code < 32 || code > 126 || code === BACKSLASH) return false;
      if (code === QUOTE) buffer[size++] = escape;
      buffer[size++] = code;
    }
    buffer[size++] = QUOTE;
    this.size = size;
    return true;
  }

  drain(): Buffer {
    const bytes = Buffer.from(this.buffer.subarray(0, this.size));
    this.size = 0;
    return bytes;
  }

  private roomFor(length: number): Buffer {
    const needed = this.size + 3 * length + 4;
    if (needed > this.buffer.length) {
      this.buffer = Buffer.concat([this.buffer], 2 * needed);
      this.words = new DataView(this.buffer.buffer, this.buffer.byteOffset);
    }
    return this.buffer;
  }
}

export async function* lines(table: TidyTable, dialect: keyof typeof DIALECTS): AsyncGenerator<Buffer> {
  const { opening, format, escape, closing } = DIALECTS[dialect];
  const names = table.columns.map(({ name }) => name);
  const openings = names.map(opening);
  const bytes = new Bytes();
  /** The bytes that each cell of the line above took, with its opening. */
  const lengths = new Int32Array(names.length);
  /** Cells that repeat those above them are copied from there, which spares most of the work in a tidy table. */
  const addLine = (row: Cell[], above: Cell[] | undefined, from: number): void => {
    let repeated = 0;
    for (let at = 0; at < openings.length; at++) {
      const cell = row[at];
      if (above !== undefined && cell === above[at]) {
        repeated += lengths[at];
        continue;
      }
      if (repeated > 0) bytes.repeat(from, repeated);
      from += repeated + lengths[at];
      repeated = 0;
      const start = bytes.size;
      bytes.add(openings[at]);
      if (isCount(cell)) bytes.addCount(cell);
      else if (!(isJson(cell) && bytes.addQuoted(cell, escape))) bytes.add(format(cell));
      lengths[at] = bytes.size - start;
    }
    bytes.repeat(from, repeated);
    bytes.add(closing);
  };
  const add = (rows: Cell[][]): void => {
    for (let at = 0, from = 0; at < rows.length; at++) {
      const start = bytes.size;
      addLine(rows[at], at > 0 ? rows[at - 1] : undefined, from);
      from = start;
    }
  };
  // The header waits for the first rows, so that a table that cannot be read prints nothing.
  if (dialect === 'csv') add([names]);
  for await (const rows of table.batches()) {
    add(rows);
    yield bytes.drain();
  }
  yield bytes.drain();
}
