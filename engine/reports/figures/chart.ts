import { batched, columnsOf, type TidyTable } from '../../analysis/tidy.js';
import type { Calendar } from '../../world/clock.js';
import { distinct } from '../../world/lists.js';
import { InputError, suggest } from '../../world/problems.js';

/** One mark of a figure, and one row of its data. */
export interface Point {
  /** `run` is a single run behind an estimate, and `observed` comes from the real world. */
  role: 'estimate' | 'run' | 'observed';
  panel?: string;
  series: string;
  /** A time, a param's value, or the name of a row. */
  x: number | string;
  y: number | null;
  low?: number | null;
  high?: number | null;
  seeds?: number;
}

export interface Axis {
  /** As a table would name it. */
  name: string;
  label: string;
  /** For time: the seconds in a unit, and the date at zero in seconds since 1970. */
  unit?: number;
  origin?: number;
}

/** What a figure shows, apart from its size and colours. */
export interface Chart {
  /**
   * `lines` run over time. A `curve` joins estimates along a param, and a `scatter` does not. `rows` gives each name in
   * `x` a row, with `y` running across. In a `heat` map each series is a bin, and `y` is its shade.
   */
  form: 'lines' | 'curve' | 'scatter' | 'rows' | 'heat';
  title: string;
  /** What the marks are, in sentences for a caption. */
  caption: string[];
  /** Reasons to trust its intervals less. A report has them under its tables. */
  doubts?: string[];
  /** Series in the order that gives each its look, so that an arm looks the same in every figure. */
  order?: readonly string[];
  x: Axis;
  y: Axis;
  points: Point[];
  /** Whether `y` is measured from a zero that should be drawn. */
  zero?: boolean;
  /** Whether each panel has a scale of its own. */
  free?: boolean;
  events?: { x: number; name: string }[];
}

/** What to draw. With none of these, a run gives its first metric and a sweep its first outcome. */
export interface ChartOptions {
  /** Metrics to draw over time. */
  metric?: string | readonly string[];
  /** An outcome of a sweep. */
  outcome?: string;
  /** For an outcome: the param to draw it against, or `arm` for a row for each arm. */
  x?: string;
  /** For an outcome with two humps or a threshold. By default, the first that it has. */
  part?: 'mean' | 'chance' | 'size';
  /** Each arm minus the baseline, paired by seed. */
  difference?: boolean;
  baseline?: string;
  /** The Sobol indices of the outcome. */
  sobol?: boolean;
  /** In a sweep, the groups of a split metric in place of the whole. */
  groups?: boolean;
  /** Over time: the 95% interval of the mean, which is the default, the middle 80% of runs, or nothing. */
  band?: 'interval' | 'runs' | 'none';
  /** Keeps only some of `arm`, `group` or a param's values. */
  where?: Readonly<Record<string, string | number | boolean | readonly (string | number | boolean)[]>>;
  /** Gives each series a panel of its own. More than six always get one. */
  panels?: boolean;
}

/** More than these cannot be told apart in grey. */
export const MOST_SERIES = 6;
const MOST_PANELS = 30;
const MOST_ROWS = 60;

export const captionOf = ({ caption, doubts = [] }: Chart): string => [...caption, ...doubts].join(' ');

export function oneOf<Name extends string>(noun: string, name: Name, known: readonly string[]): Name {
  if (!known.includes(name)) throw new InputError(`there is no ${noun} "${name}". ${suggest(name, known)}`);
  return name;
}

export function refuseOptions(options: ChartOptions, names: (keyof ChartOptions)[], what: string): void {
  const given = names.find((name) => options[name] !== undefined && options[name] !== false);
  if (given) throw new InputError(`--${given} does nothing for ${what}. Leave it out.`);
}

/** The items that `where` keeps. Each name and value in it must be that of some item. */
export function kept<Item>(
  items: readonly Item[],
  { where = {} }: ChartOptions,
  valuesOf: (item: Item) => Record<string, unknown>,
): Item[] {
  const all = items.map(valuesOf);
  const tests = Object.entries(where).map(([name, wanted]) => {
    oneOf('--where name', name, distinct(all.flatMap(Object.keys)));
    const known = distinct(all.map((values) => String(values[name])));
    const spelt = (text: string) => (known.includes(text) || Number.isNaN(+text) ? text : String(+text));
    return { name, texts: [wanted].flat().map((value) => oneOf(name, spelt(String(value)), known)) };
  });
  return items.filter((_, at) => tests.every(({ name, texts }) => texts.includes(String(all[at][name]))));
}

/** Spreads the series over panels where they are many, and refuses what could not be read. */
export function arranged(chart: Chart, { panels }: ChartOptions): Chart {
  const count = (points: Point[], key: 'series' | 'panel' | 'x') => distinct(points.map((each) => each[key])).length;
  const apart = chart.form !== 'heat' && (panels === true || count(chart.points, 'series') > MOST_SERIES);
  const points = apart
    ? chart.points.map((point) => ({
        ...point,
        panel: [point.panel, point.series].filter(Boolean).join(', '),
        series: '',
      }))
    : chart.points;
  const [many, rows] = [count(points, 'panel'), chart.form === 'rows' ? count(points, 'x') : 0];
  if (many > MOST_PANELS || rows > MOST_ROWS) {
    const excess =
      rows > MOST_ROWS ? `${rows} rows, of at most ${MOST_ROWS}` : `${many} panels, of at most ${MOST_PANELS}`;
    throw new InputError(`this figure would have ${excess}. Choose some with --where NAME=A,B.`);
  }
  return { ...chart, points };
}

/** The axis of a run that lasts `end` on its clock, and the place of each time on it. Dates count from midnight. */
export function timeAxis({ timed, start }: Calendar, end: number): { axis: Axis; at: (time: number) => number } {
  if (!timed) return { axis: { name: 'time', label: 'Tick' }, at: (time) => time };
  const [word, unit] = end > 3 * 86_400 ? ['Days', 86_400] : end > 3 * 3_600 ? ['Hours', 3_600] : ['Minutes', 60];
  const lead = start === undefined || unit === 60 ? 0 : ((start % 86_400) + 86_400) % 86_400;
  const origin = start === undefined ? undefined : start - lead;
  const since =
    origin === undefined ? 'the start' : new Date(origin * 1000).toISOString().slice(0, 16).replace('T', ' ');
  return { axis: { name: 'time', label: `${word} since ${since}`, unit, origin }, at: (time) => (time + lead) / unit };
}

/** Every mark of a chart as a row. */
export function tableOf({ x, y, points, form }: Chart): TidyTable {
  const own = ['role', 'panel', 'series', 'low', 'high', 'seeds'];
  const across = own.includes(x.name) ? `x_${x.name}` : x.name;
  const up = [...own, across].includes(y.name) ? `y_${y.name}` : y.name;
  return {
    columns: [
      ...columnsOf({ role: 'text', panel: 'text', series: 'text' }),
      { name: across, type: form === 'rows' ? 'text' : 'number' },
      { name: up, type: 'number' },
      ...columnsOf({ low: 'number', high: 'number', seeds: 'integer' }),
    ],
    batches: () =>
      batched(
        points.map(({ role, panel, series, x, y, low = null, high = null, seeds = null }) => {
          return [role, panel || null, series || null, x, y, low, high, seeds];
        }),
      ),
  };
}

/** Those of a caption that apply. */
export const sentences = (...given: (string | false | undefined)[]): string[] =>
  given.filter((each): each is string => !!each);
