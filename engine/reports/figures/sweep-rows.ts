/** How the charts of a sweep choose its rows, name them, and say what to doubt. */
import type { Layout } from '../../experiments/layout.js';
import type { Values } from '../../experiments/points.js';
import type { Sweep } from '../../experiments/reader.js';
import { CAVEATS, type Caveat, type Interval } from '../../experiments/statistics/intervals.js';
import { distinct, grouped } from '../../world/lists.js';
import { InputError } from '../../world/problems.js';
import { kept, type ChartOptions } from './chart.js';

type Placed = { arm: string; values: Values; group?: string | null };

/** For each arm, the values that all its conditions share. */
export function levelsOf({ conditions }: Layout): Map<string, Values> {
  return new Map(
    [...grouped(conditions, ({ arm }) => arm)].map(([name, own]) => {
      const shared = Object.entries(own[0].values).filter(([key, value]) =>
        own.every(({ values }) => values[key] === value),
      );
      return [name, Object.fromEntries(shared)];
    }),
  );
}

export function chosen<Row extends Placed>({ layout }: Sweep, rows: readonly Row[], options: ChartOptions): Row[] {
  const levels = levelsOf(layout);
  const found = kept(rows, options, ({ arm, values, group }) => ({
    ...levels.get(arm),
    ...values,
    arm,
    ...(group && { group }),
  }));
  if (found.length === 0) throw new InputError('no condition meets all of --where.');
  return found;
}

/** Names a row by its arm, its point of the grid and its group, apart from what an axis shows. */
export function nameOf(
  { arms, factors }: Layout,
  { arm, values, group }: Placed,
  without: readonly string[] = [],
): string {
  const parts = factors.filter((name) => !without.includes(name)).map((name) => `${name}=${values[name]}`);
  const named = arms.length > 1 && !without.includes('arm');
  return [...(named ? [arm] : []), ...parts, ...(group && !without.includes('group') ? [group] : [])].join(', ');
}

export function baselineOf({ layout }: Sweep, { baseline, difference }: ChartOptions): string | undefined {
  if (!difference && baseline !== undefined) throw new InputError('--baseline does nothing without --difference.');
  if (!difference) return undefined;
  if (layout.arms.length < 2) throw new InputError('a difference needs two arms, and this sweep has one.');
  if ((baseline ?? layout.baseline) === null)
    throw new InputError('this sweep has no baseline. Name one with --baseline.');
  return baseline ?? layout.baseline!;
}

export function doubtsOf(intervals: readonly Interval[], only?: readonly Caveat[]): string[] {
  const found = distinct(intervals.flatMap(({ caveats }) => caveats)).filter(
    (caveat) => only?.includes(caveat) ?? true,
  );
  const isOfAll = (caveat: Caveat) => intervals.every(({ caveats }) => caveats.includes(caveat));
  const some = found.filter((caveat) => !isOfAll(caveat)).map((caveat) => CAVEATS[caveat]);
  return [
    ...found.filter(isOfAll).map((caveat) => CAVEATS[caveat]),
    ...(some.length > 0 ? ['The following holds for only some of the estimates.', ...some] : []),
  ];
}

/** The factors of the grid that have one value in all these rows, so that a caption can name them once. */
export const fixedIn = ({ factors }: Layout, rows: readonly Placed[]): string[] =>
  factors.filter((name) => rows.every(({ values }) => values[name] === rows[0].values[name]));

export const settingOf = (layout: Layout, rows: readonly Placed[]): string =>
  [layout.scenario, ...fixedIn(layout, rows).map((name) => `${name}=${rows[0].values[name]}`)].join(', with ');
