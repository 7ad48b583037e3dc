import { Focus } from '../world/random.js';
import { shuffle } from '../world/shuffle.js';
import type { World } from '../world/world.js';

/** The rows in a keyed random order. */
export const shuffled = (world: World, stream: string, rows: Int32Array): Int32Array =>
  shuffle(rows, world.keys.values, 2, world.random(stream, 'life', new Focus()));

/** For each row, an index drawn by its weight. A guide table starts each search within a step or two of its end. */
export function drawIndices(world: World, stream: string, rows: Int32Array, weights: ArrayLike<number>): Int32Array {
  let total = 0;
  const ends = Float64Array.from(weights, (weight) => (total += weight));
  const last = ends.length - 1;
  const slots = 1 << (32 - Math.clz32(Math.min(rows.length, 2 * ends.length)));
  const guide = new Int32Array(slots);
  for (let slot = 0, index = 0; slot < slots; slot++) {
    while (index < last && ends[index] <= (slot / slots) * total) index++;
    guide[slot] = index;
  }
  const focus = new Focus();
  const random = world.random(stream, 'life', focus);
  const indices = new Int32Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    focus.enter(rows[at]);
    const draw = random.next();
    let index = guide[(draw * slots) | 0];
    while (index < last && ends[index] <= draw * total) index++;
    indices[at] = index;
  }
  return indices;
}

/**
 * Indices in rising order, at even steps through the weights from a random start. Every run of indices then gets its
 * share of the rows to within one, and exactly where that share is a whole number.
 */
export function spreadIndices(world: World, stream: string, rows: Int32Array, weights: ArrayLike<number>): Int32Array {
  let total = 0;
  const ends = Float64Array.from(weights, (weight) => (total += weight));
  const focus = new Focus();
  focus.enter(rows[0] ?? -1);
  // Kept off 0 and 1, where rounding could move a row across an edge.
  const start = world.random(`${stream} start`, 'life', focus).uniform(1e-6, 1 - 1e-6);
  let index = 0;
  return rows.map((_, at) => {
    while (index < ends.length - 1 && ends[index] <= ((at + start) / rows.length) * total) index++;
    return index;
  });
}
