import { existsSync, realpathSync } from 'node:fs';
import { format, parse, resolve } from 'node:path';

import { checkDestination, claimDestination, type Destination } from '../record/destination.js';
import { findMoment, type Moment } from '../record/moment.js';
import { asDamage } from '../record/opening.js';
import { RunReader } from '../record/reader.js';
import { RunWriter } from '../record/writer.js';
import { addEvents, type Changes } from '../scenario/added-events.js';
import { counted, InputError } from '../world/problems.js';
import { conduct } from './conduct.js';
import type { Course } from './course.js';
import { headerOf } from './header.js';
import { inheritInjections } from './inherited-injections.js';
import { modelsForFork } from './models.js';
import { checkRunOptions, endOf, type RunOptions, type RunResult } from './options.js';
import { Recording, type ModuleOptions } from './recording.js';
import { rejoin, studyToRejoin } from './rejoin.js';
import { isForkedTurn } from './seating.js';

export interface ForkOptions extends RunOptions, ModuleOptions, Changes, Destination {
  /** Where the fork leaves its parent. */
  at: Moment;
  /** The names of injected events to leave out. */
  without?: string | readonly string[];
}

/**
 * Makes a new run that is its parent up to `at`, and then has the given changes. Its history is that of a fresh run of
 * the scenario with those changes added to its `events`. The parent is only read.
 */
export async function fork(file: string, options: ForkOptions): Promise<RunResult> {
  const began = performance.now();
  checkRunOptions(options, { at: 0, without: 0, set: 0, events: 0, modules: 0, out: 0, overwrite: 0 });
  if (options.at === undefined) throw new InputError('say where to fork, with `at`: a tick, or a time on the clock.');
  const reader = new RunReader(file);
  try {
    return await conduct({ ...courseOf(reader, options), began }, options);
  } catch (error) {
    throw asDamage(file, error);
  } finally {
    reader.close();
  }
}

/** The parent's inputs and the fork's own. A file that was edited between two forks is kept both ways, as `name (2).yaml`. */
function inputsOf(parent: RunReader, own: ReadonlyMap<string, Uint8Array>): Map<string, Uint8Array> {
  const inputs = new Map(parent.files.slice(1).map((file) => [file, parent.input(file)] as [string, Uint8Array]));
  for (const [file, bytes] of own) {
    const { dir, name, ext } = parse(file);
    let place = file;
    for (let copy = 2; Buffer.compare(inputs.get(place) ?? bytes, bytes) !== 0; copy++)
      place = format({ dir, name: `${name} (${copy})`, ext });
    inputs.set(place, bytes);
  }
  return inputs;
}

function courseOf(reader: RunReader, options: ForkOptions): Omit<Course, 'began'> {
  const { file, header: old } = reader;
  const { seed, level } = old;
  const { ticks, out } = options;
  const end = endOf(old, options);
  const { tick, time } = findMoment(reader, options.at);
  if (ticks !== undefined && ticks < tick) {
    throw new InputError(`--ticks counts from the start of the world, so give ${counted(tick)} or more for this fork.`);
  }
  if (out !== undefined && existsSync(out) && realpathSync(out) === realpathSync(file))
    throw new InputError(`${out} is the run that is being forked, and would be lost. Choose another name.`);
  const recording = new Recording(reader);
  // Only ticks before the fork's time are shared: an event shapes the jump of the clock to it, and the starting state.
  const after = reader.tick(tick).time < time ? tick : tick - 1;
  const { study, injected, without, notes } = inheritInjections(
    reader,
    studyToRejoin(recording, 'forked', options),
    after,
    options.without,
  );
  const { plan, events, files } = addEvents(study, options, time);
  if (events.length > 0 && tick > 0 && tick === (ticks ?? (reader.ending.status === 'done' && reader.lastTick))) {
    throw new InputError(
      `the fork would end at tick ${counted(tick)}, before its changes could happen. Fork earlier, or give a greater total with --ticks.`,
    );
  }
  const inputs = inputsOf(reader, files);
  checkDestination(options, inputs.keys());
  const parent = {
    file: resolve(file),
    tick,
    hash: reader.tick(tick).hash,
    events,
    ...(without.length > 0 && { without }),
  };
  const models = modelsForFork(plan, options, old.models, tick);
  let writer: RunWriter | undefined;
  return {
    ...{ plan, data: recording.data, seed, end, level, models, injected },
    recall(key, question) {
      if (options.attendant && isForkedTurn(question, parent)) return undefined;
      const answer = reader.answer(key);
      if (answer !== undefined) writer?.adopt(key, reader);
      return answer;
    },
    async arrive(simulation) {
      if (after >= 0) await rejoin(recording, 'forked', simulation, after);
      else simulation.begin();
      return notes;
    },
    record(simulation) {
      const header = {
        ...headerOf(plan, simulation.world, level, end),
        parent,
        models: models.castings,
        ...(injected.length > 0 && { injected }),
      };
      const lock = claimDestination(options, `${parse(file).name}-fork-${tick}`);
      return (writer = new RunWriter(
        lock,
        header,
        { type: 'fork', inputs, parent: reader, after },
        simulation,
        options,
      ));
    },
  };
}
