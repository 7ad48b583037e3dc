import { realpathSync, rmSync, statSync } from 'node:fs';

import { InputError } from '../world/problems.js';
import { codeOf, openDatabase, type Database } from './sqlite.js';

/** Long enough to outlast a reader who is only looking whether the lock is held. */
const PATIENCE_MS = 200;

const lockFileOf = (file: string): string => `${realpathSync(file)}-lock`;
const inodeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;

/**
 * The sole right to write a run file. It is SQLite's exclusive lock on an empty file beside the run, so the operating
 * system releases it however the process ends.
 */
export class WriteLock {
  private readonly path: string;
  private readonly database: Database;

  constructor(readonly file: string) {
    const path = (this.path = lockFileOf(file));
    for (;;) {
      const database = openDatabase(path, { timeout: PATIENCE_MS });
      const inode = inodeOf(path);
      try {
        database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      } catch (error) {
        database.close();
        throw codeOf(error) === 'SQLITE_BUSY' ? beingWritten(file) : error;
      }
      // The holder before us removes the file as it leaves, and a lock on a removed file keeps nobody out.
      if (inode !== undefined && inode === inodeOf(path)) {
        this.database = database;
        return;
      }
      database.close();
    }
  }

  release(): void {
    if (!this.database.open) return;
    // Windows cannot remove a file that is open.
    if (process.platform === 'win32') this.database.close();
    rmSync(this.path, { force: true });
    this.database.close();
  }
}

export const beingWritten = (file: string): InputError =>
  new InputError(`${file} is being written by another run. Wait for that to end, or stop it.`);

/** Whether a living process holds the lock of a run file. */
export function isBeingWritten(file: string): boolean {
  let database: Database | undefined;
  try {
    database = openDatabase(lockFileOf(file), { readonly: true, timeout: 0 });
    database.pragma('user_version');
    return false;
  } catch (error) {
    return codeOf(error) === 'SQLITE_BUSY';
  } finally {
    database?.close();
  }
}
