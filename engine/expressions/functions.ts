import type { Random } from '../world/random.js';
import { beta, binomial, gamma, pareto, poisson, truncatedNormal } from './distributions.js';

/** Inside expressions NaN is a missing value, and true and false are 1 and 0. */
export const finite = (value: number): number => (value - value === 0 ? value : NaN);

/** By squaring, or by exp and log: the last bit of `Math.pow` differs between versions of Node. */
function power(base: number, exponent: number): number {
  if (!Number.isInteger(exponent) || base !== base) return finite(Math.exp(exponent * Math.log(base)));
  let result = 1;
  for (let left = Math.abs(exponent); left > 0; left = Math.floor(left / 2), base *= base) if (left % 2) result *= base;
  return finite(exponent < 0 ? 1 / result : result);
}

interface Signature<Run> {
  least: number;
  most: number;
  run: Run;
  flag?: boolean;
}

const fixed = (run: (...given: number[]) => number) => ({ least: run.length, most: run.length, run });

export const PURE: Readonly<Record<string, Signature<(...given: number[]) => number>>> = {
  abs: fixed(Math.abs),
  floor: fixed(Math.floor),
  ceil: fixed(Math.ceil),
  round: fixed(Math.round),
  sqrt: fixed(Math.sqrt),
  exp: fixed((x) => finite(Math.exp(x))),
  log: fixed((x) => finite(Math.log(x))),
  pow: fixed(power),
  logistic: fixed((x) => 1 / (1 + Math.exp(-x))),
  clamp: fixed((x, min, max) => Math.min(Math.max(x, min), max)),
  min: { least: 2, most: 16, run: Math.min },
  max: { least: 2, most: 16, run: Math.max },
  minutes: fixed((x) => x * 60),
  hours: fixed((x) => x * 3_600),
  days: fixed((x) => x * 86_400),
};

type Draw = (random: Random, ...given: number[]) => number;

const drawn = (run: Draw) => ({ least: run.length - 1, most: run.length - 1, run });

export const DRAWS: Readonly<Record<string, Signature<Draw>>> = {
  random: drawn((random) => random.next()),
  uniform: drawn((random, min, max) => random.uniform(min, max)),
  integer: drawn((random, min, max) => random.integer(Math.ceil(min), Math.floor(max))),
  normal: drawn((random, mean, deviation) => random.normal(mean, deviation)),
  lognormal: drawn((random, median, sigma) => median * Math.exp(random.normal(0, sigma))),
  exponential: drawn((random, mean) => random.exponential(mean)),
  truncatedNormal: drawn(truncatedNormal),
  beta: drawn(beta),
  gamma: drawn(gamma),
  pareto: drawn(pareto),
  poisson: drawn(poisson),
  binomial: drawn(binomial),
  chance: { ...drawn((random, chance) => (chance === chance ? +random.chance(chance) : NaN)), flag: true },
};
