/** One measured value. `by` and `group` are set where a metric is split, and `part` for a quantile or a bin. */
export interface Reading {
  metric: string;
  by: string | null;
  group: string | null;
  part: string | null;
  /** NaN is missing. */
  value: number;
}

/** A reading's name in a flat list, such as `income.p50[renter]`. */
export const nameOf = ({ metric, group, part }: Omit<Reading, 'value'>): string =>
  `${metric}${part === null ? '' : `.${part}`}${group === null ? '' : `[${group}]`}`;

export const byName = (readings: readonly Reading[]): Record<string, number | null> =>
  Object.fromEntries(readings.map((reading) => [nameOf(reading), Number.isNaN(reading.value) ? null : reading.value]));
