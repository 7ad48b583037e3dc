import { openRun, type Run } from '../analysis/run.js';
import { openSweep, Sweep } from '../experiments/reader.js';
import type { RunRecord } from '../analysis/record.js';
import { isSweepFile } from '../record/sweep-file.js';

/** A run or a sweep: its file, or the open thing. */
export type Results = string | Run | Sweep;

/** Reads either kind of results, and closes what it opened. */
export async function reading<Result>(
  given: Results,
  ofRun: (record: RunRecord, run: Run) => Promise<Result>,
  ofSweep: (sweep: Sweep) => Promise<Result>,
): Promise<Result> {
  const open = typeof given !== 'string' ? given : isSweepFile(given) ? openSweep(given) : openRun(given);
  try {
    return await (open instanceof Sweep ? ofSweep(open) : open.reading((record) => ofRun(record, open)));
  } finally {
    if (open !== given) open.close();
  }
}
