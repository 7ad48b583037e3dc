import { RunError, Stopped } from '../master/failure.js';
import { asDamage } from '../record/opening.js';
import { RunReader } from '../record/reader.js';
import { compile } from '../scenario/compile.js';
import { InputError, messageOf } from '../world/problems.js';
import { conduct } from './conduct.js';
import type { Course } from './course.js';
import { CrossCheck, type Difference } from './cross-check.js';
import { engineVersion } from './header.js';
import { checkRunOptions, type RunOptions } from './options.js';
import { Recording, Unavailable, type ModuleOptions } from './recording.js';

export interface VerifyOptions
  extends ModuleOptions, Pick<RunOptions, 'workers' | 'smallestPooledBatch' | 'signal' | 'onTick'> {}

/** `ticks` and `hash` are those of the file's last tick. */
export type Verdict = { run: string; ticks: number; hash: string } & (
  { verdict: 'identical' } | ({ verdict: 'different' } & Difference) | { verdict: 'cannot check'; reason: string }
);

/**
 * Simulates a run again from its file alone, and compares every tick's state, metrics and events with what the file
 * holds. No model is called. A file that is no run file throws an InputError.
 */
export async function verify(file: string, options: VerifyOptions = {}): Promise<Verdict> {
  checkRunOptions(options, { modules: 0 });
  const reader = new RunReader(file);
  try {
    const { lastTick: ticks, header } = reader;
    const subject = { run: file, ticks, hash: reader.tick(ticks).hash };
    const needed = header.versions.populace;
    const cannot = (reason: string): Verdict => ({ verdict: 'cannot check', ...subject, reason });
    const otherVersion = (fault: string) =>
      cannot(`it needs Populace ${needed}, and this is ${engineVersion()}, under which ${fault}`);
    try {
      const difference = await firstDifference(reader, ticks, options);
      if (!difference) return { verdict: 'identical', ...subject };
      if (needed === engineVersion()) return { verdict: 'different', ...subject, ...difference };
      return otherVersion(`it differs at tick ${difference.tick}, in ${difference.field}.`);
    } catch (error) {
      if (error instanceof Unavailable) return cannot(error.message);
      if (error instanceof InputError && needed !== engineVersion())
        return otherVersion(`it is refused: ${error.message}`);
      throw error;
    }
  } catch (error) {
    throw asDamage(file, error);
  } finally {
    reader.close();
  }
}

async function firstDifference(
  reader: RunReader,
  last: number,
  options: VerifyOptions,
): Promise<Difference | undefined> {
  const { file, header, ending } = reader;
  const { seed, end, level } = header;
  const crossCheck = new CrossCheck(reader);
  let difference = crossCheck.inputs();
  if (difference) return difference;
  const recording = new Recording(reader);
  let reached = -1;
  const course: Course = {
    ...{ plan: compile(recording.study(options.modules)), data: recording.data, seed, end, level },
    began: performance.now(),
    models: { castings: header.models },
    recall(key) {
      const answer = reader.answer(key);
      if (answer !== undefined) return answer;
      difference ??= {
        tick: reached + 1,
        field: 'calls',
        detail: 'the simulation asks a question that the file has no answer to',
      };
      throw new Stopped();
    },
    arrive: (simulation) => simulation.begin(),
    record: (simulation) => ({
      file,
      tick() {
        reached = simulation.world.clock.tick;
        difference = crossCheck.tick(simulation);
        const early = reached < last && simulation.ended !== undefined;
        // A run that is being extended has been done before, so the status is only as good as the ticks read with it.
        const late =
          reached === last && simulation.ended === undefined && ending.status === 'done' && last === reader.lastTick;
        if (early || late) {
          const detail = early
            ? `the file goes on, but the run ends because ${simulation.ended}`
            : 'the file ends, but the run goes on';
          difference ??= { tick: reached, field: 'length', detail };
        }
        // A run that was stopped may not have finished the waves of its last tick.
        const hasWaves =
          simulation.plan.surveys.length > 0 && (ending.status === 'done' || crossCheck.hasWaves(reached));
        if (difference || (reached === last && !hasWaves)) throw new Stopped();
      },
      waves(answers) {
        difference = crossCheck.waves(reached, answers);
        if (difference || reached === last) throw new Stopped();
      },
      close: () => last,
    }),
  };
  try {
    const { reason } = await conduct(course, options);
    if (!difference && reached < last) throw new Error(`The check of ${file} was stopped, because ${reason}.`);
    return difference;
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return difference ?? { tick: reached + 1, field: 'hash', detail: `the simulation fails (${messageOf(error)})` };
  }
}
