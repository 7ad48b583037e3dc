import quickselect from 'quickselect';

import type { MetricPlan, Statistic } from '../scenario/plan.js';
import { distinct } from '../world/lists.js';

type Measure = Extract<MetricPlan['measure'], { type: Statistic }>;

/** One number, or several named parts. NaN is a missing value, in what goes in and in what comes out. */
export type Summary = number | [part: string, value: number][];

const BLOCK = 1_024;

/**
 * Adds up the known values, or their squared gaps from a centre, a block at a time. V8 compiles a function that is
 * entered once for a long loop in mid-loop, and that code took six times as long.
 */
function inBlocks(values: Float64Array, add: (block: Float64Array, centre: number) => number, centre = 0): number {
  let total = 0;
  for (let at = 0; at < values.length; at += BLOCK) total += add(values.subarray(at, at + BLOCK), centre);
  return total;
}

function plainSum(block: Float64Array): number {
  let sum = 0;
  for (let at = 0, { length } = block; at < length; at++) sum += block[at];
  return sum;
}

function knownCount(block: Float64Array): number {
  let count = 0;
  for (let at = 0, { length } = block; at < length; at++) count += +(block[at] === block[at]);
  return count;
}

function knownSum(block: Float64Array): number {
  let sum = 0;
  for (let at = 0, { length } = block; at < length; at++) if (block[at] === block[at]) sum += block[at];
  return sum;
}

function squares(block: Float64Array, centre: number): number {
  let sum = 0;
  for (let at = 0, { length } = block; at < length; at++) {
    const gap = block[at] - centre;
    if (gap === gap) sum += gap * gap;
  }
  return sum;
}

function totals(values: Float64Array): [sum: number, count: number] {
  const sum = inBlocks(values, plainSum);
  return sum === sum ? [sum, values.length] : [inBlocks(values, knownSum), inBlocks(values, knownCount)];
}

function mean(values: Float64Array): number {
  const [sum, count] = totals(values);
  return sum / count;
}

/** The population standard deviation. */
function spread(values: Float64Array): number {
  const [sum, count] = totals(values);
  return Math.sqrt(inBlocks(values, squares, sum / count) / count);
}

/** A copy without the missing values, which may be rearranged. */
const known = (values: Float64Array): Float64Array =>
  totals(values)[1] === values.length ? values.slice() : values.filter((value) => value === value);

/** Puts at each of these rising places the value that a sort would, in far less time. */
function settle(values: Float64Array, places: readonly number[], left = 0, right = values.length - 1): void {
  if (places.length === 0) return;
  const middle = places.length >> 1;
  quickselect(values as unknown as number[], places[middle], left, right);
  settle(values, places.slice(0, middle), left, places[middle] - 1);
  settle(values, places.slice(middle + 1), places[middle] + 1, right);
}

/** Interpolated between neighbours, as R and NumPy do by default. */
function quantiles(given: Float64Array, shares: readonly number[]): number[] {
  const values = known(given);
  if (values.length === 0) return shares.map(() => NaN);
  const places = shares.map((share) => (values.length - 1) * share);
  const neighbours = distinct(places.flatMap((place) => [Math.floor(place), Math.ceil(place)]));
  settle(
    values,
    neighbours.sort((a, b) => a - b),
  );
  return places.map((place) => {
    const below = values[Math.floor(place)];
    return below + (values[Math.ceil(place)] - below) * (place - Math.floor(place));
  });
}

/** Missing where the values add up to nothing or less. */
function gini(values: Float64Array): number {
  const ordered = known(values).sort();
  const [sum, count] = totals(ordered);
  let weighted = 0;
  for (let at = 0; at < count; at++) weighted += (2 * at - count + 1) * ordered[at];
  return sum > 0 ? weighted / (count * sum) : NaN;
}

/** In bits, over the distinct values. */
function entropy(values: Float64Array): number {
  const counts = new Map<number, number>();
  for (const value of values) if (value === value) counts.set(value, (counts.get(value) ?? 0) + 1);
  const [, all] = totals(values);
  return all === 0
    ? NaN
    : [...counts.values()].reduce((bits, count) => bits + (count / all) * Math.log2(all / count), 0);
}

const short = (value: number): string => `${+value.toPrecision(12)}`;

/** A bin holds its lower edge, and the last one its upper edge too. Values outside the range get bins of their own. */
function histogram(values: Float64Array, { bins, range: [min, max], value }: Measure): Summary {
  const labels = value.type === 'flag' ? ['false', 'true'] : value.labels;
  const edges = Array.from({ length: bins + 1 }, (_, bin) => +short(min + ((max - min) * bin) / bins));
  const counts = new Float64Array(labels?.length ?? bins + 2);
  for (const each of values) {
    if (each !== each) continue;
    if (labels) counts[each]++;
    else if (each < min || each > max) counts[each < min ? bins : bins + 1]++;
    else {
      const near = Math.min(bins - 1, Math.floor(((each - min) / (max - min)) * bins));
      counts[
        near > 0 && each < edges[near] ? near - 1 : near < bins - 1 && each >= edges[near + 1] ? near + 1 : near
      ]++;
    }
  }
  const names = labels ?? [
    ...edges.slice(1).map((edge, bin) => `${edges[bin]} to ${edge}`),
    `below ${min}`,
    `above ${max}`,
  ];
  return names
    .map((name, bin): [string, number] => [name, counts[bin]])
    .filter(([, count], bin) => labels ?? (bin < bins || count > 0));
}

/** Text comes in as codes: a label's index, where the labels are known. */
export const STATISTICS: Readonly<Record<Statistic, (values: Float64Array, measure: Measure) => Summary>> = {
  count: (values) => totals(values)[0],
  sum: (values) => totals(values)[0],
  share: mean,
  mean,
  spread,
  median: (values) => quantiles(values, [0.5])[0],
  quantiles: (values, { at }) => quantiles(values, at).map((value, n) => [`p${short(100 * at[n])}`, value]),
  gini,
  entropy,
  histogram,
};
