import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import Papa from 'papaparse';
import { loadScenario } from 'populace';

const ROWS = 200_000;
const REPEATS = 3;

/** Scatters the rows' values, so that none come sorted. */
const scattered = (row: number, salt: number): number => Math.imul(row + salt, 0x9e3779b1) >>> 0;

const respondent = (row: number) => ({
  id: row,
  age: 18 + (scattered(row, 1) % 70),
  income: (scattered(row, 2) % 9_000_000) / 100,
  region: ['north', 'south', 'east', 'west'][scattered(row, 3) % 4],
  view: 1 + (scattered(row, 4) % 7),
  voted: scattered(row, 5) % 3 > 0,
});

const profile = (row: number) => ({
  handle: `u${scattered(row, 1).toString(36)}`,
  street: `Lane ${scattered(row, 2).toString(36)}`,
  remark: `Moved here for work, and stayed for ${scattered(row, 3).toString(36)}.`,
});

const csv = {
  ending: 'csv',
  write: (rows: object[]) => Papa.unparse(rows),
  parse: (text: string): unknown => Papa.parse(text),
};
const json = {
  ending: 'json',
  write: (rows: object[]) => JSON.stringify(rows),
  parse: (text: string): unknown => JSON.parse(text),
};
const jsonLines = {
  ending: 'jsonl',
  write: (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n'),
  parse: (text: string) => text.split('\n').map((line): unknown => JSON.parse(line)),
};

const trials = [
  { name: 'CSV survey', format: csv, person: respondent },
  { name: 'CSV of distinct text', format: csv, person: profile },
  { name: 'JSON survey', format: json, person: respondent },
  { name: 'JSON Lines survey', format: jsonLines, person: respondent },
];

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The time to load a scenario from a table, over the time that the format's parser takes to read the same file. */
export async function tableTrial(): Promise<{ name: string; ratio: number }[]> {
  const folder = mkdtempSync(join(tmpdir(), 'populace-tables-'));
  try {
    const results = [];
    for (const { name, format, person } of trials) {
      const from = join(folder, `people.${format.ending}`);
      await writeFile(from, format.write(Array.from({ length: ROWS }, (_, row) => person(row))));
      let [ours, parser] = [Infinity, Infinity];
      for (let repeat = 0; repeat < REPEATS; repeat++) {
        parser = Math.min(
          parser,
          timed(() => format.parse(readFileSync(from, 'utf8'))),
        );
        ours = Math.min(
          ours,
          timed(() => loadScenario({ clock: { run: 1 }, schedule: 'simultaneous', population: { from } })),
        );
      }
      results.push({ name, ratio: ours / parser });
    }
    return results;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
