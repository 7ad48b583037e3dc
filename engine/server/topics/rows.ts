import type { RunRecord } from '../../analysis/record.js';
import { agentFields, type Cell, type State } from '../../analysis/state.js';
import type { Query, Rows, TableRows } from '../protocol.js';
import { named } from './fields.js';
import { paged } from './paging.js';
import { cellReader, headingOf, namesFor, rowOf, tablesOf, type Column, type Table } from './tables.js';

const PAGE = 50;

/** The rows that refer to an agent, those that it refers to, and those that are chained to the latter. */
export function rowsAbout(state: State, { name, columns }: Table, agent: number): number[] {
  const own = rowOf(state, agent);
  if (own === undefined) return [];
  const [owner, short] = name.split('.');
  const into = (table: string) => (column: Column) => column.field.type === 'reference' && column.field.table === table;
  const heads = agentFields(state.header).filter((field) => field.owner === owner && into(short)(field));
  const pointing = columns.filter(into('agents')).map((column) => state.reader(column, name));
  if (name === 'agents') return [own];
  if (heads.length + pointing.length === 0) return [];

  // A reference that holds is stored with its target's row first.
  const target = (store: string, column: Column, row: number) =>
    state.reader(column, store)(row) === null ? [] : [state.values(store, column.column)[2 * row]];
  const reached = new Set(heads.flatMap((head) => target('agents', head, own)));
  const links = columns.filter(into(short));
  for (const row of reached) for (const next of links.flatMap((link) => target(name, link, row))) reached.add(next);
  return [...state.rowsOf(name)].filter((row) => reached.has(row) || pointing.some((read) => read(row) === agent));
}

/** Some of a table's rows, of `total` that were chosen. */
export function pageOf(state: State, { name, columns }: Table, rows: number[], total: number): TableRows {
  const [ids, readers] = [state.values(name, 'id'), columns.map((column) => cellReader(state, column, name))];
  return {
    ...{ table: name, total, headings: columns.map(headingOf) },
    rows: rows.map((row) => ({ id: ids[row], cells: readers.map((read) => read(row)) })),
  };
}

export const agentsIn = ({ headings, rows }: TableRows): number[] =>
  rows.flatMap(({ cells }) => cells.filter((_, at) => headings[at].refers === 'agents') as number[]);

export async function rowsOf(record: RunRecord, query: Query<'rows'>): Promise<Rows> {
  const { agent, text, sort, order, offset } = query;
  const table = named(tablesOf(record.reader.header), query.table, 'table');
  const state = await record.stateAt(query.tick);
  let rows = agent === undefined ? Array.from(state.rowsOf(table.name)) : rowsAbout(state, table, agent);
  if (text) {
    const worded = table.columns.filter(({ field }) => field.valueLabels ?? ['text', 'category'].includes(field.type));
    const [readers, wanted] = [worded.map((column) => cellReader(state, column, table.name)), text.toLowerCase()];
    rows = rows.filter((row) => readers.some((read) => `${read(row) ?? ''}`.toLowerCase().includes(wanted)));
  }
  if (sort !== undefined) {
    const keys = rows.map(state.reader(named(table.columns, sort, 'field'), table.name));
    const sign = order === 'down' ? -1 : 1;
    // Missing values come last either way.
    const compare = (a: Cell, b: Cell) => (a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -sign : sign);
    rows = [...keys.keys()].sort((a, b) => compare(keys[a], keys[b])).map((at) => rows[at]);
  }
  const { items, ...place } = paged(rows, offset, (row) => row, PAGE);
  const page = pageOf(state, table, items, rows.length);
  return { ...page, ...place, names: await namesFor(record, agentsIn(page)) };
}
