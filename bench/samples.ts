/** One timed run, with the statistics of its end state. */
export interface Sample {
  seconds: number;
  turns: number;
  end: Record<string, number>;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const nanosecondsATurn = (samples: readonly Sample[]): number =>
  median(samples.map(({ seconds, turns }) => (1e9 * seconds) / turns));

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Throws unless `other` ends where `floor` does, within five standard errors. The floor has the most seeds, so its
 * spread serves for both. A side that skipped part of the work would otherwise look fast.
 */
export function checkEndStates(name: string, floor: readonly Sample[], other: readonly Sample[]): void {
  for (const key of ['turns', ...Object.keys(floor[0].end)]) {
    const [ours, theirs] = [floor, other].map((samples) =>
      samples.map(({ turns, end }) => (key === 'turns' ? turns : end[key])),
    );
    const variance = mean(ours.map((value) => (value - mean(ours)) * (value - mean(ours))));
    const allowed = 5 * Math.sqrt(variance * (1 / ours.length + 1 / theirs.length)) + 1e-3 * Math.abs(mean(ours));
    if (!(Math.abs(mean(ours) - mean(theirs)) <= allowed))
      throw new Error(`${name} ends with ${key} at ${mean(theirs)}, and the floor with ${mean(ours)}.`);
  }
}
