import { Stopped } from '../master/failure.js';
import type { Checkpoint } from '../record/keyframes.js';
import { addEvents, type Changes } from '../scenario/added-events.js';
import type { Scenario } from '../scenario/load.js';
import type { Plan } from '../scenario/plan.js';
import { counted, InputError } from '../world/problems.js';
import { conduct } from './conduct.js';
import type { Course, Recorder } from './course.js';
import { modelsForFork, modelsForNewRun } from './models.js';
import { checkRunOptions, endOf, type RunOptions, type RunResult } from './options.js';

export interface TrunkOptions extends RunOptions {
  seed?: string | number;
  /** The tick at which the branches part. */
  at: number;
}

/** The shared start of several runs, kept in memory. */
export interface Trunk {
  /** When the branches part, in seconds. */
  readonly time: number;
  /** Runs on to the end with some changes, as a fork would, and writes no file. Branches share their answers. */
  branch(options?: Changes & RunOptions): Promise<RunResult>;
  /** @internal The same, by a plan that has the changes as its events already. */
  follow(changed: Plan, options: RunOptions): Promise<RunResult>;
}

/** Simulates a scenario up to a tick, once, so that the arms of an experiment need not each do so. */
export async function growTrunk(scenario: Scenario, options: TrunkOptions): Promise<Trunk> {
  checkRunOptions(options, { seed: 0, at: 0 });
  const { at } = options;
  const { plan, data } = scenario;
  const answers = new Map<string, string>();
  const models = modelsForNewRun(plan, options);
  const course = {
    plan,
    data,
    end: endOf(plan, options),
    models,
    seed: String(options.seed ?? 1),
    recall: (key: string) => answers.get(key),
  };
  const inMemory = (tick: () => void): Recorder => ({
    file: null,
    tick,
    calls: { find: () => undefined, keep: ({ key, answer }) => void answers.set(key, answer), save() {} },
    close: () => undefined,
  });
  let shared: Checkpoint | undefined;
  let time: number | undefined;

  const record: Course['record'] = (simulation) =>
    inMemory(() => {
      const { clock } = simulation.world;
      simulation.journal.drain();
      // As in a fork, the tick itself is taken again, since an event shapes the step that leads to it.
      if (clock.tick === at - 1) shared = simulation.snapshot();
      if (clock.tick !== at) return;
      time = clock.time;
      throw new Stopped();
    });
  const grown = await conduct({ ...course, began: performance.now(), arrive: (each) => each.begin(), record }, options);
  if (time === undefined)
    throw new InputError(`the run has no tick ${at}: it ended at ${counted(grown.ticks)}, because ${grown.reason}.`);

  const follow: Trunk['follow'] = (changed, given) => {
    const end = endOf(course, given);
    if (given.ticks !== undefined && given.ticks < at)
      throw new InputError(`ticks count from the start of the world, so give ${counted(at)} or more.`);
    const own: Course = {
      ...{ ...course, began: performance.now(), plan: changed, end },
      models: modelsForFork(plan, { ...options, signal: undefined, ...given }, models.castings, at),
      arrive(simulation) {
        if (shared) simulation.restore(shared);
        else simulation.begin();
        return [];
      },
      record: ({ journal }) => inMemory(() => journal.drain()),
    };
    return conduct(own, given);
  };
  return {
    time,
    follow,
    async branch(given = {}) {
      checkRunOptions(given, { set: 0, events: 0 });
      return follow(addEvents(plan.study, given, time!).plan, given);
    },
  };
}
