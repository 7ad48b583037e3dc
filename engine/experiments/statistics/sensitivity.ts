import { sequence } from '../../world/random.js';
import { ascending, isConstant, mean, quantile, variance } from './moments.js';

/** A share of an outcome's variance, with a 95% bootstrap interval. */
export interface Share {
  estimate: number;
  low: number;
  high: number;
}

export interface SobolIndex {
  /** What the factor explains by itself. */
  first: Share;
  /** The same with all its interactions. */
  total: Share;
}

const RESAMPLES = 1_000;

/** Saltelli's (2010) estimator of the first-order index, and Jansen's of the total, for each factor in turn. */
function indicesOf(blocks: readonly (readonly number[])[]): number[][] {
  const plain = blocks.map(([a]) => a).concat(blocks.map(([, b]) => b));
  const [centre, spread] = [mean(plain), variance(plain) || Infinity];
  return blocks[0].slice(2).map((_, factor) => {
    let [first, total] = [0, 0];
    for (const block of blocks) {
      const change = block[2 + factor] - block[0];
      first += (block[1] - centre) * change;
      total += (change * change) / 2;
    }
    return [first / blocks.length / spread, total / blocks.length / spread];
  });
}

/** From the outcome at each block of `saltelliDesign`. There are none if the outcome does not vary. */
export function sobolIndices(blocks: readonly (readonly number[])[]): SobolIndex[] {
  if (blocks.length < 2 || isConstant(blocks.flatMap(([a, b]) => [a, b]))) return [];
  const random = sequence('1', 'bootstrap');
  const resampled = Array.from({ length: RESAMPLES }, () =>
    indicesOf(blocks.map(() => blocks[Math.floor(random() * blocks.length)])),
  );
  return indicesOf(blocks).map((estimates, factor) => {
    const [first, total] = estimates.map((estimate, order) => {
      const sorted = ascending(resampled.map((indices) => indices[factor][order]));
      return { estimate, low: quantile(sorted, 0.025), high: quantile(sorted, 0.975) };
    });
    return { first, total };
  });
}
