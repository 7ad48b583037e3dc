import { createRequire } from 'node:module';

import { opened } from './runs.js';

const Database = createRequire(import.meta.url)(
  parseInt(process.versions.node) >= 22 ? 'better-sqlite3' : 'better-sqlite3-12',
);

/** Works on a run file as any SQLite client could. */
export function inFile(file, work) {
  const database = new Database(file);
  try {
    return typeof work === 'string' ? void database.exec(work) : work(database);
  } finally {
    database.close();
  }
}

/** All that a reader can learn of a run's history. */
export async function historyOf(file, tables = ['metrics', 'events', 'history', 'ties']) {
  const run = opened(file);
  const history = { hash: run.hash };
  for (const name of tables) history[name] = await run.table(name);
  run.close();
  return history;
}
