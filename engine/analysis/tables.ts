import type { Header } from '../record/format.js';
import { formatTime } from '../world/clock.js';
import type { Field } from '../world/fields.js';
import { withLabels } from './labels.js';
import type { RunRecord } from './record.js';
import { agentFields, type Cell, type State } from './state.js';

export type CellType = 'integer' | 'number' | 'flag' | 'text';

/** Rows that are read a batch at a time, so that a table of any size takes little memory. */
export interface TidyTable {
  columns: { name: string; type: CellType }[];
  batches(): AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
  /** For ties: what else a graph file holds. */
  graph?: { agents: TidyTable; networks: Header['networks'] };
}

const BATCH_ROWS = 20_000;

const columnsOf = (types: Record<string, CellType>): TidyTable['columns'] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

export const cellType = ({ type }: Field): CellType =>
  type === 'number' || type === 'flag' ? type : type === 'integer' || type === 'reference' ? 'integer' : 'text';

export function* batched<Item>(items: Iterable<Item>): Generator<Item[]> {
  let batch: Item[] = [];
  for (const item of items) {
    if (batch.push(item) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

function metrics({ reader }: RunRecord): TidyTable {
  const { calendar } = reader.header;
  const dated = calendar.start !== undefined;
  const select = `SELECT tick, time, metric, by_field, group_name, part, value
    FROM measurements JOIN series ON series = id JOIN ticks USING (tick) ORDER BY measurements.tick, series`;
  return {
    columns: columnsOf({
      tick: 'integer',
      time: dated ? 'text' : 'integer',
      metric: 'text',
      by_field: 'text',
      group_name: 'text',
      part: 'text',
      value: 'number',
    }),
    *batches() {
      for (const rows of batched(reader.database.prepare(select).raw().iterate() as Iterable<Cell[]>)) {
        if (dated) for (const row of rows) row[1] = formatTime(calendar, row[1] as number)!;
        yield rows;
      }
    },
  };
}

function* agentRows(header: Header, state: State): Generator<Cell[]> {
  const ids = state.values('agents', 'id');
  const readers = withLabels(agentFields(header)).map(({ shown, ...field }) => ({ shown, read: state.reader(field) }));
  for (const row of state.rows) {
    const cells: Cell[] = [state.tick, ids[row]];
    for (const { shown, read } of readers) cells.push(shown(read(row)));
    yield cells;
  }
}

function agentsAt(record: RunRecord, first: number, last: number): TidyTable {
  const { header } = record.reader;
  return {
    columns: [
      ...columnsOf({ tick: 'integer', id: 'integer' }),
      ...withLabels(agentFields(header)).map(({ name, as }) => ({ name, type: cellType(as) })),
    ],
    async *batches() {
      for (let tick = first; tick <= last; tick++) yield* batched(agentRows(header, await record.stateAt(tick)));
    },
  };
}

function ties(record: RunRecord, tick: number): TidyTable {
  return {
    columns: columnsOf({ tick: 'integer', network: 'text', source: 'integer', target: 'integer', weight: 'number' }),
    graph: { agents: agentsAt(record, tick, tick), networks: record.reader.header.networks },
    async *batches() {
      const state = await record.stateAt(tick);
      const ids = state.values('agents', 'id');
      for (const network of record.reader.header.networks) {
        for (let at = 0; at < state.rows.length; at += BATCH_ROWS) {
          const rows: Cell[][] = [];
          state.forEachTie(network, state.rows.subarray(at, at + BATCH_ROWS), (from, to, weight) =>
            rows.push([tick, network.name, ids[from], ids[to], weight]),
          );
          if (rows.length > 0) yield rows;
        }
      }
    },
  };
}

function events(record: RunRecord): TidyTable {
  return {
    columns: columnsOf({
      id: 'integer',
      tick: 'integer',
      type: 'text',
      agent: 'integer',
      cause: 'integer',
      rejected: 'text',
      detail: 'text',
    }),
    async *batches() {
      for (let tick = 0, last = record.reader.lastTick; tick <= last; tick++) {
        for (const batch of batched(await record.eventsTo(tick))) {
          yield batch.map(({ id, tick, type, agent, cause, rejected, detail }) => [
            id,
            tick,
            type,
            agent,
            cause,
            rejected,
            detail,
          ]);
        }
      }
    },
  };
}

function calls({ reader }: RunRecord): TidyTable {
  const types = {
    tick: 'integer',
    mind: 'text',
    agent: 'integer',
    group_name: 'text',
    question: 'text',
    answer: 'text',
    model: 'text',
    version: 'text',
    sampling: 'text',
    input_tokens: 'integer',
    output_tokens: 'integer',
    cached_tokens: 'integer',
    estimated: 'integer',
    cost: 'number',
    seconds: 'number',
    tries: 'integer',
    key: 'text',
  } as const;
  const select = `SELECT ${Object.keys(types).join()} FROM calls ORDER BY tick, mind, agent, group_name, key`;
  return {
    columns: columnsOf(types),
    batches: () => batched(reader.database.prepare(select).raw().iterate() as Iterable<Cell[]>),
  };
}

/** The tables of a run. `agents` and `ties` are of one tick; `history` is the agents at every tick. */
export const TABLES = {
  metrics,
  agents: (record: RunRecord, tick: number) => agentsAt(record, tick, tick),
  history: (record: RunRecord) => agentsAt(record, 0, record.reader.lastTick),
  events,
  ties,
  calls,
} satisfies Record<string, (record: RunRecord, tick: number) => TidyTable>;

export type TableName = keyof typeof TABLES;
