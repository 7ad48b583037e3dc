import { accessSync, constants, existsSync } from 'node:fs';

import { WriteLock } from '../record/lock.js';
import { asDamage, IncompleteFile } from '../record/opening.js';
import { RunReader } from '../record/reader.js';
import { codeOf, hasTriggers, openDatabase } from '../record/sqlite.js';
import { RunWriter } from '../record/writer.js';
import { compile } from '../scenario/compile.js';
import { counted, InputError, messageOf } from '../world/problems.js';
import { conduct } from './conduct.js';
import type { Course, Recorder } from './course.js';
import { headerOf } from './header.js';
import { modelsForResume } from './models.js';
import { checkRunOptions, endOf, type RunOptions, type RunResult } from './options.js';
import { Recording, type ModuleOptions } from './recording.js';
import { rejoin, studyToRejoin } from './rejoin.js';
import { isForkedTurn } from './seating.js';

export interface ResumeOptions extends RunOptions, ModuleOptions {}

/**
 * Goes on with a run in its own file, to its planned end or to `ticks`. The outcome is that of an unbroken run. If it
 * is refused, with an InputError, the file is left as it was.
 */
export async function resume(file: string, options: ResumeOptions = {}): Promise<RunResult> {
  const began = performance.now();
  checkRunOptions(options, { modules: 0 });
  // Whatever is no run file is refused before a lock is put beside it.
  const notes = inspect(file);
  const lock = lockOf(file);
  const readers: RunReader[] = [];
  try {
    const reader = new RunReader(file, { incomplete: true });
    readers.push(reader);
    const parent = parentOf(reader);
    if (parent) readers.push(parent);
    return await conduct({ ...courseOf(reader, parent, lock, notes, options), began }, options);
  } catch (error) {
    throw asDamage(file, error);
  } finally {
    lock.release();
    for (const reader of readers) reader.close();
  }
}

function inspect(file: string): string[] {
  try {
    new RunReader(file).close();
    return [];
  } catch (error) {
    if (!(error instanceof IncompleteFile)) throw error;
    if (!existsSync(`${file}-journal`))
      return [
        `${file} is incomplete without its -wal file, so the ticks and answers that were in that are made again.`,
      ];
    // A connection that may write takes back what a kill left half done.
    openDatabase(file).exec('PRAGMA user_version').close();
    return [];
  }
}

function lockOf(file: string): WriteLock {
  try {
    accessSync(file, constants.W_OK);
    return new WriteLock(file);
  } catch (error) {
    if (!/^(SQLITE_CANTOPEN|SQLITE_READONLY|EACCES|EROFS|EPERM)/.test(codeOf(error))) throw error;
    throw new InputError(
      `${file} cannot be written: ${messageOf(error)}. Resume a copy that you may write, or fork it.`,
    );
  }
}

function courseOf(
  reader: RunReader,
  parent: RunReader | undefined,
  lock: WriteLock,
  notes: string[],
  options: ResumeOptions,
): Omit<Course, 'began'> {
  const { file, header, lastTick, ending } = reader;
  const { seed, level } = header;
  const { ticks } = options;
  const end = endOf(header, options);
  if (ticks !== undefined && ticks < lastTick) {
    throw new InputError(
      `${file} has ${counted(lastTick)} ticks already, and --ticks is the new total. Give ${counted(lastTick)} or more.`,
    );
  }
  if (hasTriggers(reader.database))
    throw new InputError(`${file} holds SQL triggers, which Populace never writes and will not run. Fork it instead.`);
  const recording = new Recording(reader);
  const plan = compile(studyToRejoin(recording, 'resumed', options));
  // Under event time the last tick was cut short at the old end, so a longer run takes it again.
  const cutShort = ticks !== undefined && lastTick > 0 && reader.tick(lastTick).time >= (header.end.time ?? Infinity);
  const after = cutShort ? lastTick - 1 : lastTick;
  const models = modelsForResume(plan, options, reader);
  let writer: RunWriter | undefined;
  let finished = false;
  return {
    ...{ plan, data: recording.data, seed, end, level, models, injected: header.injected },
    recall(key, question) {
      const own = reader.answer(key);
      if (own !== undefined || !parent || (options.attendant && isForkedTurn(question, header.parent!))) return own;
      const inherited = parent.answer(key);
      if (inherited !== undefined) writer?.adopt(key, parent);
      return inherited;
    },
    async arrive(simulation) {
      await rejoin(recording, 'resumed', simulation, after);
      finished = ending.status === 'done' && simulation.ended !== undefined;
      if (!finished) return notes;
      const advice =
        simulation.progress().halted === undefined ? ' To extend it, give the new total with --ticks.' : '';
      return [`${file} is done already, because ${simulation.ended}.${advice}`];
    },
    record(simulation) {
      if (finished) return untouched(file, after);
      const { versions, stores } = headerOf(plan, simulation.world, level, end);
      return (writer = new RunWriter(
        lock,
        { ...header, versions, stores, end, models: models.castings },
        { type: 'resume', after },
        simulation,
        options,
      ));
    },
  };
}

const untouched = (file: string, last: number): Recorder => ({
  file,
  tick() {},
  close: () => last,
});

/** A fork's parent, for its answers, if it is still where it was. */
function parentOf({ header: { parent } }: RunReader): RunReader | undefined {
  let reader: RunReader | undefined;
  try {
    reader = parent && new RunReader(parent.file);
    if (reader?.tick(parent!.tick).hash === parent?.hash) return reader;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  reader?.close();
  return undefined;
}
