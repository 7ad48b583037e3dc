import { basename } from 'node:path';

import { z } from 'zod';

import { cellOf, readDataTable } from '../../analysis/data-table.js';
import type { Scalar } from '../../expressions/vocabulary.js';
import { tableOptions, type TableOptions } from '../../files/table.js';
import { countOf, quoted } from '../../files/text.js';
import { parseDate } from '../../world/clock.js';
import { distinct, distinctBy } from '../../world/lists.js';
import { InputError, suggest } from '../../world/problems.js';
import { oneOf, type Chart, type Point } from './chart.js';

/** A table of real values, to draw over the simulated ones. */
export interface Observed {
  file: string;
  /**
   * The columns that hold `x`, `y` and the name of the `series`, or a pattern such as `{minority} of {size}`. By default
   * they are named like the figure's axes, and `arm` or `group`.
   */
  columns?: Readonly<Partial<Record<'x' | 'y' | 'series', string>>>;
  /** As for any table: `header`, `separator`, `decimal`, `sheet` and so on. */
  read?: TableOptions;
}

const MOST_OBSERVED = 20_000;

/** The items with this name, or else with the same but for case and a full stop. */
function called<Item>(name: string, items: readonly Item[], namesOf: (item: Item) => string[]): Item[] {
  const folded = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\.$/, '');
  const exact = items.filter((item) => namesOf(item).includes(name));
  return exact.length > 0 ? exact : items.filter((item) => namesOf(item).map(folded).includes(folded(name)));
}

/** The chart with the table's rows as observed points. `notes` says how it was read, and what was left out. */
export function withObserved(
  chart: Chart,
  { file, columns: given = {}, read = {} }: Observed,
): { chart: Chart; notes: string[] } {
  if (chart.form === 'heat') throw new InputError('observed values cannot be drawn over a histogram.');
  for (const role of Object.keys(given)) oneOf('--column called', role, ['x', 'y', 'series']);
  for (const key of Object.keys(read)) oneOf('--read option', key, Object.keys(tableOptions));
  const { data: options, error } = z.object(tableOptions).safeParse(read);
  if (error) throw new InputError(`--read ${String(error.issues[0].path[0])}: ${error.issues[0].message}.`);
  const { file: name, rows, columns, notes } = readDataTable(file, options);
  if (rows > MOST_OBSERVED) throw new InputError(`${name} has ${countOf(rows, 'row')}, and a figure takes 20,000.`);
  const find = (wanted: string) =>
    columns.find(({ header }) => header === wanted) ??
    columns.find((each) => [each.header.toLowerCase(), each.name.toLowerCase()].includes(wanted.toLowerCase()));
  const reader = (role: string, pattern: string): ((row: number) => Scalar | undefined) => {
    const column = (wanted: string) => {
      const found = find(wanted);
      if (found) return found;
      const hint = suggest(
        wanted,
        columns.map(({ header }) => header),
      );
      throw new InputError(`${name} has no column "${wanted}". ${hint} Name it with --column ${role}=NAME.`);
    };
    if (find(pattern) ?? !pattern.includes('{')) return cellOf.bind(null, column(pattern));
    const parts = pattern.split(/\{(.*?)\}/).map((part, at) => (at % 2 ? column(part) : part));
    return (row) => parts.map((part) => (typeof part === 'string' ? part : cellOf(part, row))).join('');
  };
  const xOf = reader(
    'x',
    given.x ?? (chart.form === 'lines' && !find('time') ? ['tick', 'date'].find(find) : undefined) ?? chart.x.name,
  );
  const yOf = reader('y', given.y ?? chart.y.name);
  const by = given.series ?? ['series', 'group', ...(chart.x.name === 'arm' ? [] : ['arm'])].find(find);
  const seriesOf = by === undefined ? undefined : reader('series', by);
  const places = distinctBy(chart.points, ({ panel, series }) => `${panel}\n${series}`).map(({ panel, series }) => ({
    panel,
    series,
  }));
  const named = distinct(chart.points.map(({ x }) => x));
  const refuse = (row: number, value: unknown, fault: string) =>
    new InputError({ where: `${name}, data row ${row + 1}`, message: `"${String(value)}" ${fault}` });

  const strangers = new Set<string>();
  const points = Array.from({ length: rows }, (_, row): Point[] => {
    const [cell, y] = [xOf(row), yOf(row)];
    if (cell === undefined || y === undefined) return [];
    if (typeof y !== 'number') throw refuse(row, y, 'is not a number.');
    let x = chart.form !== 'rows' && typeof cell === 'number' ? cell : String(cell);
    if (chart.form !== 'rows' && typeof x === 'string') {
      const [{ origin, unit }, date] = [chart.x, parseDate(x)];
      if (origin === undefined) throw refuse(row, x, 'is not a number.');
      if (date === undefined) throw refuse(row, x, 'is no number, and no date such as 2027-02-13T06:00.');
      x = (date - origin) / unit!;
    }
    if (chart.form === 'rows') {
      const [known] = called(String(x), named, (each) => [String(each)]);
      if (known === undefined) strangers.add(String(x));
      if (known === undefined) return [];
      x = known;
    }
    const label = seriesOf && String(seriesOf(row));
    const own =
      label === undefined || places.every(({ panel, series }) => !panel && !series)
        ? distinct(places.map(({ panel }) => panel)).map((panel) => ({ panel, series: '' }))
        : called(label, places, ({ panel = '', series }) => [panel, series, `${panel}, ${series}`]);
    if (own.length === 0) strangers.add(label!);
    return own.map((place) => ({ role: 'observed', ...place, x, y }));
  });
  const unused = points.filter((some) => some.length === 0).length;
  if (unused === rows) {
    const names = chart.form === 'rows' ? named : places.map(({ panel, series }) => series || panel);
    throw new InputError(
      `no row of ${name} has both values and belongs to this figure, which has: ${names.slice(0, 12).join('; ')}.`,
    );
  }
  const unknown = [...strangers].slice(0, 5).map(quoted).join(', ');
  const left = `${name}: ${countOf(unused, 'row')} left out, for a missing value${unknown && ` or a name that the figure does not have, such as ${unknown}`}.`;
  return {
    chart: {
      ...chart,
      points: [...chart.points.filter(({ role }) => role !== 'observed'), ...points.flat()],
      caption: [...chart.caption.filter((each) => !each.startsWith('Observed: ')), `Observed: ${basename(file)}.`],
    },
    notes: unused > 0 ? [...notes, left] : notes,
  };
}
