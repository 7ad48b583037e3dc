import { brotliCompressSync, constants } from 'node:zlib';

import { CallRecord, CALLS_SCHEMA } from '../record/calls.js';
import type { Ending } from '../record/format.js';
import type { WriteLock } from '../record/lock.js';
import { isSweepFile, SWEEP_APPLICATION_ID } from '../record/sweep-file.js';
import { codeOf, openDatabase, type Database } from '../record/sqlite.js';
import { InputError } from '../world/problems.js';
import { encoded, type CellResult } from './jobs.js';
import type { Layout } from './layout.js';

const FORMAT = 1;
/** A killed sweep loses the runs of no more than this time. Answers are committed at once. */
const COMMIT_MS = 200;

const SCHEMA = `
  PRAGMA application_id = ${SWEEP_APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};
  CREATE TABLE sweep (key TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE inputs (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE cells (
    id INTEGER PRIMARY KEY, status TEXT NOT NULL, reason TEXT NOT NULL,
    hash TEXT, ticks INTEGER, agents INTEGER, turns INTEGER, failures INTEGER, outcomes TEXT
  );
  CREATE TABLE traces (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
  ${CALLS_SCHEMA}`;

export const entryIn = <Value>(database: Database, key: 'layout' | 'ending'): Value =>
  JSON.parse(database.prepare('SELECT value FROM sweep WHERE key = ?').pluck().get(key) as string) as Value;

export function inputIn(database: Database, hash: string): Uint8Array {
  const bytes = database.prepare('SELECT bytes FROM inputs WHERE sha256 = ?').pluck().get(hash);
  if (!bytes) throw new InputError(`${database.name} is damaged: it lacks an input. Copy it again.`);
  return bytes as Uint8Array;
}

export function openSweepFile(file: string, readonly: boolean): Database {
  if (!isSweepFile(file)) throw new InputError(`${file} is not a file of results that \`populace sweep\` wrote.`);
  const database = openDatabase(file, { readonly });
  try {
    database.pragma('trusted_schema = OFF');
    const version = database.pragma('user_version', { simple: true }) as number;
    if (version > FORMAT)
      throw new InputError(`${file} has format ${version}, and this Populace reads up to ${FORMAT}. Upgrade Populace.`);
    if (database.prepare("SELECT 1 FROM sqlite_schema WHERE type IN ('trigger', 'view')").get())
      throw new InputError(`${file} has been given triggers or views. Remove them, or use the original.`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Writes a sweep's file, or with no lock a database in memory. */
export class SweepStore {
  readonly calls: CallRecord;
  private readonly statements;
  private timer: NodeJS.Timeout | undefined;
  /** Why a commit failed, such as a full disk. The next write throws it. */
  private fault: { error: unknown } | undefined;

  static create(lock: WriteLock | undefined, layout: Layout, inputs: ReadonlyMap<string, Uint8Array>): SweepStore {
    const database = openDatabase(lock?.file ?? ':memory:');
    database.exec(`BEGIN; ${SCHEMA}`);
    const insert = database.prepare('INSERT INTO inputs VALUES (?, ?)');
    for (const [hash, bytes] of inputs) insert.run(hash, bytes);
    return new SweepStore(database, layout, lock);
  }

  constructor(
    readonly database: Database,
    readonly layout: Layout,
    readonly lock?: WriteLock,
  ) {
    this.statements = {
      entry: database.prepare('INSERT OR REPLACE INTO sweep VALUES (?, ?)'),
      cell: database.prepare('INSERT OR IGNORE INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)'),
      trace: database.prepare('INSERT OR IGNORE INTO traces VALUES (?, ?)'),
    };
    this.statements.entry.run('layout', JSON.stringify(layout));
    this.statements.entry.run('ending', JSON.stringify({ status: 'running', reason: null } satisfies Ending));
    this.commit();
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    this.calls = new CallRecord(database, (write) => {
      this.writing(write);
      setImmediate(() => this.commitLater());
    });
  }

  stored(): Set<number> {
    return new Set(this.database.prepare('SELECT id FROM cells').pluck().all() as number[]);
  }

  /** A result that is stored already is passed over. */
  keep(result: CellResult): void {
    const { cell, trace } = this.statements;
    this.writing(() => {
      if (result.status === 'failed')
        return cell.run(result.id, result.status, result.reason, ...new Array<null>(6).fill(null));
      const { id, status, reason, hash, ticks, agents, turns, failures, outcomes } = result;
      trace.run(id, brotliCompressSync(encoded(result.trace), { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }));
      return cell.run(id, status, reason, hash, ticks, agents, turns, failures, JSON.stringify(outcomes));
    });
  }

  /** A database in memory stays open, for its reader. */
  close(ending: Ending): void {
    try {
      this.statements.entry.run('ending', JSON.stringify(ending));
      this.commit();
      // This fails while a reader has the file open, and the file is whole all the same.
      this.database.pragma('busy_timeout = 200');
      this.database.pragma('journal_mode = DELETE');
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY') throw error;
    } finally {
      if (this.lock) this.database.close();
      this.lock?.release();
    }
  }

  private writing(write: () => unknown): void {
    if (this.fault) throw this.fault.error;
    if (!this.database.inTransaction) this.database.exec('BEGIN');
    this.timer ??= setTimeout(() => this.commitLater(), COMMIT_MS);
    write();
  }

  private commitLater(): void {
    try {
      this.commit();
    } catch (error) {
      this.fault = { error };
    }
  }

  private commit(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.database.open && this.database.inTransaction) this.database.exec('COMMIT');
  }
}
