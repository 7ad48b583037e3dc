import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

import type { ChatReply, ChatRequest, EmbeddingRequest, ModelRequest } from '../authoring/model.js';
import { CallRecord, CALLS_SCHEMA, ledgerIn, type Spend } from '../record/calls.js';
import { WriteLock } from '../record/lock.js';
import { codeOf, hasTriggers, openDatabase, type Database } from '../record/sqlite.js';
import { InputError, messageOf } from '../world/problems.js';
import { Gateway, type GatewayOptions } from './gateway.js';
import { Lineup } from './lineup.js';
import { Once } from './once.js';
import type { ModelOptions } from './options.js';
import { answerKey, type Need } from './roles.js';

export interface CallsOptions extends ModelOptions, GatewayOptions {
  /** What will be asked. If no model can meet one of these, an InputError comes before the file is made. */
  needs?: readonly Need[];
}

/** Who asks. Two askers with the same prompt get their own samples. */
export interface Asker {
  asker?: string | number;
  /** These only label the row in the table `calls`. */
  mind?: string;
  tick?: number;
  agent?: number;
}

/** "Pplk", in the file's header. */
const APPLICATION_ID = 0x50706c6b;

function lockOf(file: string): WriteLock {
  try {
    mkdirSync(dirname(file), { recursive: true });
    // Closing a file would drop the locks that SQLite has on it in this process.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) appendFileSync(file, '');
  } catch (error) {
    throw new InputError(
      `the file of calls ${file} cannot be written: ${messageOf(error)}. Name another, with --calls.`,
    );
  }
  return new WriteLock(file);
}

function open(file: string): Database {
  const database = openDatabase(file);
  try {
    const isNew = database.pragma('page_count', { simple: true }) === 0;
    const isOurs = database.pragma('application_id', { simple: true }) === APPLICATION_ID;
    if (isNew || (isOurs && !hasTriggers(database))) {
      if (isNew) database.exec(`BEGIN; PRAGMA application_id = ${APPLICATION_ID}; ${CALLS_SCHEMA} COMMIT`);
      return database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF');
    }
  } catch (error) {
    if (codeOf(error) !== 'SQLITE_NOTADB') throw error;
  }
  database.close();
  throw new InputError(`${file} exists, and is not a file of model calls. Choose another name.`);
}

/** Budgeted, recorded calls for work outside a run. Opened again on the same file, it repeats none. */
export class Calls {
  private readonly once: Once;
  private readonly gateway: Gateway;
  private readonly database: Database;
  private readonly lock: WriteLock | undefined;

  constructor(file: string | undefined, options: CallsOptions) {
    const lineup = new Lineup(options);
    for (const need of options.needs ?? []) lineup.modelFor(need);
    this.lock = file === undefined ? undefined : lockOf(file);
    try {
      this.database = open(file ?? '');
    } catch (error) {
      this.lock?.release();
      throw error;
    }
    const record = new CallRecord(this.database, (write) => write());
    this.once = new Once(record);
    this.gateway = new Gateway(lineup, ledgerIn(this.database), (ledger) => record.save(ledger), options);
  }

  /** All that has been spent on this file, in earlier sittings too. */
  get spend(): Spend {
    return this.gateway.budget.spent;
  }

  /** What the user should know about how the servers were asked. */
  get notes(): string[] {
    return [...this.gateway.notes];
  }

  /** The name of the model that a request would go to. */
  modelFor(need: Need): string {
    return this.gateway.lineup.labelFor(need);
  }

  /** Any number may wait at once. Throws a ModelHalt when the budget is spent or the server fails. */
  ask(request: ChatRequest, asker?: Asker): Promise<ChatReply>;
  ask(request: EmbeddingRequest, asker?: Asker): Promise<number[]>;
  async ask(request: ModelRequest, { asker = '', mind = '', tick = 0, agent }: Asker = {}): Promise<unknown> {
    const key = answerKey(JSON.stringify([asker, request]), request, this.modelFor(request));
    return this.once.answer({ key, mind, tick, agent, content: request }, () => this.gateway.call(request));
  }

  /** Sends no more, and waits for the calls in flight, so that they are kept. */
  async close(): Promise<void> {
    this.gateway.close();
    await this.once.settle();
    this.database.close();
    this.lock?.release();
  }
}

/** With no file, calls are budgeted all the same, and forgotten when it is closed. */
export const openCalls = (file: string | undefined, options: CallsOptions = {}): Calls => new Calls(file, options);
