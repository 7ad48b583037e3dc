import type { Axis } from './chart.js';

export function extentOf(values: (number | string | null | undefined)[]): [number, number] {
  const known = values.filter((value): value is number => Number.isFinite(value));
  if (known.length === 0) return [0, 1];
  const [low, high] = [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  // A conserved quantity still wobbles in its last digits.
  return high - low > 1e-9 * Math.abs(high)
    ? [low, high]
    : [Math.min(0, 2 * low), Math.max(0, 2 * high) || +(low === 0)];
}

/** Round values within a domain, about `count` of them. Hours and minutes go by the clock's own steps. */
export function ticksOf(
  [low, high]: [number, number],
  count: number,
  { unit }: Partial<Axis> = {},
  whole = false,
): number[] {
  const rough = (high - low) / Math.max(2, count);
  const power = Number(`1e${Math.floor(Math.log10(rough))}`);
  const clock = unit === 3_600 ? [1, 2, 3, 6, 12, 24, 48] : unit === 60 ? [1, 2, 5, 10, 15, 30, 60] : [];
  const steps = [...clock, ...[0.5, 1, 2, 5, 10].map((each) => each * power)];
  const isEnough = (each: number) => Math.floor(high / each + 1e-9) > Math.ceil(low / each - 1e-9);
  const wanted = steps.find((each) => each >= rough * 0.8)!;
  // One label gives no scale.
  const round =
    steps.findLast((each) => each <= wanted && isEnough(each) && (clock.includes(each) || !clock.includes(wanted))) ??
    wanted;
  const step = whole ? Math.max(1, round) : round;
  const first = Math.ceil(low / step - 1e-9);
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, at) => +((first + at) * step).toPrecision(12),
  );
}

export function formatOf(ticks: number[]): (value: number) => string {
  const most = Math.max(...ticks.map(Math.abs));
  const places = Math.max(0, ...ticks.map((tick) => tick.toFixed(10).replace(/0+$/, '').split('.')[1]?.length ?? 0));
  const options: Intl.NumberFormatOptions =
    most >= 1e7 || (most > 0 && most < 1e-4)
      ? { notation: 'scientific', maximumSignificantDigits: 8 }
      : { minimumFractionDigits: places, maximumFractionDigits: places };
  const numbers = new Intl.NumberFormat('en', options);
  return (value) => (value === 0 ? '0' : numbers.format(value).replaceAll('-', '−').replace('E', 'e'));
}
