import type { Header } from '../record/format.js';
import type { Field } from '../world/fields.js';
import type { Cell } from './state.js';

/** The cell of a `date` is text such as 2027-02-13T06:00:00, with no time zone. */
type CellType = 'integer' | 'number' | 'flag' | 'text' | 'date';

/** Rows that are read a batch at a time, so that a table of any size takes little memory. */
export interface TidyTable {
  columns: { name: string; type: CellType }[];
  batches(): AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
  /** For ties: what else a graph file holds. */
  graph?: { agents: TidyTable; networks: Header['networks'] };
}

/** Few enough that a batch is garbage before the collector moves it. */
export const BATCH_ROWS = 1_000;

/** The columns of a table, by name. */
export type ColumnTypes = Readonly<Record<string, CellType>>;

export const columnsOf = (types: ColumnTypes): TidyTable['columns'] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

export const cellType = ({ type }: Field): CellType =>
  type === 'number' || type === 'flag' ? type : type === 'integer' || type === 'reference' ? 'integer' : 'text';

/** `convert` is applied as the items come, so that only what it makes is held. */
export function* batched<Item, Row = Item>(
  items: Iterable<Item>,
  convert = (item: Item) => item as unknown as Row,
): Generator<Row[]> {
  let batch: Row[] = [];
  for (const item of items) {
    if (batch.push(convert(item)) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
