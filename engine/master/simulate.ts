import type { Answerer } from '../authoring/mind.js';
import {
  checkDestination,
  claimDestination,
  readableSize,
  USUAL_MAX_BYTES,
  type Destination,
} from '../record/destination.js';
import type { Level } from '../record/format.js';
import { byName } from '../record/readings.js';
import { DiskFull, RunWriter, type Budget } from '../record/writer.js';
import { loadScenario, Scenario, type LoadOptions, type ScenarioSource } from '../scenario/load.js';
import { limits } from '../world/limits.js';
import { counted, InputError, messageOf, suggest } from '../world/problems.js';
import { RunError, Stopped } from './failure.js';
import { headerOf } from './header.js';
import { Pool, type PoolOptions } from './pool.js';
import { projectedBytes } from './projection.js';
import { Simulation } from './simulation.js';
import { perform, type Steps } from './steps.js';

export interface SimulateOptions extends LoadOptions, PoolOptions, Destination, Budget {
  /** Any text or number. By default, 1. */
  seed?: string | number;
  /** The length of the run, in place of the scenario's. Its stop condition still holds. */
  ticks?: number;
  /** What the run file keeps; by default, `full`. With neither this nor `out`, no file is written. */
  record?: Level;
  /** Answers what minds `ask`. */
  answer?: Answerer;
  /** Stops the run. The tick that is under way is dropped. */
  signal?: AbortSignal;
  /** Called once tick 0 has been made. */
  onStart?(start: { run: string | null; agents: number; ticks: number; projectedBytes: number; notes: string[] }): void;
  /** Called after each tick, tick 0 included. */
  onTick?(report: TickReport): void;
}

export interface TickReport {
  tick: number;
  time: number;
  /** At most this many ticks are left. */
  ticksLeft: number;
  /** A split metric's groups are named like `opinion[liberal]`, and quantiles like `income.p50`. Null is missing. */
  metrics: Record<string, number | null>;
}

export interface RunResult {
  /** The run file, if one was written. */
  run: string | null;
  seed: string;
  ticks: number;
  /** Living people. */
  agents: number;
  turns: number;
  /** Of the state at every tick. */
  hash: string;
  seconds: { setup: number; simulate: number };
  metrics: TickReport['metrics'];
  /** `calls` counts answered questions. */
  model: { calls: number; inputTokens: number; outputTokens: number; failures: number };
  status: 'done' | 'stopped';
  /** Why the run ended. */
  reason: string;
  /** What the user should know: rows left out of a file, a recording that was thinned. */
  notes: string[];
  /** The turns that were taken on worker threads. */
  pooledTurns: number;
}

/**
 * Runs a scenario. Bad input throws an InputError before the first tick, and a fault during the run a RunError. A run
 * that is stopped, by its signal or by a full disk, resolves with the status `stopped`.
 */
export async function simulate(source: ScenarioSource | Scenario, options: SimulateOptions = {}): Promise<RunResult> {
  const began = performance.now();
  const { seed, level } = checkOptions(source, options);
  const { plan, data, files } = source instanceof Scenario ? source : loadScenario(source, options);
  checkDestination(options, files.keys());
  const end = options.ticks === undefined ? plan.end : { ticks: options.ticks };
  const pool = Pool.for(plan, seed, options, () =>
    plan.stop ? 0 : simulation.ticksLeft / (simulation.world.clock.tick + 1),
  );
  let writer: RunWriter | undefined;
  const book = { find: () => undefined, keep: (...call: Parameters<RunWriter['keep']>) => writer?.keep(...call) };
  const simulation: Simulation = new Simulation(plan, data, seed, end, {
    pool,
    book,
    signal: options.signal,
    answerer: options.answer,
  });
  const { world, journal } = simulation;
  journal.routine = level === 'full';
  try {
    const [, joined] = await Promise.all([pool?.prepare(), Promise.resolve().then(() => simulation.begin())]);
    const notes = [...data.notes, ...joined];
    if (level) {
      const file = claimDestination(options, `${plan.study.stem}-${seed}`);
      writer = new RunWriter(file, headerOf(plan, world, level, end), files, simulation, options);
    }
    const run = writer?.file ?? null;
    const started = performance.now();
    let last = standing(simulation);
    const report = (): void => {
      last = standing(simulation);
      if (writer) writer.tick(simulation.ticksLeft);
      else journal.drain();
      options.onTick?.({
        tick: last.ticks,
        time: world.clock.time,
        ticksLeft: simulation.ticksLeft,
        metrics: byName(last.readings),
      });
      if (last.ticks > 0 || !options.onStart) return;
      const projected = level ? projectedBytes(simulation, level) : 0;
      options.onStart({
        run,
        agents: last.agents,
        ticks: simulation.ticksLeft,
        projectedBytes: projected,
        notes: [...notes],
      });
    };
    const ending = await endingOf(play(simulation, report), simulation, writer);
    const kept = writer?.close(ending);
    if (writer && kept === undefined) throw new Error(`${run} could not be written, because ${ending.reason}.`);
    if (writer && kept !== last.ticks) notes.push(`The file ends at tick ${kept}.`);
    notes.push(...closingNotes(simulation, ending.status, writer?.thinnedFrom, options.maxBytes));
    const { readings, ticks, agents, turns, hash } = last;
    return {
      ...{ run, seed, ticks, agents, turns, hash },
      seconds: { setup: (started - began) / 1_000, simulate: (performance.now() - started) / 1_000 },
      metrics: byName(readings),
      model: { calls: simulation.desk.calls, inputTokens: 0, outputTokens: 0, failures: 0 },
      ...{ ...ending, notes, pooledTurns: pool?.pooledTurns ?? 0 },
    };
  } finally {
    await pool?.close();
  }
}

function* play(simulation: Simulation, report: () => void): Steps {
  const { pacer } = simulation;
  for (report(); simulation.ended === undefined; report()) {
    if (pacer.due) yield* pacer.breathe();
    yield* simulation.tick();
  }
}

const standing = ({ world, people, turns, hash, readings }: Simulation) => ({
  ticks: world.clock.tick,
  agents: people,
  turns,
  hash,
  readings,
});

async function endingOf(
  steps: Steps,
  simulation: Simulation,
  writer?: RunWriter,
): Promise<Pick<RunResult, 'status' | 'reason'>> {
  try {
    await perform(steps);
    return { status: 'done', reason: simulation.ended! };
  } catch (error) {
    const cause = error instanceof RunError && error.cause instanceof DiskFull ? error.cause : error;
    if (cause instanceof Stopped || cause instanceof DiskFull) return { status: 'stopped', reason: cause.message };
    writer?.close({ status: 'failed', reason: messageOf(error) });
    if (error instanceof RunError) error.run = writer?.file;
    throw error;
  }
}

const OPTIONS = Object.keys({
  ...{ set: 0, mind: 0, seed: 0, ticks: 0, workers: 0, smallestPooledBatch: 0, record: 0, out: 0, overwrite: 0 },
  ...{ maxBytes: 0, minFreeBytes: 0, answer: 0, signal: 0, onStart: 0, onTick: 0 },
} satisfies Record<keyof SimulateOptions, 0>);

function checkOptions(source: ScenarioSource | Scenario, options: SimulateOptions): { seed: string; level?: Level } {
  const { seed = 1, ticks, out, record = out === undefined ? undefined : 'full', set, mind } = options;
  const stray = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (stray) throw new InputError(`unknown option "${stray}". ${suggest(stray === 'params' ? 'set' : stray, OPTIONS)}`);
  if (typeof seed !== 'string' && !Number.isFinite(seed)) throw new InputError('a seed is text or a finite number.');
  if (source instanceof Scenario && (set ?? mind) !== undefined) {
    throw new InputError('this scenario is loaded already. Give `set` and `mind` to loadScenario instead.');
  }
  if (ticks !== undefined && !(Number.isInteger(ticks) && ticks >= 0 && ticks <= limits.ticks)) {
    throw new InputError(`ticks must be a whole number from 0 to ${counted(limits.ticks)}, not ${ticks}.`);
  }
  if (record !== undefined && !['full', 'metrics'].includes(record))
    throw new InputError(`record must be full or metrics, not ${record}.`);
  return { seed: String(seed), level: record };
}

function* closingNotes(
  { plan, agenda, journal }: Simulation,
  status: string,
  thinnedFrom?: number,
  maxBytes = USUAL_MAX_BYTES,
): Iterable<string> {
  if (thinnedFrom !== undefined) {
    yield `The file passed ${readableSize(maxBytes)}, so from tick ${counted(thinnedFrom)} on it keeps only metrics and keyframes. The rest is rebuilt when it is read.`;
  }
  yield* journal.remarks.values();
  const missed = plan.interventions.filter(({ at }, index) => agenda[index] === (at ?? 0));
  if (status === 'done') for (const { name } of missed) yield `"${name}" never happened: the run ended first.`;
}
