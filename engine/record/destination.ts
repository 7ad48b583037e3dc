import { closeSync, existsSync, mkdirSync, openSync, realpathSync, rmSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { InputError, messageOf } from '../world/problems.js';
import { beingWritten, isBeingWritten, WriteLock } from './lock.js';
import { codeOf } from './sqlite.js';

export const USUAL_MAX_BYTES = 1e9;

/** Less than an empty run file and its log need. */
const LEAST_FREE_BYTES = 1e6;

export interface Destination {
  /** The run file. By default it is `runs/SCENARIO-SEED.sqlite`, with a number added if that is taken. */
  out?: string;
  /** Whether `out` may replace a file. */
  overwrite?: boolean;
}

/** Refuses a destination that is taken, before any work is done. */
export function checkDestination({ out, overwrite }: Destination, inputs: Iterable<string>): void {
  if (out !== undefined && /\.(csv|tsv|jsonl?|parquet|xlsx|ya?ml)$/i.test(out)) {
    throw new InputError(
      `a run is written as SQLite, so end its name in .sqlite. \`populace export\` then writes tables such as ${out}.`,
    );
  }
  if (out === undefined || !existsSync(out)) return;
  if (!statSync(out).isFile())
    throw new InputError(`${out} is not a file. Give a file's name, such as ${join(out, 'run.sqlite')}.`);
  if ([...inputs].some((file) => existsSync(file) && realpathSync(file) === realpathSync(out))) {
    throw new InputError(`${out} is an input of this scenario, and would be lost. Choose another name.`);
  }
  if (isBeingWritten(out)) throw beingWritten(out);
  if (!overwrite) throw new InputError(`${out} exists already. Choose another name, or replace it with --force.`);
}

/** Creates the empty file and locks it, so that two runs started at once cannot take the same name. */
export function claimDestination({ out, overwrite }: Destination, stem: string): WriteLock {
  const safe = stem.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(0, 100);
  for (let attempt = 1; ; attempt++) {
    const file = out ?? join('runs', `${safe}${attempt === 1 ? '' : `.${attempt}`}.sqlite`);
    let lock: WriteLock | undefined;
    try {
      mkdirSync(dirname(file), { recursive: true });
      if (out !== undefined && overwrite && existsSync(file)) {
        lock = new WriteLock(file);
        rmSync(file);
      }
      if (freeBytes(dirname(file)) < LEAST_FREE_BYTES) throw new Error('the disk is full');
      closeSync(openSync(file, 'wx'));
      // The log of a file that was there before would be played into the new one.
      for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true });
      // The file that was replaced may have been a link, whose lock lies elsewhere.
      lock?.release();
      return new WriteLock(file);
    } catch (error) {
      lock?.release();
      if (error instanceof InputError) throw error;
      if (out !== undefined || codeOf(error) !== 'EEXIST' || !existsSync(file)) {
        throw new InputError(
          `the run file ${file} cannot be written: ${messageOf(error)}. Choose another place with --out.`,
        );
      }
    }
  }
}

export function freeBytes(file: string): number {
  const { bavail, bsize } = statfsSync(file);
  return bavail * bsize;
}

/** A size as people read it. */
export function readableSize(bytes: number): string {
  const unit = bytes >= 1e9 ? 2 : bytes >= 1e6 ? 1 : 0;
  return `${+(bytes / [1e3, 1e6, 1e9][unit]).toPrecision(2)} ${['kB', 'MB', 'GB'][unit]}`;
}
