import jstat from 'jstat';

import { findHumps, type Humps } from './humps.js';
import { isConstant, mean, moment, variance } from './moments.js';

/** A reason to trust an interval less than its level says, or why there is none. */
export type Caveat =
  'no-runs' | 'one-seed' | 'constant' | 'identical' | 'skewed' | 'few-seeds' | 'unseen-hump' | 'failed' | 'missing';

export const CAVEATS: Readonly<Record<Caveat, string>> = {
  'no-runs': 'No run has this value.',
  'one-seed': 'One seed gives no interval, since it shows nothing of how runs vary.',
  constant:
    'Every seed gave the same value, so the interval has no width. It leaves out what happens in fewer than about 3 of that many seeds.',
  identical:
    'The two arms had the same history in every seed. That leaves out what happens in fewer than about 3 of that many seeds.',
  skewed: 'The runs are skewed, so with this few seeds the interval misses more often than it should. Add seeds.',
  'few-seeds':
    'Too few seeds: the result hangs on a rare kind of run, of which fewer than 5 were seen. The interval allows for that. Add seeds.',
  'unseen-hump':
    'No run fell on the other side of `takeoff`, so the interval leaves such runs out and may be too narrow.',
  failed:
    'Failed runs are left out. If failing goes with the outcome, the estimate is biased and the interval may miss.',
  missing: 'Runs in which the metric has no value are left out, so this holds only for runs in which it has one.',
};

/** An estimate with its 95% interval. The unit of every interval is a seed, never an agent. */
export interface Interval {
  /** Null with no runs. */
  estimate: number | null;
  /** Null with fewer than two seeds. */
  low: number | null;
  high: number | null;
  /** The seeds that it rests on. */
  seeds: number;
  /**
   * `t` is Student's interval. `padded-t` is the same after adding made-up runs in both humps, as Agresti and Coull do
   * for a share. `clopper-pearson` is the exact interval of a chance, and `bonett-price` that of a paired difference.
   */
  method: 't' | 'padded-t' | 'clopper-pearson' | 'bonett-price' | 'none';
  caveats: Caveat[];
}

const UPPER = 0.975;
const Z = 1.959963984540054;
/** With fewer runs of the rarer kind, their share is little more than a guess. */
const FEWEST_RARE = 5;

const quantiles = new Map<number, number>();
/** How many standard errors a 95% interval reaches to each side. */
export function student(freedom: number): number {
  if (!quantiles.has(freedom)) quantiles.set(freedom, jstat.studentt.inv(UPPER, freedom));
  return quantiles.get(freedom)!;
}

function tooFew(values: readonly number[]): Interval {
  const caveat = values.length === 0 ? 'no-runs' : 'one-seed';
  return {
    estimate: values[0] ?? null,
    low: null,
    high: null,
    seeds: values.length,
    method: 'none',
    caveats: [caveat],
  };
}

/** Cochran's rule asks for 25 runs times the squared skewness. A skewness within its own noise is passed over. */
function isSkewed(values: readonly number[]): boolean {
  const count = values.length;
  const squared = (count * moment(values, 3) ** 2) / moment(values, 2) ** 3;
  const noise = (6 * (count - 2)) / ((count + 1) * (count + 3));
  return count > 3 && count < 25 * squared && squared > Z * Z * noise;
}

/** The mean of the values. The interval also counts the padding, which stands for runs that may not have come up. */
function studentInterval(values: readonly number[], padding: readonly number[] = [], rare = Infinity): Interval {
  if (values.length < 2) return tooFew(values);
  const all = [...values, ...padding];
  const [estimate, centre, constant] = [mean(values), mean(all), isConstant(all)];
  const margin = constant ? 0 : student(all.length - 1) * Math.sqrt(variance(all) / all.length);
  const caveats: Caveat[] = [];
  if (constant) caveats.push('constant');
  else if (rare < FEWEST_RARE) caveats.push('few-seeds');
  else if (padding.length === 0 && isSkewed(values)) caveats.push('skewed');
  return {
    ...{ estimate, low: Math.min(estimate, centre - margin), high: Math.max(estimate, centre + margin) },
    ...{ seeds: values.length, method: padding.length > 0 ? 'padded-t' : 't', caveats },
  };
}

/** The mean of one value from each seed. `humps` are those that the runs are known to have, if they show none. */
export function meanInterval(values: readonly number[], humps = findHumps(values)): Interval {
  if (!humps) return studentInterval(values);
  const { low, high } = humps;
  const upper = values.filter((value) => value >= (low + high) / 2).length;
  const interval = studentInterval(values, [low, low, high, high], Math.min(upper, values.length - upper));
  if (interval.low === null) return interval;
  // A mix of two kinds of run cannot have a mean far outside them. Fewer than two runs do not show where a kind lies.
  const slack = ({ estimate, high: end }: Interval) => (end === null ? Infinity : end - estimate!);
  const side = (isUpper: boolean) => values.filter((value) => value >= (low + high) / 2 === isUpper);
  // Nor does padding take a count below 0, or a share above 1.
  const seen = [...values, low, high];
  const floor = seen.every((value) => value >= 0) ? 0 : -Infinity;
  const ceiling = floor === 0 && seen.every((value) => value <= 1) ? 1 : Infinity;
  return {
    ...interval,
    low: Math.min(interval.estimate!, Math.max(floor, interval.low, low - slack(studentInterval(side(false))))),
    high: Math.max(interval.estimate!, Math.min(ceiling, interval.high!, high + slack(studentInterval(side(true))))),
  };
}

/**
 * The mean of the differences `treated[i] - control[i]`. Where runs have two humps, most of it can come from the rare
 * seed that changes hump, which a small sample lacks. So one such change in each direction is added to the interval.
 */
export function differenceInterval(
  control: readonly number[],
  treated: readonly number[],
  humps: readonly (Humps | undefined)[] = [findHumps(control), findHumps(treated)],
): Interval {
  const differences = treated.map((value, at) => value - control[at]);
  const leap = leapOf(humps);
  if (leap === 0) return meanInterval(differences);
  const leaps = differences.filter((difference) => Math.abs(difference) > leap / 2).length;
  return studentInterval(differences, [-leap, leap], leaps);
}

/** For arms whose history is the same in every seed. If they also differ in nothing, there is no leap to allow for. */
export const ofSameHistory = (interval: Interval, differences: readonly number[]): Interval =>
  differences.length > 1 && differences.every((difference) => difference === 0)
    ? { ...interval, low: 0, high: 0, method: 't', caveats: ['identical'] }
    : interval;

/** How far a seed moves when it changes hump. */
export const leapOf = (humps: readonly (Humps | undefined)[]): number =>
  Math.max(0, ...humps.map((each) => (each ? each.high - each.low : 0)));

/**
 * How many times as many runs independent seeds would need. It counts the same two made-up leaps as the interval does:
 * without them, a few seeds of which none changed hump would seem to save thousands of runs.
 */
export function savingOf(control: readonly number[], treated: readonly number[], leap: number): number {
  const differences = treated.map((value, at) => value - control[at]);
  const padding = 2 * leap * leap;
  return (moment(control, 2) + moment(treated, 2) + padding) / (moment(differences, 2) + padding);
}

/** The chance of a 1, from a 0 or a 1 for each seed. */
export function chanceInterval(values: readonly number[]): Interval {
  const seeds = values.length;
  if (seeds < 2) return tooFew(values);
  const hits = values.filter(Boolean).length;
  const low = hits === 0 ? 0 : jstat.beta.inv(1 - UPPER, hits, seeds - hits + 1);
  const high = hits === seeds ? 1 : jstat.beta.inv(UPPER, hits + 1, seeds - hits);
  return { estimate: hits / seeds, low, high, seeds, method: 'clopper-pearson', caveats: [] };
}

/** The difference between two chances, from a pair of 0s and 1s for each seed. */
export function chanceDifferenceInterval(control: readonly number[], treated: readonly number[]): Interval {
  const differences = treated.map((value, at) => value - control[at]);
  const seeds = differences.length;
  if (seeds < 2) return tooFew(differences);
  const [gains, losses] = [1, -1].map((sign) => differences.filter((each) => each === sign).length);
  const [up, down] = [(gains + 1) / (seeds + 2), (losses + 1) / (seeds + 2)];
  const margin = Z * Math.sqrt((up + down - (up - down) ** 2) / (seeds + 2));
  return {
    estimate: (gains - losses) / seeds,
    low: Math.max(-1, up - down - margin),
    high: Math.min(1, up - down + margin),
    ...{ seeds, method: 'bonett-price', caveats: gains + losses < FEWEST_RARE ? ['few-seeds'] : [] },
  };
}
