import { tidy } from '../files/text.js';

/** A name without the differences of case and spacing that do not make it another person's. */
export const nameKey = (name: string): string => tidy(name).replace(/\s+/g, ' ').toLowerCase();

/** Finds the row with a name. A name that several rows have finds none. */
export function rowFinder(names: unknown[]): (name: string) => number | undefined {
  const rows = new Map<string, number | undefined>();
  names.forEach((name, row) => {
    if (typeof name === 'string') rows.set(nameKey(name), rows.has(nameKey(name)) ? undefined : row);
  });
  return (name) => rows.get(nameKey(name));
}
