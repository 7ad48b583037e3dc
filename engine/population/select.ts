import type { Expression } from '../expressions/expression.js';

/** The name of the group whose value is missing. */
const MISSING_GROUP = '(missing)';

/** The rows for which a condition is true, and neither false nor missing. */
export function selectRows(rows: Int32Array, where: (row: number) => number): Int32Array {
  const chosen = new Int32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (where(rows[at]) === 1) chosen[count++] = rows[at];
  return chosen.subarray(0, count);
}

/** Rows by the value of an expression: labels in their own order, even if empty; other values rising; missing last. */
export function splitRows(
  rows: Int32Array,
  valueOf: (row: number) => number | string | undefined,
  { type, labels }: Pick<Expression, 'type' | 'labels'>,
): [group: string, rows: Int32Array][] {
  const known: readonly (string | number)[] = type === 'flag' ? [0, 1] : (labels ?? []);
  const indices = new Map<string | number | undefined, number>(known.map((value, index) => [value, index]));
  const sizes = known.map(() => 0);
  const groups = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const given = valueOf(rows[at]);
    const value = given === given ? given : undefined;
    let index = indices.get(value);
    if (index === undefined) indices.set(value, (index = sizes.push(0) - 1));
    sizes[(groups[at] = index)]++;
  }
  const ordered = new Int32Array(rows.length);
  let total = 0;
  const ends = sizes.map((size) => (total += size) - size);
  for (let at = 0; at < rows.length; at++) ordered[ends[groups[at]]++] = rows[at];

  const values = [...indices.keys()];
  // Array sorting puts `undefined` last.
  if (known.length === 0) values.sort((a, b) => (a! < b! ? -1 : 1));
  return values.map((value) => {
    const index = indices.get(value)!;
    const name = value === undefined ? MISSING_GROUP : String(type === 'flag' ? value === 1 : value);
    return [name, ordered.subarray(ends[index] - sizes[index], ends[index])];
  });
}
