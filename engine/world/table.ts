import { newRows } from './arena.js';
import { BLOCK_SHIFT, layoutOf, plain, type Column, type ColumnLayout, type Values } from './column.js';
import { limits } from './limits.js';
import { counted } from './problems.js';
import { Store } from './store.js';

let counting = new Int32Array(0);

/** The rows 0, 1, 2, … in an array that everyone shares and nobody writes. */
export function firstRows(count: number): Int32Array {
  if (counting.length < count) {
    counting = new Int32Array(Math.max(count, counting.length * 2));
    for (let row = 0; row < counting.length; row++) counting[row] = row;
  }
  return counting;
}

/**
 * Rows that come and go. Ids are never reused. Rows are, lowest first, but not before the next tick: so within a
 * tick a row names one thing, and the list of vacant rows is a function of the state.
 */
export class Table extends Store {
  readonly ids: Column<Int32Array>;
  /** Each row's kind, as a code. A vacant row has 0. */
  readonly kinds: Column<Uint8Array>;
  /** Changes whenever a row is added or removed. */
  membership = 0;
  private vacant = new Int32Array(0);
  private vacancies = 0;
  /** The rows removed in this tick. */
  private removed: number[] = [];
  private readonly tallied: Column[] = [];

  constructor(
    name: string,
    private readonly kindNames: readonly string[] = ['row'],
    private readonly most: number = limits.rows,
  ) {
    super(name);
    this.ids = this.declare(plain('id'));
    this.kinds = this.declare<Uint8Array>(layoutOf('kind', { type: 'category', labels: kindNames }));
  }

  override declare<Array extends Values = Int32Array>(layout: ColumnLayout): Column<Array> {
    const column = super.declare<Array>(layout);
    if (column.decoded.length === 0) return column;
    column.tally = new Int32Array(new SharedArrayBuffer(4 * (this.kindNames.length + 1) * column.decoded.length));
    this.tallied.push(column);
    return column;
  }

  /** Appends `count` blank rows of one kind, and returns the first. */
  append(count: number, kind: number): number {
    if (this.length + count > this.most || this.counter + count >= 0x7fffffff) {
      throw new Error(`There would be more ${this.name} than the limit of ${counted(this.most)} at one time.`);
    }
    const first = this.extend(count);
    const ids = this.ids.values;
    const kinds = this.kinds.values;
    for (let row = first; row < this.length; row++) {
      ids[row] = this.counter++;
      kinds[row] = kind;
    }
    this.kinds.tally[kind * this.kinds.decoded.length + kind] += count;
    this.membership++;
    return first;
  }

  /** Adds one blank row, and returns it. */
  add(kind: number): number {
    if (this.vacancies === 0 || this.counter >= 0x7ffffffe) return this.append(1, kind);
    const row = this.vacant[--this.vacancies];
    this.ids.dirty[row >> BLOCK_SHIFT] = this.kinds.dirty[row >> BLOCK_SHIFT] = 1;
    this.ids.values[row] = this.counter++;
    this.kinds.values[row] = kind;
    this.kinds.tally[kind * this.kinds.decoded.length + kind]++;
    this.membership++;
    return row;
  }

  /** Removes a living row. Its values can still be read until the tick ends. */
  remove(row: number): void {
    const { tallied } = this;
    const kind = this.kinds.values[row];
    for (let index = 0; index < tallied.length; index++) {
      const { tally, decoded, values } = tallied[index];
      tally[kind * decoded.length + values[row]]--;
    }
    this.kinds.values[row] = 0;
    this.membership++;
    this.removed.push(row);
  }

  get hasRemoved(): boolean {
    return this.removed.length > 0;
  }

  /** Ends the tick: removed rows become blank and vacant. They keep their ids, so that no id is ever found twice. */
  settle(): void {
    if (this.removed.length === 0) return;
    for (const column of this.columns)
      if (column !== this.ids && column.layout.tier !== 'scratch') column.clear(this.removed);
    this.removed = [];
    this.listVacancies();
  }

  private listVacancies(): void {
    if (this.vacant.length <= this.length) this.vacant = new Int32Array(this.capacity + 1);
    const { vacant } = this;
    const kinds = this.kinds.values;
    let count = 0;
    for (let row = this.length - 1; row >= 0; row--) {
      vacant[count] = row;
      count += (kinds[row] - 1) >>> 31;
    }
    this.vacancies = count;
  }

  /** Counts a flag or a category again, after it was written in bulk. */
  retally({ tally, decoded, values }: Column): void {
    const kinds = this.kinds.values;
    tally.fill(0);
    for (let row = 0; row < this.length; row++) tally[kinds[row] * decoded.length + values[row]]++;
  }

  override refresh(): void {
    for (const column of this.tallied) this.retally(column);
    this.membership++;
    this.listVacancies();
  }
}

/** The living rows of some kinds, in row order. The list is made again when it is read after a change. */
export class Members {
  /** 1 for each kind's code that belongs. */
  readonly admits: Uint8Array;
  private list: Int32Array = counting;
  private readonly codes: number[] = [];
  private total = 0;
  /** The table's `membership` when the rows were listed, and when they were counted. */
  private seen = -1;
  private counted = -1;

  constructor(
    readonly table: Table,
    kinds?: readonly string[],
  ) {
    const { decoded } = table.kinds;
    this.admits = new Uint8Array(decoded.length);
    for (let code = 1; code < decoded.length; code++)
      if (kinds?.includes(`${decoded[code]}`) ?? true) this.codes.push(code);
    for (const code of this.codes) this.admits[code] = 1;
  }

  get size(): number {
    if (this.counted !== this.table.membership) this.count();
    return this.total;
  }

  private count(): void {
    const { kinds, membership } = this.table;
    this.total = this.tallied(kinds, 1, kinds.decoded.length);
    this.counted = membership;
  }

  /** How many hold this code of a flag or a category, without looking at any row. Missing values are not tallied. */
  holding(column: Column, code: number): number {
    return code === 0
      ? this.size - this.tallied(column, 1, column.decoded.length)
      : this.tallied(column, code, code + 1);
  }

  private tallied({ tally, decoded: { length } }: Column, from: number, to: number): number {
    const { codes } = this;
    let count = 0;
    for (let at = 0; at < codes.length; at++)
      for (let code = from; code < to; code++) count += tally[codes[at] * length + code];
    return count;
  }

  has(row: number): boolean {
    return this.admits[this.table.kinds.values[row]] === 1;
  }

  /** The first `size` entries are the rows. An array that has been handed out is never changed. */
  get rows(): Int32Array {
    const { table, admits } = this;
    if (this.seen === table.membership) return this.list;
    this.seen = table.membership;
    const { size } = this;
    if (size === table.length) return (this.list = firstRows(size));
    const list = newRows(size);
    const kinds = table.kinds.values;
    for (let row = 0, count = 0; count < size; row++) {
      list[count] = row;
      count += admits[kinds[row]];
    }
    return (this.list = list);
  }

  toArray(): Int32Array {
    const { rows, size } = this;
    return size === rows.length ? rows : rows.subarray(0, size);
  }
}
