import type { Answerer } from '../authoring/mind.js';
import type { PoolOptions } from '../master/pool.js';
import { USUAL_MAX_FAILURES, type ReplyCounts } from '../master/replies.js';
import type { GatewayOptions } from '../models/gateway.js';
import { MODEL_OPTIONS, type ModelOptions } from '../models/options.js';
import type { FidelityReport } from '../record/fidelity.js';
import type { Mix } from '../record/mix.js';
import type { WaveAnswer } from '../record/waves.js';
import type { Budget } from '../record/writer.js';
import { loadScenario, Scenario, type LoadOptions, type ScenarioSource } from '../scenario/load.js';
import type { Plan } from '../scenario/plan.js';
import { limits } from '../world/limits.js';
import { counted, InputError, suggest } from '../world/problems.js';
import type { Attendant } from './attendance.js';
import type { Hindrance } from './hindrance.js';
import { projectedBytes } from './projection.js';

/** What everything that simulates can be told. */
export interface RunOptions extends PoolOptions, Budget, ModelOptions, GatewayOptions {
  /** The length of the run, counted from tick 0, in place of the scenario's. Its stop condition still holds. */
  ticks?: number;
  /** Answers what minds `ask`, except what goes to a `model`. */
  answer?: Answerer;
  /** The run stops once more than this share of its questions to models have got no valid reply. By default, 0.2. */
  maxFailures?: number;
  /** Stops the run. The tick that is under way is dropped. */
  signal?: AbortSignal;
  /** Called once the tick to start from has been reached. */
  onStart?(start: {
    run: string | null;
    tick: number;
    agents: number;
    ticks: number;
    projectedBytes: number;
    hasSurveys: boolean;
    notes: string[];
  }): void;
  /** Called after each tick, the one to start from included. */
  onTick?(report: TickReport): void;
  /** Called after `onTick`, where the scenario has surveys. A run that writes no file asks its waves only with this. */
  onWaves?(answers: readonly WaveAnswer[]): void;
  /** @internal Makes it a live run. */
  attendant?: Attendant;
}

export interface TickReport {
  tick: number;
  time: number;
  /** At most this many ticks are left. */
  ticksLeft: number;
  /** A split metric's groups are named like `opinion[liberal]`, and quantiles like `income.p50`. Null is missing. */
  metrics: Record<string, number | null>;
  /** What stand-ins have noted of their fidelity in this tick, if anything. */
  fidelity?: FidelityReport[];
}

export interface RunResult extends Hindrance {
  /** The run file, if one was written. */
  run: string | null;
  seed: string;
  ticks: number;
  /** Living people. */
  agents: number;
  turns: number;
  /** The turns, by who decided them. */
  mix: Mix;
  /** Of the state at every tick. */
  hash: string;
  seconds: { setup: number; simulate: number };
  metrics: TickReport['metrics'];
  /** `calls` counts requests to models, retries included. In a run with no model it counts answered questions. */
  model: { calls: number; inputTokens: number; outputTokens: number; failures: number };
  /** In dollars, of the models whose price is known. */
  cost: number;
  /** How the questions to models ended: the failures by their fault, the repairs, and the shortened memories. */
  replies: ReplyCounts;
  status: 'done' | 'stopped';
  /** Why the run ended. */
  reason: string;
  /** What the user should know: rows left out of a file, a recording that was thinned. */
  notes: string[];
  /** The turns that were taken on worker threads. */
  pooledTurns: number;
}

const RUN_OPTIONS = Object.keys({
  ...{ ticks: 0, workers: 0, smallestPooledBatch: 0, maxBytes: 0, minFreeBytes: 0, attendant: 0 },
  ...{ answer: 0, maxFailures: 0, signal: 0, onStart: 0, onTick: 0, onWaves: 0, onSpend: 0, onTrouble: 0 },
} satisfies Record<Exclude<keyof RunOptions, keyof ModelOptions>, 0>).concat(MODEL_OPTIONS);

/** Checks the options that all share, and refuses any that is neither among those nor among a call's `own`. */
export function checkRunOptions<Options extends RunOptions>(
  options: Options,
  own: Record<Exclude<keyof Options, keyof RunOptions>, 0>,
): void {
  refuseStray(options, [...Object.keys(own), ...RUN_OPTIONS]);
  mostFailures(options);
}

export function refuseStray(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray) throw new InputError(`unknown option "${stray}". ${suggest(stray === 'params' ? 'set' : stray, known)}`);
}

export function mostFailures({ maxFailures = USUAL_MAX_FAILURES }: Pick<RunOptions, 'maxFailures'>): number {
  if (maxFailures >= 0 && maxFailures <= 1) return maxFailures;
  throw new InputError(`--max-failures takes a share from 0 to 1, such as 0.2, and not ${maxFailures}.`);
}

/** The end that is planned, unless `ticks` gives another. */
export function endOf({ end }: Pick<Plan, 'end'>, { ticks }: Pick<RunOptions, 'ticks'>): Plan['end'] {
  if (ticks === undefined) return end;
  if (Number.isInteger(ticks) && ticks >= 0 && ticks <= limits.ticks) return { ticks };
  throw new InputError(`ticks must be a whole number from 0 to ${counted(limits.ticks)}, not ${ticks}.`);
}

export function scenarioOf(source: ScenarioSource | Scenario, options: LoadOptions): Scenario {
  if (!(source instanceof Scenario)) return loadScenario(source, options);
  if ((options.set ?? options.mind ?? options.seat) === undefined) return source;
  throw new InputError('this scenario is loaded already. Give `set`, `mind` and `seat` to loadScenario instead.');
}
