import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';

import type { Question } from '../authoring/mind.js';
import type { StateHash } from '../world/hash.js';
import type { World } from '../world/world.js';
import { freeBytes, readableSize, USUAL_MAX_BYTES } from './destination.js';
import { encodeChunk, type EventChunk, type Note } from './events.js';
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA, type Ending, type Header } from './format.js';
import { FrameWriter } from './frames.js';
import { KeyframeTimer, type Progress } from './keyframes.js';
import { Packer } from './packing.js';
import { nameOf, type Reading } from './readings.js';
import { codeOf, openDatabase, type Database } from './sqlite.js';

/** What the writer reads of a simulation, after each tick. */
export interface Recorded {
  readonly world: World;
  readonly stateHash: StateHash;
  readonly journal: { routine: boolean; drain(): { chunk?: EventChunk; notes: Note[] } };
  readonly readings: readonly Reading[];
  readonly hash: string;
  readonly people: number;
  readonly ended: string | undefined;
  progress(): Progress;
}

export interface Budget {
  /** Past this size, the file keeps only metrics and keyframes. By default, 1 GB. */
  maxBytes?: number;
  /** The run stops when the disk has less room than this. By default, 50 MB. */
  minFreeBytes?: number;
}

/** Quick ticks share a transaction, which is committed this often. */
const COMMIT_MS = 25;
/** About what a row of `ticks` or of `measurements` takes. */
const ROW_BYTES = 20;

/** The disk has too little room to go on. */
export class DiskFull extends Error {}

/** Writes a run file. A tick is in the file whole, or not at all. */
export class RunWriter {
  /** The first tick that was left out because of the size cap. */
  thinnedFrom: number | undefined;
  private readonly database: Database;
  private readonly statements;
  private readonly frames: FrameWriter;
  private readonly timer = new KeyframeTimer();
  private readonly packers = [new Packer(), new Packer()];
  private readonly series = new Map<string, number>();
  private full: boolean;
  /** The last tick that was written, and the last that was committed. */
  private latest: number | undefined;
  private kept: number | undefined;
  private written = 0;
  private largest = 0;
  private committedAt = -Infinity;
  private flush: NodeJS.Immediate | undefined;
  private fault: unknown;

  constructor(
    readonly file: string,
    header: Header,
    inputs: ReadonlyMap<string, Uint8Array>,
    private readonly source: Recorded,
    private readonly budget: Budget,
  ) {
    const database = (this.database = openDatabase(file));
    database.exec(`
      PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA wal_autocheckpoint = 2048; BEGIN;
      PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION}; ${SCHEMA}`);
    const insert = (table: string, columns: number) =>
      database.prepare(`INSERT OR REPLACE INTO ${table} VALUES (${'?,'.repeat(columns - 1)}?)`);
    this.statements = {
      ...{
        run: insert('run', 2),
        input: insert('inputs', 3),
        tick: insert('ticks', 8),
        chunk: insert('event_chunks', 5),
      },
      ...{
        note: insert('notes', 6),
        series: insert('series', 5),
        measurement: insert('measurements', 3),
        call: insert('calls', 7),
      },
    };
    this.frames = new FrameWriter(database, source.world, source.stateHash);
    this.full = header.level === 'full';
    this.writing(() => {
      this.setEntries({ ...header, status: 'running', reason: null });
      for (const [name, bytes] of inputs) {
        this.statements.input.run(name, createHash('sha256').update(bytes).digest('hex'), new Packer().pack([bytes]));
      }
    });
  }

  /** Records the tick that has just ended. `ticksLeft` is a guess, by which keyframes are spaced past the size cap. */
  tick(ticksLeft: number): void {
    const { source, statements, timer } = this;
    const { clock, stores } = source.world;
    const { maxBytes = USUAL_MAX_BYTES } = this.budget;
    this.writing(() => {
      const started = performance.now();
      const keyframe = clock.tick === 0 || source.ended !== undefined || timer.isDue(clock.tick);
      const saved = this.full || keyframe ? this.frames.save(keyframe) : undefined;
      // Past the cap, the remaining keyframes together may add a quarter to it.
      const spacing = this.written > maxBytes ? Math.max(ticksLeft * ((4 * (saved ?? 0)) / maxBytes), 1) : 1;
      if (keyframe) timer.taken(clock.tick, this.full || clock.tick === 0 ? 0 : performance.now() - started, spacing);
      const progress = source.progress();
      const extents =
        saved === undefined ? null : JSON.stringify(stores.map(({ length, counter }) => [length, counter]));
      statements.tick.run(
        clock.tick,
        clock.time,
        source.hash,
        source.people,
        progress.turns,
        progress.events,
        extents,
        keyframe ? JSON.stringify(progress) : null,
      );
      const bytes = (saved ?? 0) + this.writeEvents() + this.writeReadings();
      this.written += bytes;
      this.latest = clock.tick;
      if (clock.tick > 0) this.largest = Math.max(this.largest, bytes);
    });
    if (this.full && this.written > maxBytes && source.ended === undefined) {
      this.full = source.journal.routine = false;
      this.thinnedFrom = clock.tick + 1;
    }
    if (performance.now() - this.committedAt < COMMIT_MS) return;
    this.commit();
    const free = freeBytes(this.file);
    // The log holds a second copy of the latest ticks until it is folded in.
    if (source.ended === undefined && free < (this.budget.minFreeBytes ?? 50e6) + 3 * this.largest) {
      throw new DiskFull(`the disk is nearly full, with ${readableSize(free)} left`);
    }
  }

  /** Keeps an answer. All that arrive in one turn of the event loop are committed together. */
  keep({ key, tick, mind, agent, group, content }: Question, answer: string): void {
    this.writing(() =>
      this.statements.call.run(key, tick, mind, agent ?? null, group ?? null, JSON.stringify(content), answer),
    );
    this.flush ??= setImmediate(() => {
      try {
        this.commit();
      } catch (error) {
        this.fault = error;
      }
    });
  }

  /** Ends the file, and returns the last tick in it. A file that did not get its first tick is removed. */
  close(ending: Ending): number | undefined {
    const { database } = this;
    clearImmediate(this.flush);
    try {
      if (database.inTransaction) this.commit();
      if (this.kept !== undefined) finish(database, ending);
    } catch (error) {
      // On a full disk the committed ticks stay in the log, where readers find them.
      if (!(error instanceof DiskFull || isFull(error))) throw error;
    } finally {
      database.close();
    }
    if (this.kept === undefined) for (const ending of ['', '-wal', '-shm']) rmSync(this.file + ending, { force: true });
    return this.kept;
  }

  private writeEvents(): number {
    const { tick } = this.source.world.clock;
    const { chunk, notes } = this.source.journal.drain();
    for (const { id, type, agent, cause, detail } of notes)
      this.statements.note.run(id, Math.max(0, tick - 1), type, agent, cause, detail);
    if (!chunk) return notes.length * ROW_BYTES;
    const { heads, values, extra } = encodeChunk(chunk);
    const [packedHeads, packedValues] = [heads, values].map((bytes, index) => this.packers[index].pack([bytes]));
    this.statements.chunk.run(tick, chunk.first, packedHeads, packedValues, extra);
    return packedHeads.length + packedValues.length + (extra?.length ?? 0);
  }

  private writeReadings(): number {
    const { readings, world } = this.source;
    for (const reading of readings) {
      const { metric, by, group, part, value } = reading;
      const name = nameOf(reading);
      if (!this.series.has(name)) {
        this.statements.series.run(this.series.size, metric, by, group, part);
        this.series.set(name, this.series.size);
      }
      this.statements.measurement.run(world.clock.tick, this.series.get(name), Number.isNaN(value) ? null : value);
    }
    return (readings.length + 3) * ROW_BYTES;
  }

  private setEntries(entries: object): void {
    for (const [key, value] of Object.entries(entries)) this.statements.run.run(key, JSON.stringify(value));
  }

  private commit(): void {
    clearImmediate(this.flush);
    this.flush = undefined;
    this.writing(() => this.database.exec('COMMIT'));
    this.kept = this.latest;
    this.committedAt = performance.now();
  }

  private writing(write: () => void): void {
    const { database } = this;
    try {
      if (this.fault) throw this.fault as Error;
      if (!database.inTransaction) database.exec('BEGIN');
      write();
    } catch (error) {
      if (database.inTransaction) database.exec('ROLLBACK');
      throw isFull(error) ? new DiskFull('the disk is full', { cause: error }) : error;
    }
  }
}

const isFull = (error: unknown): boolean => /^SQLITE_(FULL|IOERR_(WRITE|SHMSIZE))/.test(codeOf(error));

/** Records how the run ended, and folds the log in, so that the run is one file. */
function finish(database: Database, { status, reason }: Ending): void {
  const set = database.prepare('INSERT OR REPLACE INTO run VALUES (?, ?)');
  database.transaction(() =>
    Object.entries({ status, reason }).forEach(([key, value]) => set.run(key, JSON.stringify(value))),
  )();
  database.pragma('wal_checkpoint(TRUNCATE)');
  try {
    database.pragma('busy_timeout = 0');
    database.pragma('journal_mode = DELETE');
  } catch (error) {
    // A reader has the file open. The log is empty by now, so the file is whole all the same.
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
  }
}

/** Ends the file of a run whose thread is gone, and returns the last tick in it. */
export function abandon(file: string, ending: Ending): number {
  const database = openDatabase(file);
  try {
    finish(database, ending);
    return database.prepare('SELECT max(tick) FROM ticks').pluck().get() as number;
  } finally {
    database.close();
  }
}
