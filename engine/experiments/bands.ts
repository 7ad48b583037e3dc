import type { Unit } from './effects.js';
import type { Values } from './points.js';
import { differenceInterval, meanInterval, ofSameHistory, type Interval } from './statistics/intervals.js';
import { ascending, mean, quantile } from './statistics/moments.js';
import { valueAt, type Trace } from './trace.js';

/** A metric at one time. The interval is that of the mean at this time alone, and the quantiles are of single runs. */
export interface BandPoint extends Interval {
  /** In steps of the clock. */
  time: number;
  p10: number;
  median: number;
  p90: number;
}

/** A metric over time in one arm, or its difference from the baseline. A run that has ended keeps its last value. */
export interface Band {
  /** A group is named like `opinion[liberal]`. */
  metric: string;
  arm: string;
  baseline?: string;
  values: Values;
  points: BandPoint[];
}

const MOST_TIMES = 200;

/** By row, then seed. A failed run has none. */
type Traces = (Trace | undefined)[][];

/** `sharedUntil` is the last time at which the arm and the baseline have one history. */
export function bandOf(
  metric: string,
  { arm, values }: Unit,
  traces: Traces,
  base?: { arm: string; traces: Traces; sharedUntil: number },
): Band {
  const all = [traces, base?.traces ?? []].flat(2);
  const known = ascending([...new Set(all.flatMap((trace) => trace?.times ?? []))]);
  const stride = Math.ceil(known.length / MOST_TIMES);
  const times = known.filter((_, at) => at % stride === 0 || at === known.length - 1);
  const curvesOf = (rows: Traces) =>
    rows.map((row) =>
      row.map((trace) => {
        const series = trace?.series.find(([name]) => name === metric)?.[1];
        return times.map((time) => (series ? valueAt(trace.times, series, time) : null));
      }),
    );
  const [treated, control] = [curvesOf(traces), base && curvesOf(base.traces)];
  const points = times.flatMap((time, at): BandPoint | [] => {
    const bySeed = traces[0]
      .map((_, seed) =>
        treated
          .map((row, index) => [control ? control[index][seed][at] : 0, row[seed][at]])
          .filter((pair): pair is number[] => !pair.includes(null)),
      )
      .filter((pairs) => pairs.length > 0);
    if (bySeed.length === 0) return [];
    const [before, after] = [0, 1].map((side) => bySeed.map((pairs) => mean(pairs.map((pair) => pair[side]))));
    const runs = ascending(bySeed.flat().map(([from, to]) => to - from));
    let interval = control ? differenceInterval(before, after) : meanInterval(after);
    if (base && time <= base.sharedUntil && bySeed.length > 1) interval = ofSameHistory(interval, runs);
    if (all.includes(undefined)) interval.caveats.push('failed');
    else if (bySeed.length < traces[0].length) interval.caveats.push('missing');
    return { time, ...interval, p10: quantile(runs, 0.1), median: quantile(runs, 0.5), p90: quantile(runs, 0.9) };
  });
  return { metric, arm, baseline: base?.arm, values, points };
}
