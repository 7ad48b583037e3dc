/** Summed as distances from the first value, so that the mean of equal values is exactly that value. */
export const mean = (values: readonly number[]): number =>
  values[0] + values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length;

/** The sum of the values' distances from their mean, each raised to a power. */
export function moment(values: readonly number[], power: number): number {
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** power, 0);
}

export const variance = (values: readonly number[]): number => moment(values, 2) / (values.length - 1);

export const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** Of values in ascending order, interpolated as R does by default. */
export function quantile(sorted: readonly number[], share: number): number {
  const place = share * (sorted.length - 1);
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

/** Whether the values differ by no more than rounding would make them. */
export const isConstant = (values: readonly number[]): boolean =>
  values.every((value) => Math.abs(value - values[0]) <= 1e-12 * Math.abs(values[0]));
