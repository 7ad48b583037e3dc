import { distance } from 'fastest-levenshtein';

/** One thing that is wrong with a user's input: where it is, what it is, and what to do. */
export interface Problem {
  /** Such as `rumour.yaml:14:19` or `people.csv, row 212, column "income"`. */
  where?: string;
  message: string;
}

/** Bad input, with every problem that was found. The command line exits with status 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: string | Problem | readonly Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : [problems].flat();
    super(list.map(({ where, message }) => (where ? `${where}  ${message}` : message)).join('\n'));
    this.problems = list;
  }
}

/** A sentence that names the known word nearest to `word`, or lists the known words if none is near. */
export function suggest(word: string, known: Iterable<string>): string {
  const words = [...new Set(known)];
  if (words.length === 0) return 'There are none to choose from.';
  const gaps = words.map((other) => distance(word.toLowerCase(), other.toLowerCase()));
  const least = gaps.reduce((a, b) => Math.min(a, b));
  const nearest = words[gaps.indexOf(least)];
  if (least <= Math.max(2, word.length / 3) && least < word.length) return `Did you mean "${nearest}"?`;
  const shown = [nearest, ...words.filter((other) => other !== nearest)].slice(0, 12);
  return `Choose from: ${shown.join(', ')}${words.length > shown.length ? ', …' : '.'}`;
}

/** A whole number with thousands separators, the same in every locale. */
export const counted = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

/** The message of anything thrown. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A metric's value, to four digits unless it is whole. */
export const figure = (value: number | null = null): string =>
  value === null ? 'missing' : Number.isInteger(value) ? counted(value) : `${+value.toPrecision(4)}`;
