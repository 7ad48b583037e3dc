import type { Database } from './sqlite.js';

type Migration = (database: Database) => void;

/**
 * The first turns format 1 into format 2, and so on. A change to the format adds one here, raises FORMAT_VERSION, and
 * commits a run of the new format with `node scripts/fixture.js`.
 */
const MIGRATIONS: readonly Migration[] = [];

/** Brings a file up to the latest format, whole or not at all. */
export function migrate(database: Database, migrations = MIGRATIONS): void {
  const version = database.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) return;
  database.transaction(() => {
    for (const migration of migrations.slice(version - 1)) migration(database);
    database.pragma(`user_version = ${migrations.length + 1}`);
  })();
}
