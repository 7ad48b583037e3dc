import { sequence } from '../../world/random.js';

/** Points in the unit cube, one in each of `count` equal slices of every axis. */
export function latinHypercube(count: number, axes: number, seed: string): number[][] {
  const random = sequence(seed, 'latin hypercube');
  const columns = Array.from({ length: axes }, () =>
    Array.from({ length: count }, (_, slice) => [random(), (slice + random()) / count])
      .sort(([a], [b]) => a - b)
      .map(([, value]) => value),
  );
  return Array.from({ length: count }, (_, point) => columns.map((column) => column[point]));
}

/** For each axis after the first: a polynomial's inner coefficients, then Joe and Kuo's (2008) direction numbers. */
// prettier-ignore
const DIRECTIONS = [
  [0, 1], [1, 1, 3], [1, 1, 3, 1], [2, 1, 1, 1], [1, 1, 1, 3, 3], [4, 1, 3, 5, 13], [2, 1, 1, 5, 5, 17],
  [4, 1, 1, 5, 5, 5], [7, 1, 1, 7, 11, 19], [11, 1, 1, 5, 1, 1], [13, 1, 1, 1, 3, 11], [14, 1, 3, 5, 5, 31],
  [1, 1, 3, 3, 9, 7, 49], [13, 1, 1, 1, 15, 21, 21], [16, 1, 3, 1, 13, 27, 49], [19, 1, 1, 1, 15, 7, 5],
  [22, 1, 3, 1, 15, 13, 25], [25, 1, 1, 5, 5, 19, 61], [1, 1, 3, 7, 11, 23, 15, 103], [4, 1, 3, 7, 13, 13, 15, 69],
  [7, 1, 1, 3, 13, 7, 35, 63], [8, 1, 3, 5, 9, 1, 25, 53], [14, 1, 3, 1, 13, 9, 35, 107],
];
const BITS = 30;

/** Saltelli's design takes two axes of the sequence for each factor. */
export const MOST_SOBOL_FACTORS = (DIRECTIONS.length + 1) / 2;

function directionsOf(axis: number): number[] {
  if (axis === 0) return Array.from({ length: BITS }, (_, bit) => 1 << (BITS - 1 - bit));
  const [coefficients, ...first] = DIRECTIONS[axis - 1];
  const degree = first.length;
  const directions = first.map((number, bit) => number << (BITS - 1 - bit));
  for (let bit = degree; bit < BITS; bit++) {
    let next = directions[bit - degree] ^ (directions[bit - degree] >> degree);
    for (let back = 1; back < degree; back++)
      if ((coefficients >> (degree - 1 - back)) & 1) next ^= directions[bit - back];
    directions.push(next);
  }
  return directions;
}

/** The first points of Sobol's sequence. With a seed, each axis gets a random digital shift. */
export function sobolSequence(count: number, axes: number, seed?: string): number[][] {
  const random = seed === undefined ? () => 0 : sequence(seed, 'sobol');
  const directions = Array.from({ length: axes }, (_, axis) => directionsOf(axis));
  let bits = directions.map(() => Math.floor(random() * 2 ** BITS));
  return Array.from({ length: count }, (_, index) => {
    if (index > 0) bits = bits.map((value, axis) => value ^ directions[axis][31 - Math.clz32(index & -index)]);
    return bits.map((value) => value / 2 ** BITS);
  });
}

/** Blocks of `factors + 2` points: A, B, and then A with each factor in turn taken from B. */
export const saltelliDesign = (blocks: number, factors: number, seed: string): number[][] =>
  sobolSequence(blocks, 2 * factors, seed).flatMap((point) => {
    const [a, b] = [point.slice(0, factors), point.slice(factors)];
    return [a, b, ...b.map((value, factor) => a.with(factor, value))];
  });
