import { namesOf } from '../../analysis/agents.js';
import type { RunRecord } from '../../analysis/record.js';
import { agentFields, type Cell, type State } from '../../analysis/state.js';
import type { Header } from '../../record/format.js';
import type { RunReader } from '../../record/reader.js';
import type { Field } from '../../world/fields.js';
import type { Heading, Names } from '../protocol.js';

/** In characters. A cell can hold an embedding or a whole document. */
const LONGEST_CELL = 4_000;

export interface Column {
  name: string;
  column: string;
  field: Field;
}

export interface Table {
  name: string;
  columns: Column[];
}

/** The agents, and each table that a mechanic or a mind declares. */
export function tablesOf(header: Header): Table[] {
  const declared = header.stores.filter(({ name, columns }) => name.includes('.') && columns[0].name === 'id');
  return [
    {
      name: 'agents',
      columns: agentFields(header).filter(({ name, field }) => name !== 'kind' || field.labels!.length > 1),
    },
    ...declared.map(({ name, columns }) => ({
      name,
      columns: columns.flatMap(({ name, field, tier }) =>
        field && name !== 'kind' && tier === 'state' ? { name, column: name, field } : [],
      ),
    })),
  ];
}

/** Leaves out the occasional tables that have had no row so far. */
export function tablesInUse(reader: RunReader): Table[] {
  const { header, lastTick } = reader;
  const extents = reader.tick(lastTick).extents ?? reader.tick(reader.keyframeBefore(lastTick)).extents!;
  const unused = header.stores.filter(({ occasional }, at) => occasional && extents[at][1] === 0);
  return tablesOf(header).filter(({ name }) => unused.every((store) => store.name !== name));
}

export const headingOf = ({ name, field }: Column): Heading => ({
  name,
  description: field.description,
  refers: field.type === 'reference' ? field.table : undefined,
});

/** The row of a living agent. */
export function rowOf(state: State, id: number): number | undefined {
  const [ids, kinds] = ['id', 'kind'].map((column) => state.values('agents', column));
  const row = ids[id] === id ? id : ids.indexOf(id);
  return row >= 0 && kinds[row] !== 0 ? row : undefined;
}

/** A labelled number reads as its label. */
export function cellReader(state: State, column: Column, table: string): (row: number) => Cell {
  const read = state.reader(column, table);
  return (row) => {
    const cell = read(row);
    if (typeof cell === 'string') return cell.length > LONGEST_CELL ? `${cell.slice(0, LONGEST_CELL)}…` : cell;
    return column.field.valueLabels?.[String(cell)] ?? cell;
  };
}

export const namesFor = async (record: RunRecord, ids: Iterable<number | null>): Promise<Names> =>
  Object.fromEntries(await namesOf(record, ids));

/** The agents that some values refer to. */
export const agentsAmong = (parts: readonly { refers?: string; value: Cell }[]): (number | null)[] =>
  parts.flatMap(({ refers, value }) => (refers === 'agents' ? (value as number | null) : []));
