import type { RunRecord } from '../../analysis/record.js';
import type { State } from '../../analysis/state.js';
import { relationNames } from '../../world/relation.js';
import type { AgentState, Life, Query } from '../protocol.js';
import { colourFields, gather } from './fields.js';
import { agentsIn, pageOf, rowsAbout } from './rows.js';
import { agentsAmong, cellReader, headingOf, namesFor, rowOf, tablesOf } from './tables.js';
import { stateTicks } from './ticks.js';

const MOST_TIES = 60;
const MOST_ROWS = 12;

function tiesOf(state: State, row: number): AgentState['ties'] {
  return state.header.networks.map(({ name, weighted }) => {
    const { start, degree, slots } = relationNames(name);
    const [ids, starts, degrees] = ['id', start, degree].map((column) => state.values('agents', column));
    const [targets, weights] = [state.values(slots, 'target'), weighted ? state.values(slots, 'weight') : undefined];
    const others = Array.from({ length: degrees[row] }, (_, at) => ({
      agent: ids[targets[starts[row] + at]],
      weight: weights?.[starts[row] + at] ?? null,
    })).sort((a, b) => b.weight! - a.weight! || a.agent - b.agent);
    return { network: name, total: others.length, others: others.slice(0, MOST_TIES) };
  });
}

export async function agentOf(record: RunRecord, { tick, agent }: Query<'agent'>): Promise<AgentState> {
  const { header } = record.reader;
  const state = await record.stateAt(tick);
  const row = rowOf(state, agent);
  if (row === undefined)
    return { alive: false, fields: [], ties: [], tables: [], names: await namesFor(record, [agent]) };

  const [agents, ...declared] = tablesOf(header);
  const kind = header.stores[0].columns[1].field!.labels![state.values('agents', 'kind')[row] - 1];
  const fields = agents.columns.flatMap((column) => {
    const { owner = 'persona', kinds, field } = header.fields.find((each) => each.column === column.column) ?? {};
    if (field?.internal || (kinds && !kinds.includes(kind))) return [];
    return { ...headingOf(column), owner, value: cellReader(state, column, 'agents')(row) };
  });
  const ties = tiesOf(state, row);
  const tables = declared.flatMap((table) => {
    const rows = rowsAbout(state, table, agent);
    return rows.length > 0 ? pageOf(state, table, rows.slice(-MOST_ROWS), rows.length) : [];
  });
  const names = await namesFor(record, [
    agent,
    ...agentsAmong(fields),
    ...ties.flatMap(({ others }) => others.map((other) => other.agent)),
    ...tables.flatMap(agentsIn),
  ]);
  return { alive: true, fields, ties, tables, names };
}

export async function lifeOf(record: RunRecord, { agent }: Query<'life'>): Promise<Life> {
  const fields = colourFields(record.reader.header).filter(({ column }) => column !== 'kind');
  const ticks = stateTicks(record.reader, fields.length);
  const tracks = fields.map(({ name }) => ({ field: name, values: new Float64Array(ticks.length).fill(NaN) }));
  for (const [at, tick] of ticks.entries()) {
    const state = await record.stateAt(tick);
    const row = rowOf(state, agent);
    if (row === undefined) continue;
    fields.forEach((field, index) => gather(state, field, tracks[index].values.subarray(at), Int32Array.of(row)));
  }
  return { ticks, tracks };
}
