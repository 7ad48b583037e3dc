import type { Summary } from '../../experiments/effects.js';
import type { Layout } from '../../experiments/layout.js';
import type { Sweep } from '../../experiments/reader.js';
import { titleOf } from '../../experiments/wording.js';
import { countOf } from '../../files/text.js';
import { distinct } from '../../world/lists.js';
import { InputError } from '../../world/problems.js';
import { arranged, oneOf, refuseOptions, sentences, type Chart, type ChartOptions, type Point } from './chart.js';
import { overTime } from './sweep-lines.js';
import { baselineOf, chosen, doubtsOf, fixedIn, levelsOf, nameOf, settingOf } from './sweep-rows.js';

/** Past this many, single runs would hide the estimates, and the intervals of a scatter each other. */
const MOST_RUNS = 2_000;
const MOST_BARS = 100;

/** The params that an outcome can be drawn against: those that vary, and are a number in every condition. */
export const axesOf = ({ conditions }: Layout): string[] =>
  Object.keys(conditions[0].values).filter(
    (name) =>
      conditions.every(({ values }) => typeof values[name] === 'number') &&
      conditions.some(({ values }) => values[name] !== conditions[0].values[name]),
  );

function usualAxis(layout: Layout): string {
  const { armFactor, factors, sample, conditions } = layout;
  const levels = (name: string) => distinct(conditions.map(({ values }) => values[name])).length;
  const numeric = axesOf(layout);
  const candidates = [armFactor, ...factors, ...(sample?.factors ?? [])];
  return candidates.find((name) => name !== undefined && numeric.includes(name) && levels(name) > 2) ?? 'arm';
}

/** The rows of one outcome and part, for the whole population or for its groups. */
function ofOutcome<Row extends Pick<Summary, 'outcome' | 'group' | 'part'>>(
  rows: Row[],
  name: string,
  options: ChartOptions,
): Row[] {
  const own = rows.filter(({ outcome }) => outcome === name);
  const isSplit = options.groups === true || options.where?.group !== undefined;
  const wanted = own.filter(({ group }) => (group !== null) === isSplit);
  if (wanted.length === 0 && isSplit)
    throw new InputError(`"${name}" is not split into groups. Give its metric \`by\` in the scenario.`);
  if (wanted.length === 0)
    throw new InputError(`"${name}" does not vary, or too few runs have it, so there is nothing to draw.`);
  const parts = distinct(wanted.map(({ part }) => part));
  const part = oneOf(`part of "${name}" called`, options.part ?? parts[0], parts);
  return wanted.filter((row) => row.part === part);
}

const labelOf = (name: string, part: Summary['part'], isTime: boolean): string =>
  ({
    mean: name,
    chance: `${name}: chance of ${isTime ? 'meeting the threshold' : 'take-off'}`,
    size: `${name}, ${isTime ? 'where met' : 'after take-off'}`,
  })[part];

function outcomeChart(sweep: Sweep, name: string, options: ChartOptions): Chart {
  const { layout } = sweep;
  const outcome = layout.outcomes.find((each) => each.name === name)!;
  const baseline = baselineOf(sweep, options);
  const x = oneOf('numeric param that varies called', options.x ?? usualAxis(layout), ['arm', ...axesOf(layout)]);
  const eachRow = layout.sample?.factors.includes(x) ?? false;
  const all: Summary[] = options.difference ? sweep.effects({ eachRow, baseline }) : sweep.summaries({ eachRow });
  const rows = chosen(sweep, ofOutcome(all, name, options), options);
  const levels = levelsOf(layout);
  const isOfArms = !eachRow && !layout.factors.includes(x);
  const form = x === 'arm' ? 'rows' : x === layout.armFactor || layout.factors.includes(x) ? 'curve' : 'scatter';
  const fixed = fixedIn(layout, rows);
  const placeOf = (row: Summary) =>
    form === 'rows'
      ? { x: nameOf(layout, row, ['group', ...fixed]) || layout.scenario, series: row.group ?? '' }
      : {
          x: (row.values[x] ?? levels.get(row.arm)![x]) as number,
          series: nameOf(layout, row, [isOfArms ? 'arm' : x, ...fixed]),
        };
  const hasBars = !eachRow || rows.length <= MOST_BARS;
  const [{ part }] = rows;
  const showsRuns =
    form !== 'curve' && !eachRow && part === 'mean' && !baseline && rows.length * sweep.seeds.length <= MOST_RUNS;
  const whole = new Set(sweep.seeds);
  const points = rows.flatMap((row): Point[] => {
    const { estimate, low, high, seeds, observed, condition, group } = row;
    const cells = showsRuns ? sweep.cells.filter((cell) => cell.condition === condition && whole.has(cell.seed)) : [];
    const runs = cells.flatMap(({ outcomes }) =>
      outcomes.filter((each) => each.outcome === name && each.group === group),
    );
    const place = placeOf(row);
    return [
      { role: 'estimate', ...place, y: estimate, ...(hasBars && { low, high }), seeds },
      ...runs.map(({ value }) => ({ role: 'run' as const, ...place, y: value })),
      ...(observed === undefined ? [] : [{ role: 'observed' as const, ...place, y: observed }]),
    ];
  });
  const has = (role: Point['role']) => points.some((point) => point.role === role);
  const title = titleOf(outcome, { ...rows[0], group: null }) + (baseline ? `, as a change from ${baseline}` : '');
  const what = labelOf(name, part, outcome.type === 'until');
  const caption = sentences(
    `${title}, in ${settingOf(layout, rows)}.`,
    `Marks are ${part === 'chance' ? 'shares' : 'means'} of ${part === 'size' ? 'up to ' : ''}${countOf(sweep.seeds.length, 'seed')}${baseline ? ', paired' : ''}${hasBars && sweep.seeds.length > 1 ? ', with 95% intervals' : ''}.`,
    has('run') && 'Faint dots are single runs.',
    layout.sample &&
      (eachRow
        ? 'Each mark is a row of the sample, in which any other params vary too.'
        : 'Each seed is averaged over the rows of the sample.'),
    has('observed') && `Observed: ${layout.source?.trim() ?? 'as the design gives them, with no source.'}`,
  );
  const y = { name, label: baseline ? `${what}: change from ${baseline}` : what };
  const doubts = doubtsOf(rows, hasBars ? undefined : ['failed', 'missing']);
  const order = layout.arms.map((arm) => arm.name);
  return { form, title, caption, doubts, order, points, x: { name: x, label: x }, y, zero: options.difference };
}

function sobolChart(sweep: Sweep, name: string, options: ChartOptions): Chart {
  refuseOptions(options, ['x', 'difference', 'baseline'], 'Sobol indices');
  const { layout } = sweep;
  if (layout.sample?.type !== 'sobol')
    throw new InputError('Sobol indices need a design with `sobol`, and this sweep has none.');
  const rows = chosen(sweep, ofOutcome(sweep.sensitivities(), name, options), options);
  const points = rows.flatMap((row) =>
    Object.entries({ 'by itself': row.first, 'with interactions': row.total }).map(
      ([series, { estimate: y, low, high }]): Point => ({
        role: 'estimate',
        panel: nameOf(layout, row) || undefined,
        series,
        x: row.factor,
        y,
        low,
        high,
      }),
    ),
  );
  const what = labelOf(
    name,
    rows[0].part,
    layout.outcomes.some((each) => each.name === name && each.type === 'until'),
  );
  const caption = [
    `Sobol indices of ${what} in ${layout.scenario}: first-order (by itself) and total (with interactions).`,
    `They are of its mean over ${countOf(sweep.seeds.length, 'seed')}, with 95% bootstrap intervals over ${countOf(Math.min(...rows.map((row) => row.points)), 'point')}.`,
  ];
  return {
    ...{ form: 'rows', title: `What moves ${what}`, caption, points, zero: true },
    ...{ x: { name: 'param', label: 'param' }, y: { name: 'share', label: `Share of the variance of ${what}` } },
  };
}

export function sweepChart(sweep: Sweep, options: ChartOptions): Chart {
  const { outcomes, sample } = sweep.layout;
  if (sweep.seeds.length === 0) throw new InputError('no seed has all its runs yet, so there is nothing to draw.');
  if (options.metric !== undefined) return arranged(overTime(sweep, options), options);
  refuseOptions(options, ['band'], 'an outcome');
  const names = outcomes.map(({ name }) => name);
  if (names.length === 0) throw new InputError('this sweep has no outcomes, so there is nothing to draw.');
  const name = oneOf('outcome', options.outcome ?? names[0], names);
  const isSobol = options.sobol ?? (sample?.type === 'sobol' && options.x === undefined && !options.difference);
  return arranged((isSobol ? sobolChart : outcomeChart)(sweep, name, options), options);
}
