import type { Database } from './sqlite.js';

/** One agent's answer to one item. */
export interface Answer {
  /** The agent. */
  id: number;
  item: string;
  /** Null where there is none. `missing` then says why. */
  answer: string | null;
  /** The score of a scale or a number, reversed if the item is. */
  value: number | null;
  /** `rule`, or `model` and the model's name. */
  answered_by: string;
  missing: string | null;
  /** The agent's group under each entry of `by`. */
  groups: Readonly<Record<string, string>>;
}

export interface WaveAnswer extends Answer {
  survey: string;
  wave: string;
  tick: number;
}

export const WAVES_SCHEMA = `
  CREATE TABLE wave_answers (
    tick INTEGER NOT NULL, place INTEGER NOT NULL,  -- the order within the tick
    survey TEXT NOT NULL, wave TEXT NOT NULL, id INTEGER NOT NULL, item TEXT NOT NULL, answer TEXT, value REAL,
    answered_by TEXT NOT NULL, missing TEXT, groups TEXT NOT NULL, PRIMARY KEY (tick, place)
  ) WITHOUT ROWID;`;

const COLUMNS = 'survey, wave, tick, id, item, answer, value, answered_by, missing, groups';

/** Writes all the answers of one tick, in place of any that it has. */
export function keepWaves(database: Database, answers: readonly WaveAnswer[]): void {
  const insert = database.prepare(
    `INSERT OR REPLACE INTO wave_answers (place, ${COLUMNS}) VALUES (${'?,'.repeat(10)}?)`,
  );
  answers.forEach(({ survey, wave, tick, id, item, answer, value, answered_by, missing, groups }, place) =>
    insert.run(place, survey, wave, tick, id, item, answer, value, answered_by, missing, JSON.stringify(groups)),
  );
}

/** The answers of one tick, or of all. */
export function* wavesIn(database: Database, tick?: number): Generator<WaveAnswer> {
  const select = database.prepare(
    `SELECT ${COLUMNS} FROM wave_answers WHERE tick BETWEEN ? AND ? ORDER BY tick, place`,
  );
  for (const row of select.iterate(tick ?? 0, tick ?? Number.MAX_SAFE_INTEGER) as Iterable<Stored>)
    yield { ...row, groups: JSON.parse(row.groups) as Answer['groups'] };
}

type Stored = Omit<WaveAnswer, 'groups'> & { groups: string };

/** The entries of `by` of all the surveys that have been answered. */
export const groupsIn = (database: Database): string[] =>
  database
    .prepare('SELECT DISTINCT key FROM (SELECT groups FROM wave_answers GROUP BY survey), json_each(groups)')
    .pluck()
    .all() as string[];
