import type { ColumnSource } from 'hyparquet-writer';

import type { Cell } from './state.js';
import type { TidyTable } from './tidy.js';

const TYPES = { integer: 'INT64', number: 'DOUBLE', flag: 'BOOLEAN', text: 'STRING', date: 'INT64' } as const;
const TIMESTAMP = { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } as const;
/** A larger group outlives the young heap, which costs a third more time and twice the memory. */
const ROW_GROUP = 8_000;
const SAMPLED = 100;
/** R's nanoparquet 0.4 misreads differences of larger integers, and does not say so. */
const MOST_DIFFERENCED = 2 ** 29;

type Encoded = Pick<ColumnSource, 'data' | 'encoding'>;

function bigInts(cells: Cell[], convert: (cell: NonNullable<Cell>) => bigint): (bigint | null)[] {
  let value: bigint | null = null;
  return cells.map((cell, at) => (cell === cells[at - 1] ? value : (value = cell === null ? null : convert(cell))));
}

/** Differences take the least room, and the library works them out with no BigInt for each cell. */
const integers = (cells: Cell[]): Encoded =>
  cells.every((cell) => cell === null || Math.abs(cell as number) < MOST_DIFFERENCED)
    ? { data: cells, encoding: 'DELTA_BINARY_PACKED' }
    : { data: bigInts(cells, BigInt) };

/** The library encodes each text by itself, at over a microsecond each. Texts that repeat are left to its dictionary. */
function texts(cells: Cell[]): (Cell | Uint8Array)[] {
  if (new Set(cells.slice(0, SAMPLED)).size < SAMPLED / 2) return cells;
  const joined = cells.join('');
  const { buffer, byteOffset, length } = Buffer.from(joined);
  if (length !== joined.length) return cells;
  let end = byteOffset;
  return (cells as (string | null)[]).map((cell) =>
    cell === null ? null : new Uint8Array(buffer, (end += cell.length) - cell.length, cell.length),
  );
}

const ENCODERS: Record<keyof typeof TYPES, (cells: Cell[]) => Encoded> = {
  integer: integers,
  number: (data) => ({ data }),
  flag: (data) => ({ data }),
  date: (cells) => ({ data: bigInts(cells, (cell) => BigInt(Date.parse(`${cell}Z`))) }),
  text: (cells) => ({ data: texts(cells) }),
};

export async function writeParquet(table: TidyTable, file: string): Promise<void> {
  const { fileWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const { snappyCompressor } = await import('hysnappy');
  const { columns } = table;
  let group = columns.map((): Cell[] => []);
  const columnData = () =>
    columns.map(({ name, type }, at) => ({
      name,
      type: TYPES[type],
      nullable: true,
      ...ENCODERS[type](group[at]),
      // Bounds let a reader skip groups, but only by the column that the rows are ordered by.
      statistics: name === 'tick',
    }));
  const schema = schemaFromColumnData({ columnData: columnData() });
  // The schema's first element is its root.
  for (const [at, { type }] of columns.entries()) if (type === 'date') schema[at + 1].logical_type = TIMESTAMP;
  // In WebAssembly, and three times as fast as the library's own.
  const compressors = { SNAPPY: snappyCompressor() };
  const writer = new ParquetWriter({ writer: fileWriter(file), schema, compressors });
  const flush = async () => {
    // A group is small enough to be one page, which spares the library a pass to size its values.
    await writer.write({ columnData: columnData(), rowGroupSize: Infinity, pageSize: 0 });
    group = columns.map(() => []);
  };
  for await (const rows of table.batches()) {
    group.forEach((cells, at) => {
      for (const row of rows) cells.push(row[at]);
    });
    if (group[0].length >= ROW_GROUP) await flush();
  }
  if (group[0].length > 0) await flush();
  await writer.finish();
}
