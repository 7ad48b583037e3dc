import type { Effect, Summary } from '../effects.js';
import type { Sweep } from '../reader.js';
import type { OutcomeEntry } from '../schema.js';
import { differenceInterval } from '../statistics/intervals.js';
import { mean } from '../statistics/moments.js';
import { runsOf, type Judgement, type Objective } from './objective.js';

/** The best point and the scenario's own params, with the fresh seeds. */
export interface Gain {
  aim: 'maximise' | 'minimise';
  best: Summary;
  unfitted: Summary;
  change: Effect;
}

/** Seeks the highest or the lowest mean of an outcome. A point is acceptable unless it is clearly worse than the best. */
export class Optimising implements Objective<number[]> {
  constructor(
    readonly outcomes: Record<string, OutcomeEntry>,
    private readonly aim: Gain['aim'],
    private readonly tolerance = 0,
  ) {}

  /** Each seed's loss. */
  samples(sweep: Sweep): (number[] | undefined)[] {
    const sign = this.aim === 'maximise' ? -1 : 1;
    return runsOf(sweep)
      .map((runs) => runs.map(({ outcomes }) => sign * (outcomes.find(({ group }) => group === null)?.value ?? NaN)))
      .map((losses) => (losses.some(Number.isNaN) ? undefined : losses));
  }

  judge(samples: readonly (number[] | undefined)[]): Judgement[] {
    const [best] = samples.filter((each) => each !== undefined).sort((a, b) => mean(a) - mean(b));
    return samples.map((sample) => ({
      loss: sample ? mean(sample) : null,
      acceptable: !!sample && differenceInterval(best, sample).low! <= this.tolerance,
    }));
  }

  /** Reads a sweep of two arms: the scenario's own params, and the best point. */
  test(sweep: Sweep): { gain: Gain } {
    const isWhole = ({ group, part }: Summary | Effect) => group === null && part !== 'chance';
    const [unfitted, best] = sweep.summaries().filter(isWhole);
    return { gain: { aim: this.aim, best, unfitted, change: sweep.effects().find(isWhole)! } };
  }
}
