import { checkDestination, claimDestination, type Destination } from '../record/destination.js';
import type { Level } from '../record/format.js';
import { RunWriter } from '../record/writer.js';
import type { LoadOptions, Scenario, ScenarioSource } from '../scenario/load.js';
import { rememberModule } from '../scenario/named-modules.js';
import { InputError } from '../world/problems.js';
import { conduct } from './conduct.js';
import type { Course } from './course.js';
import { headerOf } from './header.js';
import { modelsForNewRun } from './models.js';
import { checkRunOptions, endOf, scenarioOf, type RunOptions, type RunResult } from './options.js';
import { checkWanted, refuseSeats, seatsOf } from './seating.js';

export type { RunResult, TickReport } from './options.js';

export interface SimulateOptions extends RunOptions, LoadOptions, Destination {
  /** Any text or number. By default, 1. */
  seed?: string | number;
  /** What the run file keeps; by default, `full`. With neither this nor `out`, no file is written. */
  record?: Level;
}

/**
 * Runs a scenario. Bad input throws an InputError before the first tick, and a fault during the run a RunError. A run
 * that is stopped, by its signal or by a full disk, resolves with the status `stopped`.
 */
export async function simulate(source: ScenarioSource | Scenario, options: SimulateOptions = {}): Promise<RunResult> {
  const began = performance.now();
  const { seed, level } = checkOptions(options);
  const { plan, data, files } = scenarioOf(source, options);
  checkDestination(options, files.keys());
  const end = endOf(plan, options);
  const models = modelsForNewRun(plan, options);
  const course: Course = {
    ...{ plan, data, seed, end, level, began, models },
    arrive(simulation) {
      const notes = simulation.begin();
      checkWanted(simulation, [options.seat ?? []].flat());
      if (options.attendant) seatsOf(simulation);
      else
        refuseSeats(simulation, 'Add --live to `populace run`, or call simulateLive. To go without, add --mind rule.');
      return [...data.notes, ...notes];
    },
    record(simulation) {
      if (!level) return undefined;
      Object.values(plan.study.modules).forEach(rememberModule);
      const header = { ...headerOf(plan, simulation.world, level, end), models: models.castings };
      const lock = claimDestination(options, `${plan.study.stem}-${seed}`);
      return new RunWriter(lock, header, { type: 'new', inputs: files }, simulation, options);
    },
  };
  return conduct(course, options);
}

function checkOptions(options: SimulateOptions): { seed: string; level?: Level } {
  const { seed = 1, out, record = out === undefined ? undefined : 'full' } = options;
  checkRunOptions(options, { set: 0, mind: 0, seat: 0, seed: 0, record: 0, out: 0, overwrite: 0 });
  if (typeof seed !== 'string' && !Number.isFinite(seed)) throw new InputError('a seed is text or a finite number.');
  if (record !== undefined && !['full', 'metrics'].includes(record))
    throw new InputError(`record must be full or metrics, not ${record}.`);
  return { seed: String(seed), level: record };
}
