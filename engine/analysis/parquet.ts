import type { Cell } from './state.js';
import type { TidyTable } from './tidy.js';

const TYPES = { integer: 'INT64', number: 'DOUBLE', flag: 'BOOLEAN', text: 'STRING' } as const;
const ROW_GROUP = 100_000;

export async function writeParquet(table: TidyTable, file: string): Promise<void> {
  const { fileWriter, ParquetWriter, schemaFromColumnData } = await import('hyparquet-writer');
  const emptyGroup = () =>
    table.columns.map(({ name, type }) => ({ name, type: TYPES[type], nullable: true, data: [] as (Cell | bigint)[] }));
  let group = emptyGroup();
  const writer = new ParquetWriter({ writer: fileWriter(file), schema: schemaFromColumnData({ columnData: group }) });
  const flush = async () => {
    await writer.write({ columnData: group, rowGroupSize: Infinity });
    group = emptyGroup();
  };
  for await (const rows of table.batches()) {
    group.forEach(({ type, data }, at) => {
      if (type === 'INT64') for (const row of rows) data.push(row[at] === null ? null : BigInt(row[at]));
      else for (const row of rows) data.push(row[at]);
    });
    if (group[0].data.length >= ROW_GROUP) await flush();
  }
  if (group[0].data.length > 0) await flush();
  await writer.finish();
}
