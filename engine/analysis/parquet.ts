import type { Cell } from './state.js';
import type { TidyTable } from './tidy.js';

const TYPES = { integer: 'INT64', number: 'DOUBLE', flag: 'BOOLEAN', text: 'STRING' } as const;
/** Larger groups spend more of the time on collecting garbage. */
const ROW_GROUP = 20_000;

export async function writeParquet(table: TidyTable, file: string): Promise<void> {
  const { fileWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const emptyGroup = () =>
    table.columns.map(({ name, type }) => ({
      ...{ name, type: TYPES[type], nullable: true, data: [] as (Cell | bigint)[] },
      // Bounds let a reader skip groups, but only by the column that the rows are ordered by.
      statistics: name === 'tick',
    }));
  let group = emptyGroup();
  const writer = new ParquetWriter({ writer: fileWriter(file), schema: schemaFromColumnData({ columnData: group }) });
  const flush = async () => {
    await writer.write({ columnData: group, rowGroupSize: Infinity });
    group = emptyGroup();
  };
  for await (const rows of table.batches()) {
    group.forEach(({ type, data }, at) => {
      let [above, value]: [Cell, Cell | bigint] = [null, null];
      for (const row of rows) {
        const cell = row[at];
        if (cell !== above) value = type === 'INT64' && cell !== null ? BigInt(cell) : cell;
        above = cell;
        data.push(value);
      }
    });
    if (group[0].data.length >= ROW_GROUP) await flush();
  }
  if (group[0].data.length > 0) await flush();
  await writer.finish();
}
