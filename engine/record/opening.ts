import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';

import { InputError, messageOf } from '../world/problems.js';
import { APPLICATION_ID, FORMAT_VERSION } from './format.js';
import { isBeingWritten } from './lock.js';
import { migrate } from './migrations.js';
import { codeOf, openDatabase, type Database } from './sqlite.js';
import { SWEEP_APPLICATION_ID } from './sweep-file.js';

const DAMAGED = 'is damaged or cut short. Copy it again from where it was written.';

/** A file that was being written, without the log that holds its latest ticks. */
export class IncompleteFile extends InputError {}

const statusIn = (database: Database): unknown =>
  JSON.parse(database.prepare("SELECT value FROM run WHERE key = 'status'").pluck().get() as string);

/** Opens a run file to read it, or says why it is none. A file that is refused is left as it was. */
export function openRunFile(file: string, { incomplete = false } = {}): Database {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    throw new InputError(
      `${file} is a folder, and this needs a run file. An audit's or a calibration's folder opens with \`populace view\` or \`report\`.`,
    );
  }
  if (!stats?.isFile()) {
    throw new InputError(
      `there is no run file ${file}. \`populace run\` writes them into runs/, unless it is killed before its first write.`,
    );
  }
  const log = `${realpathSync(file)}-wal`;
  const [hadLog, logBytes] = [existsSync(log), statSync(log, { throwIfNoEntry: false })?.size ?? 0];
  const refusal = (message: string) => new InputError(`${file} ${message}`);
  let database: Database | undefined;
  try {
    database = openDatabase(file, { readonly: true });
    const [id, version, pageBytes] = ['application_id', 'user_version', 'page_size'].map(
      (name) => database!.pragma(name, { simple: true }) as number,
    );
    if (id === SWEEP_APPLICATION_ID)
      throw refusal(`holds a sweep, and this needs one run. Make one with: populace sweep ${file} --cell 1`);
    if (id !== APPLICATION_ID) {
      if (stats.size === 1 || database.prepare('SELECT 1 FROM sqlite_schema').get())
        throw refusal('is not a run file. Give the .sqlite file that `populace run` wrote.');
      throw unwritten(file);
    }
    if (version > FORMAT_VERSION)
      throw refusal(`has format ${version}, and this Populace reads up to ${FORMAT_VERSION}. Upgrade Populace.`);
    if (version < 1 || (logBytes === 0 && stats.size % pageBytes !== 0)) throw refusal(DAMAGED);
    database.pragma('trusted_schema = OFF');
    if (logBytes === 0 && statusIn(database) === 'running' && !isBeingWritten(file)) {
      if (!incomplete) {
        throw new IncompleteFile(
          `${file} is incomplete: it was copied while it was being written, or after a kill, without the -wal file that holds its latest ticks and answers. Copy that too, or simulate the rest again with \`populace resume\`.`,
        );
      }
      if (database.pragma('quick_check(1)', { simple: true }) !== 'ok') throw refusal(DAMAGED);
    }
    migrate(database);
    return database;
  } catch (error) {
    database?.close();
    // Looking into a file that is in WAL mode makes an empty log beside it.
    if (!hadLog && statSync(log, { throwIfNoEntry: false })?.size === 0 && !isBeingWritten(file))
      for (const made of [log, log.replace(/wal$/, 'shm')]) rmSync(made, { force: true });
    const code = codeOf(error);
    if (code === 'SQLITE_NOTADB') throw refusal('is not a run file. Give the .sqlite file that `populace run` wrote.');
    if (code === 'SQLITE_READONLY_ROLLBACK') throw stats.size <= 16_384 ? unwritten(file) : interrupted(file);
    if (/^SQLITE_(CANTOPEN|READONLY)/.test(code))
      throw refusal(`cannot be opened: ${messageOf(error)}. Check its permissions, and those of its folder.`);
    throw asDamage(file, error);
  }
}

/** Says so if an error in reading a run file comes from damage to it: a broken page, table or piece of JSON. */
export const asDamage = (file: string, error: unknown): unknown =>
  error instanceof SyntaxError || /^SQLITE_(CORRUPT|ERROR)/.test(codeOf(error))
    ? new InputError(`${file} ${DAMAGED} (${messageOf(error)})`)
    : error;

const unwritten = (file: string): InputError =>
  new InputError(
    isBeingWritten(file)
      ? `${file} has no tick yet: its run is still starting. Try again in a moment.`
      : `${file} is empty or incomplete: its run was killed before its first write, or it was copied without its -wal file. Start the run again.`,
  );

const interrupted = (file: string): InputError =>
  new IncompleteFile(`${file} was killed in the moment of being opened or closed. \`populace resume\` mends it.`);

/** Closes a reader. A run that ended while it was open could not remove its log, so the last reader out does. */
export function closeRunFile(database: Database): void {
  if (!database.open) return;
  const { name } = database;
  try {
    const logged = database.pragma('journal_mode', { simple: true }) === 'wal' && statusIn(database) !== 'running';
    database.close();
    if (!logged || isBeingWritten(name)) return;
    database = openDatabase(name, { fileMustExist: true, timeout: 0 });
    database.pragma('journal_mode = DELETE');
  } catch (error) {
    // Another reader is still in, or the file is not ours to write.
    if (!codeOf(error).startsWith('SQLITE_')) throw error;
  } finally {
    database.close();
  }
}
