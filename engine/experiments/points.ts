import { cellOf, pathIn, readDataTable } from '../analysis/data-table.js';
import type { Scalar } from '../expressions/vocabulary.js';
import { typed, type Param } from '../scenario/params.js';
import type { Path } from '../scenario/source.js';
import { limits } from '../world/limits.js';
import { counted, InputError, suggest } from '../world/problems.js';
import type { ReadDesign } from './design.js';
import { rowsFile, steps, type Range } from './schema.js';
import { latinHypercube, MOST_SOBOL_FACTORS, saltelliDesign } from './statistics/sampling.js';

export type Values = Record<string, Scalar>;

/** What `vary` takes besides params. A param of the same name comes first. */
export const PARTS = ['mind', 'model', 'schedule', 'ticks'];

export const isPartFor =
  (params: readonly Param[]) =>
  (name: string): boolean =>
    PARTS.includes(name) && !params.some((param) => param.name === name);

export interface Sample {
  type: 'latin' | 'sobol' | 'rows';
  points: Values[];
}

export function checkSize(count: number, what: 'conditions' | 'runs'): void {
  const limit = what === 'runs' ? limits.sweepRuns : limits.conditions;
  if (count <= limit) return;
  throw new InputError(
    `this design has ${counted(count)} ${what}, over the limit of ${counted(limit)}. Use fewer values${what === 'runs' ? ' or seeds' : ', or a `latin` sample in place of a grid'}.`,
  );
}

/** Reports a name that is no param of the scenario, or one that it does not use. */
export function findParam(
  { report }: ReadDesign,
  params: readonly Param[],
  path: Path,
  name: string,
  others: string[] = [],
) {
  const param = params.find((each) => each.name === name);
  if (param && param.uses.length > 0) return param;
  const message = param
    ? `nothing in the scenario uses $${name}, so setting it would change nothing.`
    : `the scenario has no param "${name}". ${suggest(name, [...params.map((each) => each.name), ...others])}`;
  return report.add(path, message, 'key');
}

/** Each factor of the grid with its values. */
export function levelsOf(read: ReadDesign, params: readonly Param[]): [name: string, values: Scalar[]][] {
  const { design, report } = read;
  return Object.entries(design.vary ?? {}).map(([name, entry]) => {
    const path = ['vary', name];
    const isPart = isPartFor(params)(name);
    const usual = isPart ? (name === 'ticks' ? 0 : '') : findParam(read, params, path, name, PARTS)?.value;
    const listed = Array.isArray(entry) ? entry : stepped(report.parse(steps, entry, path));
    const values = listed?.map((value) => typed(value, usual ?? '')) ?? [];
    if (listed?.length === 0) report.add(path, `"${name}" has no values, so the design is empty. List some.`);
    if (new Set(values).size < values.length) report.add(path, `"${name}" has a value twice. List each once.`);
    if (
      isPart &&
      name === 'ticks' &&
      !values.every((value) => Number.isInteger(value) && +value >= 0 && +value <= limits.ticks)
    )
      report.add(path, `ticks are whole numbers, from 0 to ${counted(limits.ticks)}.`);
    return [name, values];
  });
}

function stepped(range?: { from: number; to: number; step: number }): number[] | undefined {
  if (!range) return undefined;
  const { from, to, step } = range;
  const length = Math.max(0, Math.floor((to - from) / step + 1e-9) + 1);
  checkSize(length, 'conditions');
  // In binary, 0.1 + 2 × 0.1 is not 0.3, and -0.3 + 3 × 0.1 is not 0.
  const digits = Math.min(100, Math.max(0, 10 - Math.floor(Math.log10(step))));
  return Array.from({ length }, (_, at) => +(from + at * step).toFixed(digits) + 0);
}

export const crossed = (levels: readonly [string, Scalar[]][]): Values[] =>
  levels.reduce<Values[]>(
    (points, [name, values]) => points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );

/** The value that lies a share of the way along a range. */
export function scaled(share: number, { from, to, log, whole }: Range): number {
  const end = whole ? to + 1 : to;
  const value = log ? from * Math.exp(share * Math.log(end / from)) : from + share * (end - from);
  return whole ? Math.min(to, Math.floor(value)) : +value.toPrecision(12);
}

/** The points of a Latin hypercube, a Sobol design or a table, if the design has one. */
export function sampleOf(read: ReadDesign, params: readonly Param[]): Sample | undefined {
  const { design, report } = read;
  const [type, other] = (['latin', 'sobol', 'rows'] as const).filter((key) => design[key] !== undefined);
  if (other) return report.add([other], `a design takes \`${type}\` or \`${other}\`, not both.`, 'key');
  if (!type) return undefined;
  if (type === 'rows') return { type, points: report.attempt(['rows'], () => rowsOf(read, params)) ?? [] };

  const { points, ranges, seed = 1 } = design[type]!;
  const axes = Object.entries(ranges);
  if (axes.length === 0) report.add([type, 'ranges'], 'there are no ranges, so the design is empty. Add one.');
  for (const [name, { from, to, log, whole }] of axes) {
    const path = [type, 'ranges', name];
    findParam(read, params, path, name);
    if (from >= to) report.add(path, '`from` must be below `to`.');
    if (log && from <= 0) report.add(path, 'with `log`, `from` must be above 0.');
    if (whole && ![from, to].every(Number.isInteger)) report.add(path, 'with `whole`, both ends are whole numbers.');
  }
  if (type === 'sobol' && axes.length > MOST_SOBOL_FACTORS)
    return report.add([type, 'ranges'], `a Sobol design takes at most ${MOST_SOBOL_FACTORS} params.`);
  checkSize(type === 'sobol' ? points * (axes.length + 2) : points, 'conditions');
  const cube = (type === 'sobol' ? saltelliDesign : latinHypercube)(points, axes.length, String(seed));
  return {
    type,
    points: cube.map((point) => Object.fromEntries(axes.map(([name, range], at) => [name, scaled(point[at], range)]))),
  };
}

function rowsOf(read: ReadDesign, params: readonly Param[]): Values[] {
  const { design, report, folder } = read;
  const rows = Array.isArray(design.rows) ? design.rows : readRows();
  if (rows.length === 0) throw new InputError('there are no rows, so the design is empty.');
  for (const name of new Set(rows.flatMap(Object.keys))) findParam(read, params, ['rows'], name);
  return rows;

  function readRows(): Values[] {
    const given = typeof design.rows === 'string' ? { from: design.rows } : design.rows;
    const entry = report.parse(rowsFile, given, ['rows']);
    report.close();
    const { from, columns: wanted, ...options } = entry!;
    const path = pathIn(folder, from);
    read.files.push(path);
    const { file, ...table } = readDataTable(path, options);
    checkSize(table.rows, 'conditions');
    const headers = table.columns.map(({ header }) => header.trim());
    const columns = (wanted ?? headers).map((name) => {
      if (!headers.includes(name)) throw new InputError(`${file} has no column "${name}". ${suggest(name, headers)}`);
      const names = params.map((param) => param.name);
      const param = names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase());
      if (param) return [param, table.columns[headers.indexOf(name)]] as const;
      throw new InputError(
        `the column "${name}" of ${file} is no param. ${suggest(name, names)} To leave it out, write rows: { from: …, columns: […] }.`,
      );
    });
    return Array.from({ length: table.rows }, (_, row) =>
      Object.fromEntries(
        columns.map(([name, column]) => {
          const cell = cellOf(column, row);
          if (cell !== undefined) return [name, cell];
          const where = `${file}, data row ${row + 1}, column "${name}"`;
          throw new InputError({ where, message: 'a param needs a value. Fill it in, or remove the row.' });
        }),
      ),
    );
  }
}
