import { createRequire } from 'node:module';

import type Sqlite from 'better-sqlite3';

import { messageOf } from '../world/problems.js';

export type Database = Sqlite.Database;

/** better-sqlite3 13 crashes the process on Node 20, and 12 cannot be relied on from Node 24 on. */
const PACKAGE = Number(process.versions.node.split('.')[0]) >= 22 ? 'better-sqlite3' : 'better-sqlite3-12';

export function openDatabase(file: string | Buffer, options?: Sqlite.Options): Database {
  try {
    const Driver = createRequire(import.meta.url)(PACKAGE) as typeof Sqlite;
    return new Driver(file, options);
  } catch (error) {
    if (codeOf(error).startsWith('SQLITE_')) throw error;
    const advice =
      'Run `npm install` again with this version of Node. On Node 20 that may need Python and a C++ compiler.';
    throw new Error(
      `The package ${PACKAGE}, which writes run files, did not load: ${messageOf(error).split('\n')[0]}\n${advice}`,
      { cause: error },
    );
  }
}

/** The code of an error from SQLite or from the file system, such as SQLITE_FULL or ENOENT. */
export const codeOf = (error: unknown): string => String((error as { code?: string } | undefined)?.code);
