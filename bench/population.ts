import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { importPersonas } from 'populace';

import { median } from './samples.js';

const [RESPONDENTS, QUESTIONS, PEOPLE, ROUNDS] = [2_500, 20, 1_000_000, 5];

function milliseconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** The floor: picks rows at random, and copies them into a typed array for each column. */
function copyRows(survey: readonly Float64Array[]): Float64Array[] {
  const picks = new Int32Array(PEOPLE);
  for (let person = 0; person < PEOPLE; person++) picks[person] = Math.random() * RESPONDENTS;
  return survey.map((answers) => {
    const column = new Float64Array(PEOPLE);
    for (let person = 0; person < PEOPLE; person++) column[person] = answers[picks[person]];
    return column;
  });
}

/**
 * Draws a million people from a survey, reading the file too. `ratio` is the time over the floor's, and `tenfold` the
 * time over that for a tenth as many people.
 */
export async function populationTrial(): Promise<{ ratio: number; tenfold: number }> {
  const survey = Array.from({ length: QUESTIONS }, () =>
    Float64Array.from({ length: RESPONDENTS }, () => Math.ceil(7 * Math.random())),
  );
  const lines = Array.from({ length: RESPONDENTS }, (_, row) => survey.map((answers) => answers[row]).join());
  const folder = await mkdtemp(join(tmpdir(), 'populace-bench-'));
  try {
    const file = join(folder, 'survey.csv');
    await writeFile(file, [survey.map((_, question) => `q${question}`).join(), ...lines].join('\n'));
    const rounds = Array.from({ length: ROUNDS }, (_, seed) => {
      const floor = milliseconds(() => copyRows(survey));
      const [tenth, whole] = [PEOPLE / 10, PEOPLE].map((count) =>
        milliseconds(() => importPersonas(file, { count, seed })),
      );
      return { ratio: whole / floor, tenfold: whole / tenth };
    });
    return { ratio: median(rounds.map(({ ratio }) => ratio)), tenfold: median(rounds.map(({ tenfold }) => tenfold)) };
  } finally {
    await rm(folder, { recursive: true });
  }
}
