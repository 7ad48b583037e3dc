import type { Header } from '../record/format.js';
import type { RunRecord } from './record.js';
import type { Cell } from './state.js';
import { BATCH_ROWS, cellType, columnsOf, type TidyTable } from './tidy.js';

const fieldsOf = ({ columns }: Header['stores'][number]) =>
  columns.flatMap(({ name, field }) => (field && name !== 'id' && name !== 'kind' ? [{ column: name, field }] : []));

/** The tables that the run's mechanics and minds declare, as `OWNER.TABLE`. A shareable copy may hold none of one. */
export const declaredNames = ({ stores }: Header): string[] =>
  stores.filter((store) => store.name.includes('.') && fieldsOf(store).length > 0).map(({ name }) => name);

/** The rows that such a table has at these ticks. A field that is itself called `tick` becomes `tick_`. */
export function declaredTable(record: RunRecord, name: string, ticks: readonly number[]): TidyTable {
  const fields = fieldsOf(record.reader.header.stores.find((store) => store.name === name)!);
  return {
    columns: [
      ...columnsOf({ tick: 'integer', id: 'integer' }),
      ...fields.map(({ column, field }) => ({ name: column === 'tick' ? 'tick_' : column, type: cellType(field) })),
    ],
    async *batches() {
      for (const tick of ticks) {
        const state = await record.stateAt(tick);
        const [rows, ids] = [state.rowsOf(name), state.values(name, 'id')];
        const readers = fields.map((field) => state.reader(field, name));
        const cellsOf = (row: number): Cell[] => [tick, ids[row], ...readers.map((read) => read(row))];
        for (let at = 0; at < rows.length; at += BATCH_ROWS) yield [...rows.subarray(at, at + BATCH_ROWS)].map(cellsOf);
      }
    },
  };
}
