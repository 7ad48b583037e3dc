import { InputError, suggest } from '../../world/problems.js';
import type { Sweep, SweepCell } from '../reader.js';
import { student } from '../statistics/intervals.js';
import { mean, variance } from '../statistics/moments.js';
import { runsOf, type Judgement, type Objective } from './objective.js';
import { plain, type Target } from './targets.js';

/** Root mean square errors of one metric, in its own units. */
export interface Fit {
  metric: string;
  heldOut: boolean;
  targets: number;
  /** Of the mean of the best point's runs with the fresh seeds. Null if a run failed or lacked a value. */
  error: number | null;
  /** The largest error that chance and the tolerance account for. */
  allowed: number | null;
  /** With the scenario's own params. */
  unfitted: number | null;
  /** Of a guess from the fitted targets alone. Null where there is nothing to guess from. */
  naive: number | null;
}

/** A target beside what the best point gives with the fresh seeds: the mean, and the standard deviation of one run. */
export type Prediction = Target & { simulated: number | null; spread: number | null; naive: number | null };

/** For each target, its value in each run, unless one lacks it. */
type Sample = (number[] | undefined)[];

const USUAL_TOLERANCE = 0.05;

const rootMeanSquare = (values: readonly number[]): number => Math.sqrt(mean(values.map((value) => value * value)));
export const outcomeOf = ({ metric, time }: Target): string => (time === null ? metric : `${metric}@${time}`);

/** History matching: a point is ruled out where the targets lie further from its runs than chance and the tolerance explain. */
export class Fitting implements Objective<Sample> {
  readonly outcomes;

  constructor(
    private readonly targets: readonly Target[],
    private readonly tolerance: number | Record<string, number> = {},
  ) {
    this.outcomes = Object.fromEntries(
      targets.map((each) => [
        outcomeOf(each),
        each.time === null ? { final: each.metric } : { value: each.metric, at: each.time },
      ]),
    );
  }

  samples(sweep: Sweep): Sample[] {
    const keyOf = (outcome: string, group: string | null) => (group === null ? outcome : `${outcome}[${plain(group)}]`);
    const keys = this.targets.map((target) => keyOf(outcomeOf(target), target.group));
    const known = new Set<string>();
    const valuesOf = ({ outcomes }: SweepCell) => {
      const values = new Map(outcomes.map(({ outcome, group, value }) => [keyOf(outcome, group), value]));
      for (const key of values.keys()) known.add(key);
      return keys.map((key) => values.get(key) ?? undefined);
    };
    const all = runsOf(sweep).map((runs) => runs.map(valuesOf));
    const stray = this.targets.find((_, at) => !known.has(keys[at]));
    const groups = sweep.cells
      .find(({ status }) => status === 'done')
      ?.outcomes.flatMap(({ outcome, group }) => (stray && outcome === outcomeOf(stray) && group) || []);
    if (stray && groups)
      throw new InputError({
        where: stray.where,
        message: `no run has a group "${stray.group}" of ${stray.metric}. ${groups.length > 0 ? suggest(stray.group!, groups) : 'Split that metric with `by`.'}`,
      });
    return all.map((runs) =>
      keys.map((_, at) => (runs.every((run) => run[at] !== undefined) ? runs.map((run) => run[at]!) : undefined)),
    );
  }

  judge(samples: readonly (Sample | undefined)[]): Judgement[] {
    const sets = this.sets().filter(({ heldOut }) => !heldOut);
    return samples.map((sample) => {
      const fits = sets.map((set) => this.errorsOf(set, sample!));
      if (fits.some(({ error }) => error === null)) return { loss: null, acceptable: false };
      return {
        loss: rootMeanSquare(fits.map(({ error }, at) => error! / (this.sizeOf(sets[at].metric) || 1))),
        acceptable: fits.every(({ error, allowed }) => error! <= allowed!),
      };
    });
  }

  /** Reads a sweep of two arms: the scenario's own params, and the best point. */
  test(sweep: Sweep): { fits: Fit[]; predictions: Prediction[] } {
    const [usual, best] = this.samples(sweep);
    const predictions = this.targets.map((target, at) => ({
      ...{ ...target, naive: this.guess(target) },
      ...{ simulated: best[at] ? mean(best[at]) : null, spread: best[at] ? Math.sqrt(variance(best[at])) : null },
    }));
    const fits = this.sets().map((set) => {
      const { metric, heldOut, places } = set;
      const misses = places.map((at) => (predictions[at].naive ?? NaN) - predictions[at].observed);
      return {
        ...{ metric, heldOut, targets: places.length, ...this.errorsOf(set, best) },
        unfitted: this.errorsOf(set, usual).error,
        naive: misses.some(Number.isNaN) ? null : rootMeanSquare(misses),
      };
    });
    return { fits, predictions };
  }

  /** The places of the targets that are scored together. */
  private sets() {
    return [false, true].flatMap((heldOut) =>
      [...new Set(this.targets.map(({ metric }) => metric))]
        .map((metric) => ({
          ...{ metric, heldOut },
          places: this.targets.flatMap((each, at) => (each.metric === metric && each.heldOut === heldOut ? at : [])),
        }))
        .filter(({ places }) => places.length > 0),
    );
  }

  /**
   * The observed world is one more run, so chance is a 95% prediction interval. A run's errors at different times go
   * together, so the targets get no more credit than a single one would.
   */
  private errorsOf(
    { metric, places }: { metric: string; places: number[] },
    sample: Sample,
  ): Pick<Fit, 'error' | 'allowed'> {
    if (places.some((at) => !sample[at])) return { error: null, allowed: null };
    const error = rootMeanSquare(places.map((at) => mean(sample[at]!) - this.targets[at].observed));
    const seeds = sample[places[0]]!.length;
    const chance = student(seeds - 1) * Math.sqrt(mean(places.map((at) => variance(sample[at]!))) * (1 + 1 / seeds));
    const given = typeof this.tolerance === 'number' ? this.tolerance : this.tolerance[metric];
    return { error, allowed: Math.hypot(chance, given ?? USUAL_TOLERANCE * this.sizeOf(metric)) };
  }

  private fitted(metric: string): Target[] {
    return this.targets.filter((each) => each.metric === metric && !each.heldOut);
  }

  private sizeOf(metric: string): number {
    return mean(this.fitted(metric).map(({ observed }) => Math.abs(observed))) || 0;
  }

  /** For a group that was held out, the other groups at that time. For a later time, the last value. Otherwise, the mean. */
  private guess(target: Target): number | null {
    const others = this.fitted(target.metric).filter((each) => each !== target);
    const own = others.filter(({ group }) => group === target.group);
    const peers = others.filter(({ time, group }) => time === target.time && group !== null);
    const last = own.toSorted((a, b) => a.time! - b.time!).slice(-1);
    const basis = (target.heldOut ? [last, peers, others] : [others]).find(({ length }) => length > 0);
    return basis ? mean(basis.map(({ observed }) => observed)) : null;
  }
}
