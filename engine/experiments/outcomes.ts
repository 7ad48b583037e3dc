import { planTime } from '../scenario/plan-clock.js';
import type { Plan } from '../scenario/plan.js';
import type { Report } from '../scenario/report.js';
import { suggest } from '../world/problems.js';
import type { OutcomeEntry } from './schema.js';
import { partsOf, valueAt, type Trace } from './trace.js';

/** One number to take from each run. Times are in steps of the clock. */
export type Outcome = { name: string; metric: string; takeoff?: number } & (
  | { type: 'final' | 'peak' }
  | { type: 'value'; at: number }
  | { type: 'change'; from: number; to?: number }
  | { type: 'until'; threshold: number; rising: boolean }
);

/** An outcome of one run, for everybody (`group` is null) or for one group of a split metric. */
export interface OutcomeValue {
  outcome: string;
  group: string | null;
  /** Null where the metric has no value, or the time is censored. */
  value: number | null;
  /** Whether the run ended before the threshold was met. */
  censored: boolean;
}

const TAKES = {
  final: ['takeoff'],
  peak: ['takeoff'],
  value: ['at', 'takeoff'],
  change: ['from', 'to', 'takeoff'],
  until: ['reaches', 'falls'],
};
const TYPES = Object.keys(TAKES) as (keyof typeof TAKES)[];

/** `metrics` are those that every arm has, and `horizon` is the length of the shortest run, in steps. */
export function planOutcomes(
  entries: Record<string, OutcomeEntry>,
  { metrics, calendar, horizon }: { metrics: string[]; calendar: Plan['calendar']; horizon: number },
  report: Report,
): Outcome[] {
  return Object.entries(entries).flatMap(([name, entry]): Outcome | [] => {
    const path = ['outcomes', name];
    const refuse = (message: string, ...key: string[]) => report.add([...path, ...key], message) ?? ([] as []);
    const [type, other] = TYPES.filter((each) => entry[each] !== undefined);
    if (!type || other) return refuse(`an outcome takes exactly one of ${TYPES.join(', ')}.`);
    const stray = Object.keys(entry).find((key) => key !== type && !TAKES[type].includes(key));
    if (stray)
      return refuse(`\`${stray}\` does nothing with \`${type}\`, which takes ${TAKES[type].join(', ')}.`, stray);
    const metric = entry[type]!;
    if (!metrics.includes(metric))
      return refuse(`not every run has a metric "${metric}". ${suggest(metric, metrics)}`, type);
    const [at, from = 0, to] = (['at', 'from', 'to'] as const).map((key) => {
      const time = entry[key] === undefined ? undefined : planTime(report, calendar, entry[key], [...path, key]);
      if (time !== undefined && time / calendar.step > horizon)
        refuse(`this is after the run's end, at step ${horizon}.`, key);
      return time === undefined ? undefined : time / calendar.step;
    });
    const { takeoff, reaches, falls } = entry;
    const common = { name, metric, takeoff };
    if (type === 'value') return at === undefined ? refuse('say when, with `at`.') : { ...common, type, at };
    if (type === 'change')
      return from < (to ?? horizon) ? { ...common, type, from, to } : refuse('`from` must be before `to`, or the end.');
    if (type !== 'until') return { ...common, type };
    if ((reaches === undefined) === (falls === undefined)) return refuse('give one threshold: `reaches` or `falls`.');
    return { ...common, type, threshold: (reaches ?? falls)!, rising: reaches !== undefined };
  });
}

/** A run that has ended keeps its last values. */
export const measureOutcomes = (outcomes: readonly Outcome[], trace: Trace): OutcomeValue[] =>
  outcomes.flatMap((outcome) =>
    trace.series.flatMap(([name, values]) => {
      const { metric, group } = partsOf(name);
      if (metric !== outcome.metric) return [];
      const value = measure(outcome, trace.times, values);
      const censored = outcome.type === 'until' && value === null && values.some((each) => each !== null);
      return { outcome: outcome.name, group, value, censored };
    }),
  );

function measure(outcome: Outcome, times: number[], values: (number | null)[]): number | null {
  switch (outcome.type) {
    case 'final':
      return values.at(-1) ?? null;
    case 'peak':
      return values.reduce((most, value) => (most === null || (value !== null && value > most) ? value : most));
    case 'value':
      return valueAt(times, values, outcome.at);
    case 'change': {
      const [before, after] = [outcome.from, outcome.to ?? Infinity].map((time) => valueAt(times, values, time));
      return before === null || after === null ? null : after - before;
    }
    case 'until': {
      const { threshold, rising } = outcome;
      return (
        times[values.findIndex((value) => value !== null && (rising ? value >= threshold : value <= threshold))] ?? null
      );
    }
  }
}
