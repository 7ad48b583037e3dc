import type { Random } from '../world/random.js';

const positive = (value: number): boolean => value > 0 && value < Infinity;

/** Below this many events or trials, counting them one by one is quicker than splitting. */
const FEW = 16;

/** With a scale of 1, by Marsaglia and Tsang's method. */
function standardGamma(random: Random, shape: number): number {
  const base = shape - 1 / 3;
  for (;;) {
    const x = random.normal();
    const root = 1 + x / Math.sqrt(9 * base);
    const cube = root * root * root;
    if (cube > 0 && -random.exponential(1) < (x * x) / 2 + base * (1 - cube + Math.log(cube))) return base * cube;
  }
}

/** As a logarithm, since a small shape gives values too near 0 to hold. */
const logGamma = (random: Random, shape: number): number =>
  shape >= 1
    ? Math.log(standardGamma(random, shape))
    : Math.log(standardGamma(random, shape + 1)) - random.exponential(1) / shape;

export const gamma = (random: Random, shape: number, scale: number): number =>
  positive(shape) && positive(scale) ? scale * Math.exp(logGamma(random, shape)) : NaN;

export const beta = (random: Random, a: number, b: number): number =>
  positive(a) && positive(b) ? 1 / (1 + Math.exp(logGamma(random, b) - logGamma(random, a))) : NaN;

export const pareto = (random: Random, least: number, shape: number): number =>
  positive(least) && positive(shape) ? least * Math.exp(random.exponential(1) / shape) : NaN;

/** The middle trial's uniform draw follows a beta distribution, and settles half of the trials at once. */
export function binomial(random: Random, trials: number, chance: number): number {
  if (!(Number.isSafeInteger(trials) && trials >= 0 && chance >= 0 && chance <= 1)) return NaN;
  if (trials > FEW) {
    const half = Math.ceil(trials / 2);
    const middle = beta(random, half, trials + 1 - half);
    return middle >= chance
      ? binomial(random, half - 1, chance / middle)
      : half + binomial(random, trials - half, (chance - middle) / (1 - middle));
  }
  let successes = 0;
  for (let trial = 0; trial < trials; trial++) successes += +random.chance(chance);
  return successes;
}

/** The arrivals within a time of `mean`. The wait for many of them at once follows a gamma distribution. */
export function poisson(random: Random, mean: number): number {
  if (!(mean >= 0 && mean <= Number.MAX_SAFE_INTEGER)) return NaN;
  if (mean > FEW) {
    const many = Math.floor(0.875 * mean);
    const wait = standardGamma(random, many);
    return wait < mean ? many + poisson(random, mean - wait) : binomial(random, many - 1, mean / wait);
  }
  let arrivals = 0;
  for (let time = random.exponential(1); time < mean; time += random.exponential(1)) arrivals++;
  return arrivals;
}

export function truncatedNormal(random: Random, mean: number, deviation: number, least: number, most: number): number {
  const [low, high] = [(least - mean) / deviation, (most - mean) / deviation];
  if (!(deviation > 0 && low <= high && Number.isFinite(low * low + high * high))) return NaN;
  const score = high < 0 ? -normalBetween(random, -high, -low) : normalBetween(random, low, high);
  return Math.min(Math.max(mean + deviation * score, least), most);
}

/** By rejection, from whichever proposal suits the interval, so that a far tail is as quick as the middle. */
function normalBetween(random: Random, low: number, high: number): number {
  const peak = Math.max(low, 0);
  const rate = Math.max(low, 1);
  for (;;) {
    if ((high - low) * rate < 2) {
      const x = random.uniform(low, high);
      if (random.exponential(2) >= (x - peak) * (x + peak)) return x;
    } else if (low > 0) {
      const x = low + random.exponential(1 / rate);
      if (x <= high && random.exponential(2) >= (x - rate) * (x - rate)) return x;
    } else {
      const x = random.normal();
      if (x >= low && x <= high) return x;
    }
  }
}
