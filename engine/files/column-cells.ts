/** A column with more different cells than this gains nothing from looking each one up. */
const MOST_SHARED = 4096;

/** Text as it was written, or a number that the format itself declares to be one. */
export type Cell = string | number;

/** The cells of one column as they were written. Equal cells share a spelling, which is then read only once. */
export class ColumnCells {
  readonly spellings: Cell[] = [];
  /** For each spelling, the row where it first occurs, and how many cells have it. */
  firstRows = new Int32Array(64);
  counts = new Int32Array(64);
  /** Set where the source says that the column is no number or flag. `free` text is no category either. */
  holds?: 'labels' | 'free';
  private known: Map<Cell, number> | undefined = new Map();
  private room = new Int32Array(256);
  length = 0;

  constructor(
    public name: string,
    readonly header: string,
  ) {}

  add(cell: Cell, row: number): void {
    let spelling = this.known?.get(cell);
    if (spelling === undefined) {
      spelling = this.spellings.push(cell) - 1;
      if (spelling === this.counts.length)
        [this.firstRows, this.counts] = [doubled(this.firstRows), doubled(this.counts)];
      this.firstRows[spelling] = row;
      if (spelling < MOST_SHARED) this.known?.set(cell, spelling);
      else this.known = undefined;
    }
    this.counts[spelling]++;
    if (this.length === this.room.length) this.room = doubled(this.room);
    this.room[this.length++] = spelling;
  }

  cellAt(index: number): Cell {
    return this.spellings[this.room[index]];
  }

  /** The number of the first row with the same cell as this one. */
  firstRowLike(index: number): number {
    return this.firstRows[this.room[index]];
  }

  /** Turns one value for each spelling into one for each row. */
  spread<Values extends Float64Array | Int32Array>(values: Values, Type: new (length: number) => Values): Values {
    const rows = new Type(this.length);
    for (let row = 0; row < rows.length; row++) rows[row] = values[this.room[row]];
    return rows;
  }
}

function doubled(values: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * values.length);
  larger.set(values);
  return larger;
}
