import { openRun, type Run } from '../analysis/run.js';
import type { RunRecord } from '../analysis/record.js';
import { findMoment, type Moment } from '../record/moment.js';
import { asDamage } from '../record/opening.js';

/** Reads a run that is open already, or opens a file for as long as it is read. */
export async function reading<Result>(
  given: Run | string,
  read: (record: RunRecord) => Promise<Result>,
): Promise<Result> {
  const run = typeof given === 'string' ? openRun(given) : given;
  try {
    return await run.reading(read);
  } catch (error) {
    throw asDamage(run.file, error);
  } finally {
    if (run !== given) run.close();
  }
}

export const tickOf = ({ reader }: RunRecord, at?: Moment): number =>
  at === undefined ? reader.lastTick : findMoment(reader, at).tick;
