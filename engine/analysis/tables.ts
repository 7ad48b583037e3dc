import type { RunEvent } from '../record/events.js';
import type { Database } from '../record/sqlite.js';
import { InputError, suggest } from '../world/problems.js';
import { waveTable } from './answer-table.js';
import { metricTable } from './metric-table.js';
import { fidelityTable } from './fidelity.js';
import { mixTable } from './mix.js';
import type { RunRecord } from './record.js';
import { agentTable, declaredNames, declaredTable, tieTable } from './state-tables.js';
import type { Cell } from './state.js';
import { ticksOf, type Moments } from './ticks.js';
import { batched, columnsOf, type TidyTable } from './tidy.js';

/** `at` and `every` are for `agents` and `ties`, which are otherwise of the last tick, and for `metric`. */
export interface TableOptions extends Moments {
  /** For `agents` and `history`: the fields to write after `tick` and `id`. By default, all. */
  fields?: readonly string[];
  /** For `metrics`: what to measure now, in place of what the run measured. */
  metric?: string | readonly string[];
  /** A field or an expression to split `metric` by. */
  by?: string;
}

const everyTick = ({ reader }: RunRecord): number[] => ticksOf(reader, { every: 1 })!;
const chosenTicks = ({ reader }: RunRecord, moments: Moments): number[] =>
  ticksOf(reader, moments) ?? [reader.lastTick];

function cellsOfEvent(event: RunEvent): Cell[] {
  const { id, tick, type, agent, cause, rejected, detail, decidedBy = null, reused = false } = event;
  return [id, tick, type, agent, cause, rejected, detail, decidedBy, decidedBy && reused];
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
      decided_by: 'text',
      reused: 'flag',
    }),
    async *batches() {
      for (const tick of everyTick(record)) yield* batched(await record.eventsTo(tick), cellsOfEvent);
    },
  };
}

export function callsTable(database: Database): TidyTable {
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
    batches: () => batched(database.prepare(select).raw().iterate() as Iterable<Cell[]>),
  };
}

/** The tables of a run. `agents` and `ties` are of the last tick, or those chosen; `history` is the agents at every tick. */
const TABLES = {
  metrics: metricTable,
  agents: (record, options) => agentTable(record, chosenTicks(record, options), options.fields),
  history: (record, { fields }) => agentTable(record, everyTick(record), fields),
  events,
  mix: mixTable,
  fidelity: fidelityTable,
  ties: (record, options) => tieTable(record, chosenTicks(record, options)),
  calls: ({ reader }: RunRecord) => callsTable(reader.database),
  waves: waveTable,
} satisfies Record<string, (record: RunRecord, options: TableOptions) => TidyTable>;

/** One of those, or one that a mechanic or a mind declares, such as `generative.memories`. */
export type TableName = keyof typeof TABLES | `${string}.${string}`;

/** One of a run's tables. An option that would do nothing to it is refused. */
export function tableOf(record: RunRecord, name: TableName, options: TableOptions = {}): TidyTable {
  const { at, every, fields, metric, by } = options;
  const declared = declaredNames(record.reader.header);
  const isDeclared = declared.includes(name);
  if (!Object.hasOwn(TABLES, name) && !isDeclared)
    throw new InputError(`unknown table "${name}". ${suggest(name, [...Object.keys(TABLES), ...declared])}`);
  if (metric !== undefined && name !== 'metrics')
    throw new InputError(`--metric writes a table of metrics, not "${name}". Leave --table out.`);
  if (by !== undefined && metric === undefined) throw new InputError('--by splits a metric. Name one with --metric.');
  if (fields && name !== 'agents' && name !== 'history')
    throw new InputError(`--fields chooses the columns of agents, not of "${name}". Add --table agents.`);
  if (isDeclared) return declaredTable(record, name, chosenTicks(record, options));
  if ((at ?? every) !== undefined && name !== 'agents' && name !== 'ties' && metric === undefined)
    throw new InputError(`"${name}" covers all ticks. Ticks can be chosen for agents, ties and --metric.`);
  return TABLES[name as keyof typeof TABLES](record, options);
}
