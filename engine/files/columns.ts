import { InputError } from '../world/problems.js';
import { Kind, typeOf, type Census } from './column-census.js';
import { doubtMessage, otherMarkMessage, type DecimalMark } from './numbers.js';
import { countOf, quoted } from './text.js';

/** One column of a table. `name` is the field name of the `header` that the file has. */
export type DataColumn = { name: string; header: string } & (
  | { type: 'number'; /** NaN is missing. */ values: Float64Array }
  | { type: 'flag'; /** 1 is true, 0 is false, and NaN is missing. */ values: Float64Array }
  | {
      type: 'text';
      /** Distinct, and sorted by code unit. */
      labels: string[];
      /** Each row's index into `labels`. -1 is missing. */
      codes: Int32Array;
    }
);

/** What a column needs to know of its file. */
export interface ColumnContext {
  file: string;
  separator: string;
  /** The user's setting. */
  decimal?: DecimalMark;
  /** The mark on which the file's columns agree, if they do. */
  fileMark?: DecimalMark;
  notes: string[];
}

export function buildColumn(census: Census, context: ColumnContext): DataColumn {
  const { source } = census;
  const { name, header } = source;
  const where = (row?: number) => `${context.file}, ${row ? `row ${row}, ` : ''}column ${quoted(header || name)}`;
  const report: Report = {
    note: (message) => context.notes.push(`${where()}: ${message}`),
    refuse: (row, message) => new InputError({ where: where(row), message }),
  };
  const type = typeOf(census);
  noteMissing(census, type === 'text' ? Kind.missing : Kind.gap, report);
  if (type === 'text') return { name, header, type, ...labelsOf(census, report) };
  refuseStrays(census, type, report);
  const values = type === 'flag' ? census.point : numbersOf(census, context, report);
  return { name, header, type, values: source.spread(values, Float64Array) };
}

interface Report {
  note(message: string): void;
  refuse(row: number, message: string): InputError;
}

function noteMissing({ cells, kinds, source, totals }: Census, lastMissingKind: number, report: Report): void {
  const codes = new Set<string>();
  let count = 0;
  kinds.forEach((kind, spelling) => {
    if (kind > lastMissingKind || cells[spelling] === '') return;
    codes.add(cells[spelling]);
    count += source.counts[spelling];
  });
  if (count > 0) report.note(`read ${[...codes].map(quoted).join(', ')} as missing in ${countOf(count, 'row')}.`);
  if (totals.every((total, kind) => kind === Kind.missing || total === 0)) report.note('every value is missing.');
}

function refuseStrays({ cells, kinds, source, totals }: Census, type: 'number' | 'flag', report: Report): void {
  const stray = kinds.findIndex((kind) => kind > Kind.gap && kind !== Kind[type]);
  if (stray < 0) return;
  const others = totals[Kind.number] + totals[Kind.flag] + totals[Kind.word] - totals[Kind[type]] - 1;
  throw report.refuse(
    source.firstRows[stray],
    `${quoted(cells[stray])} is not ${type === 'number' ? 'a number' : 'true or false'}` +
      `${others > 0 ? ` (and ${countOf(others, 'more cell')} likewise)` : ''}. ` +
      'Correct it, list it under `missing`, or list the column under `text`.' +
      (stray === 0 ? ' If this row names the columns, set `header`.' : ''),
  );
}

function numbersOf(census: Census, context: ColumnContext, report: Report): Float64Array {
  const { cells, kinds, marks, source, units } = census;
  const mark = context.decimal ?? marks.shown() ?? context.fileMark ?? marks.assumed(context.separator);
  if (!mark) throw report.refuse(marks.doubt!.row, doubtMessage(marks.doubt!.cell));
  const values = mark === '.' ? census.point : census.comma;
  const misfit = kinds.findIndex((kind, spelling) => kind === Kind.number && Number.isNaN(values[spelling]));
  if (misfit >= 0) throw report.refuse(source.firstRows[misfit], otherMarkMessage(cells[misfit], mark));

  const [first, second] = units.values();
  if (second !== undefined) {
    throw report.refuse(
      source.firstRows[second],
      `${quoted(cells[second])} is not in the same unit as ${quoted(cells[first])} in row ${source.firstRows[first]}. ` +
        'Write them alike, or list the column under `text`.',
    );
  }
  const example = (spelling: number) =>
    `read ${quoted(cells[spelling])} as ${values[spelling]}, and the rest likewise.`;
  if (first !== undefined && !units.has('')) report.note(example(first));
  else if (!context.decimal) {
    const comma = (cell: string, spelling: number) => kinds[spelling] === Kind.number && cell.includes(',');
    const telling = mark === ',' && marks.doubt ? cells.indexOf(marks.doubt.cell) : cells.findIndex(comma);
    if (telling >= 0) report.note(example(telling));
  }
  return values;
}

/** Beyond this many labels a column is free text, in which case hardly matters. */
const MOST_CATEGORIES = 1000;

function labelsOf(census: Census, report: Report): { labels: string[]; codes: Int32Array } {
  const { cells, kinds, identifier, source, totals } = census;
  if (identifier !== undefined)
    report.note(`kept as text, because ${quoted(identifier)} would lose digits as a number.`);
  else if (totals[Kind.number] > 0)
    report.note(`read as text, with a number in ${countOf(totals[Kind.number], 'row')}.`);

  const order: number[] = [];
  kinds.forEach((kind, spelling) => kind !== Kind.missing && order.push(spelling));
  order.sort((a, b) => (cells[a] < cells[b] ? -1 : cells[a] > cells[b] ? 1 : 0));
  const labels: string[] = [];
  const codes = new Int32Array(cells.length).fill(-1);
  for (const spelling of order) {
    if (cells[spelling] !== labels.at(-1)) labels.push(cells[spelling]);
    codes[spelling] = labels.length - 1;
  }
  if (labels.length <= MOST_CATEGORIES) noteCaseVariants(labels, report);
  return { labels, codes: source.spread(codes, Int32Array) };
}

function noteCaseVariants(labels: string[], report: Report): void {
  const seen = new Map<string, string>();
  for (const label of labels) {
    const twin = seen.get(label.toLowerCase());
    if (twin !== undefined) return report.note(`${quoted(twin)} and ${quoted(label)} count as different values.`);
    seen.set(label.toLowerCase(), label);
  }
}
