import type { Column } from '../world/column.js';
import { Focus } from '../world/random.js';
import type { World } from '../world/world.js';

/**
 * Deals a field's values out again, in the order of a normal score that mixes shared factors by these loadings. This
 * is a Gaussian copula that keeps the drawn values, and so any distribution or quota, exactly (after Iman and Conover).
 */
export function correlate(world: World, column: Column, rows: Int32Array, loadings: readonly number[]): void {
  const focus = new Focus();
  const random = world.random('correlated traits', 'life', focus);
  const scores = Float64Array.from(rows, (row) => {
    focus.enter(row);
    return loadings.reduce((score, loading) => score + loading * random.normal(), 0);
  });
  const values = Float64Array.from(rows, (row) => column.values[row]).sort();
  const order = Int32Array.from(rows.keys()).sort((a, b) => scores[a] - scores[b]);
  order.forEach((at, rank) => column.write(rows[at], values[rank]));
}
