import { BLOCK_SHIFT, blocksFor, Column, type ColumnLayout, type Values } from './column.js';

/** A store's scalars. With its columns, they are its whole state. */
export type Extent = [length: number, counter: number];

/** The extent of an occasional table that a run file does not list. */
export const UNUSED: Extent = [0, 0];

/** Columns of one length. Only the main thread grows them. */
export class Store {
  length = 0;
  /** One number of the owner's, saved with the store: a table's next id, a relation's count of ties. */
  counter = 0;
  capacity = 0;
  /** Such a table is no part of the hash until it gets a row. These come last, so a run file may lack them. */
  occasional = false;
  readonly columns: Column[] = [];
  /** Those who hold a column's `values` directly, to be told when they move. */
  readonly holders = new Set<{ bind(): void }>();

  constructor(readonly name: string) {}

  declare<Array extends Values = Int32Array>(layout: ColumnLayout): Column<Array> {
    const column = new Column<Array>(layout);
    this.columns.push(column);
    return column;
  }

  column(name: string): Column {
    const column = this.columns.find(({ layout }) => layout.name === name);
    if (!column) throw new Error(`The table ${this.name} has no column ${name}.`);
    return column;
  }

  /** Adds blank rows, and returns the first. */
  extend(count: number): number {
    const from = this.length;
    // One count that V8 holds as a float would make floats of every length and row from then on.
    const to = (from + count) | 0;
    this.reserve(to);
    this.length = to;
    const { columns } = this;
    for (let block = from >> BLOCK_SHIFT, end = blocksFor(to); block < end; block++)
      for (let at = 0; at < columns.length; at++) columns[at].dirty[block] = 1;
    return from;
  }

  reserve(rows: number): void {
    if (rows <= this.capacity) return;
    // A multiple of 16 rows lets the hash read any column four words at a time.
    this.capacity = (Math.max(rows, this.capacity + (this.capacity >> 1) + 16) + 15) & ~15;
    for (const column of this.columns) column.resize(this.capacity);
    this.moved();
  }

  moved(): void {
    for (const holder of this.holders) holder.bind();
  }

  /** Rebuilds what follows from the columns, once a keyframe has been read into them. */
  refresh(): void {}
}
