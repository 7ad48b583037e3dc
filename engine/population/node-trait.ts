import type { Trait } from '../networks/measures.js';

/** An expression's values for some rows. Unless they are `numeric`, each distinct one gets a code. NaN is missing. */
export function traitOf(rows: Int32Array, read: (row: number) => number | string | undefined, numeric: boolean): Trait {
  const codes = new Map<number | string, number>();
  const values = Float64Array.from(rows, (row) => {
    const value = read(row);
    if (value === undefined || value !== value) return NaN;
    return numeric ? (value as number) : (codes.get(value) ?? codes.set(value, codes.size).size - 1);
  });
  return { values, numeric };
}
