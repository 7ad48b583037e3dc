import type Sqlite from 'better-sqlite3';

import { openDatabase } from '../record/sqlite.js';
import { InputError, messageOf, suggest } from '../world/problems.js';
import { collect, type Rows } from './formats.js';
import { NoteIndex } from './note-index.js';
import { deliver, formatOf, type Output } from './output.js';
import type { RunRecord } from './record.js';
import { declaredNames } from './state-tables.js';
import type { Cell } from './state.js';
import { tableOf, type TableName } from './tables.js';
import { batched, type TidyTable } from './tidy.js';

const STORED = ['metrics', 'calls', 'ticks', 'notes', 'run'];
const UNPACKED: readonly string[] = [
  'agents',
  'history',
  'events',
  'mix',
  'fidelity',
  'ties',
  'waves',
] satisfies TableName[];
const SQL_TYPES = { integer: 'INTEGER', flag: 'INTEGER', number: 'REAL', text: 'TEXT', date: 'TEXT' };

/**
 * Runs one read-only statement. The tables that the file holds in column chunks are unpacked into temporary tables
 * when the statement turns out to name them.
 */
export function query(record: RunRecord, sql: string, output?: Output): Promise<Rows | void> {
  // SQL reads a dot as the end of a database's name, so `platform.posts` is `platform_posts` here.
  const declared = new Map(
    declaredNames(record.reader.header).map((name) => [name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '_'), name]),
  );
  const tables: Tables = {
    stored: STORED,
    unpacked: [...UNPACKED, ...declared.keys()],
    tableOf: (name) => tableOf(record, (declared.get(name) ?? name) as TableName),
    files: record.reader.files,
    setUp: (database) => /\bnotes\b/i.test(sql) && unpackNotes(record, database),
  };
  return queryTables(openDatabase(record.reader.file, { readonly: true }), tables, sql, output);
}

/** The tables that a database holds, and those that are put into it on demand. */
interface Tables {
  stored: readonly string[];
  unpacked: readonly string[];
  tableOf(name: string): TidyTable;
  /** What the output must not replace. */
  files: readonly string[];
  setUp?(database: Sqlite.Database): unknown;
}

/** Gives the rows, or writes them to `output`. Closes the database when it is done. */
export async function queryTables(
  database: Sqlite.Database,
  tables: Tables,
  sql: string,
  output?: Output,
): Promise<Rows | void> {
  try {
    if (output && formatOf(output) === 'parquet')
      throw new InputError("a query's columns have no fixed types, so it is written as CSV or JSON Lines.");
    database.pragma('trusted_schema = OFF');
    tables.setUp?.(database);
    const statement = await prepare(tables, database, sql);
    if (!statement.readonly || !statement.reader)
      throw new InputError('a query can only read. Start it with SELECT or WITH.');
    const columns = distinctNames(statement).map((name) => ({ name, type: 'text' as const }));
    const shown = (cell: unknown) =>
      cell instanceof Uint8Array ? Buffer.from(cell).toString('base64') : (cell as Cell);
    const table: TidyTable = {
      columns,
      *batches() {
        try {
          yield* batched(statement.raw().iterate() as Iterable<unknown[]>, (row) => row.map(shown));
        } catch (error) {
          throw new InputError(`the query failed: ${messageOf(error)}.`);
        }
      },
    };
    return await (output ? deliver(table, output, tables) : collect(table));
  } finally {
    database.close();
  }
}

/** A join can give two columns one name, and a row as an object would keep only the last. */
function distinctNames(statement: Sqlite.Statement): string[] {
  const names = new Set<string>();
  for (const { name } of statement.columns()) {
    let free = name;
    for (let n = 2; names.has(free); n++) free = `${name}_${n}`;
    names.add(free);
  }
  return [...names];
}

async function prepare(tables: Tables, database: Sqlite.Database, sql: string): Promise<Sqlite.Statement> {
  const known = [...tables.unpacked, ...tables.stored];
  for (const unpacked = new Set<string>(); ;) {
    try {
      return database.prepare(sql);
    } catch (error) {
      const message = messageOf(error);
      const name = /^no such table: (.*)/.exec(message)?.[1].toLowerCase();
      if (name === undefined)
        throw new InputError(`the query failed: ${message}.${columnAdvice(database, known, message)}`);
      if (!tables.unpacked.includes(name) || unpacked.has(name))
        throw new InputError(`there is no table "${name}". ${suggest(name, known)}`);
      unpacked.add(name);
      await unpack(database, name, tables.tableOf(name), sql);
    }
  }
}

function columnAdvice(database: Sqlite.Database, tables: string[], message: string): string {
  const name = /^no such column: "?(?:\w+\.)?([^"]*)/.exec(message)?.[1];
  if (name === undefined) return '';
  const names = database.prepare('SELECT name FROM pragma_table_info(?)').pluck();
  return ` ${suggest(
    name,
    tables.flatMap((table) => names.all(table) as string[]),
  )}`;
}

/** Puts a view in front of the table of notes, which adds those that are packed. */
function unpackNotes({ reader }: RunRecord, database: Sqlite.Database): void {
  database.exec(`
    CREATE TEMP TABLE packed_notes AS SELECT * FROM main.notes LIMIT 0;
    CREATE TEMP VIEW notes AS SELECT * FROM main.notes UNION ALL SELECT * FROM packed_notes ORDER BY id; BEGIN`);
  const insert = database.prepare('INSERT INTO packed_notes VALUES (@id, @tick, @type, @agent, @cause, @detail)');
  const index = new NoteIndex(reader);
  for (const place of index.places)
    for (const cursor = index.open(place); cursor.next();) insert.run({ ...cursor.note(), tick: place.tick });
  database.exec('COMMIT');
}

/** False only where it is sure: a statement reads a column by its name, by `*`, by a natural join or by `IN table`. */
const mayRead = (sql: string, column: string): boolean =>
  /\W/.test(column) ||
  new RegExp(`\\*|natural|\\bin\\b(?!\\s*\\()|${column}`, 'i').test(sql.replace(/count\s*\(\s*\*\s*\)/gi, ''));

/** About so many cells go into one INSERT, since starting a statement costs as much as a dozen of them. */
const CELLS_AT_ONCE = 500;

/** The table gets all its columns, but only those that the statement may read are filled. */
async function unpack(database: Sqlite.Database, name: string, table: TidyTable, sql: string): Promise<void> {
  const columns = table.columns.map((column, at) => ({
    ...column,
    at,
    quoted: `"${column.name.replaceAll('"', '""')}"`,
  }));
  const declared = columns.map(({ quoted, type }) => `${quoted} ${SQL_TYPES[type]}`);
  database.exec(`CREATE TEMP TABLE ${name} (${declared.join(', ')}); BEGIN`);
  const read = columns.filter((column) => mayRead(sql, column.name));
  const filled = read.length > 0 ? read : columns.slice(0, 1);
  const inserting = (rows: number) =>
    database.prepare(
      `INSERT INTO temp.${name} (${filled.map(({ quoted }) => quoted).join()})
       VALUES ${Array(rows)
         .fill(`(${filled.map(() => '?').join()})`)
         .join()}`,
    );
  const together = Math.ceil(CELLS_AT_ONCE / filled.length);
  const insert = inserting(together);
  let cells: Cell[] = [];
  for await (const rows of table.batches()) {
    for (const row of rows) {
      for (const { at } of filled) cells.push(typeof row[at] === 'boolean' ? +row[at] : row[at]);
      if (cells.length < together * filled.length) continue;
      insert.run(...cells);
      cells = [];
    }
  }
  if (cells.length > 0) inserting(cells.length / filled.length).run(...cells);
  database.exec('COMMIT');
}
