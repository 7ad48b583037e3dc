import type { TickReport } from '../conduct/options.js';
import { firstWhere } from '../world/lists.js';
import type { Decided } from './deciders.js';

/** A run's metrics over time. A split metric's groups are named like `opinion[liberal]`. */
export interface Trace {
  /** Where the run's minds ask. */
  decided?: Decided;
  /** In steps of the clock. */
  times: number[];
  series: [name: string, values: (number | null)[]][];
}

/** How many values of one run a sweep keeps. Outcomes are measured before any is dropped. */
const MOST_KEPT = 20_000;
const FEWEST_TIMES = 50;

export function partsOf(name: string): { metric: string; group: string | null } {
  const at = name.indexOf('[');
  return at < 0 ? { metric: name, group: null } : { metric: name.slice(0, at), group: name.slice(at + 1, -1) };
}

export function traceOf(reports: readonly TickReport[], step: number): Trace {
  const series = new Map<string, (number | null)[]>();
  reports.forEach(({ metrics }, at) => {
    for (const name in metrics) {
      if (!series.has(name)) series.set(name, new Array<null>(reports.length).fill(null));
      // JSON has no -0 and no infinity, and a result must be the same after any journey.
      series.get(name)![at] = Number.isFinite(metrics[name]) ? metrics[name]! + 0 : null;
    }
  });
  return { times: reports.map(({ time }) => time / step), series: [...series] };
}

/** Keeps every second, fourth or eighth tick of a long run, and its last. */
export function thinned({ times, series }: Trace): Trace {
  let stride = 1;
  while (times.length / stride > Math.max(FEWEST_TIMES, MOST_KEPT / series.length)) stride *= 2;
  if (stride === 1) return { times, series };
  const kept = (_: unknown, at: number) => at % stride === 0 || at === times.length - 1;
  return { times: times.filter(kept), series: series.map(([name, values]) => [name, values.filter(kept)]) };
}

/** The last value that is not after a time. */
export const valueAt = (times: readonly number[], values: readonly (number | null)[], time: number): number | null =>
  values[Math.max(0, firstWhere(times.length, (at) => times[at] > time) - 1)] ?? null;
