import { z } from 'zod';
import { InputError, suggest, type Problem } from '../world/problems.js';
import { takeCensus, typeOf, type Census } from './column-census.js';
import { buildColumn, type ColumnContext, type DataColumn } from './columns.js';
import { fieldName } from './field-name.js';
import { decimalOption, type DecimalMark } from './numbers.js';
import { firstRows, type Row } from './rows.js';
import { separatorOf, takeSeparatorLine } from './separator.js';
import { collectCells } from './table-cells.js';
import { findHeader, findSeparator, lacksRowNameCell } from './table-layout.js';
import { countOf, encodingOption, quoted, readText, tidy } from './text.js';

export { fieldName, type DataColumn };

/** The settings that settle how a table is read, to be spread into an object schema. */
export const tableOptions = {
  encoding: encodingOption,
  separator: z
    .enum([',', ';', '|', 'tab', '\t', 'space', ' '])
    .optional()
    .describe('What lies between the cells. By default it is found from the first rows.'),
  decimal: decimalOption,
  header: z
    .int()
    .min(1)
    .optional()
    .describe('The line that names the columns, counted from 1. By default it is the first line below any titles.'),
  missing: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe('Codes that mean a missing value in any column, such as -99, besides blanks and NA.'),
  text: z
    .array(z.string())
    .optional()
    .describe('Columns to keep as text, as written. In them only blanks and the `missing` codes are missing.'),
};

export type TableOptions = z.infer<z.ZodObject<typeof tableOptions>>;

export interface DataTable {
  rows: number;
  columns: DataColumn[];
  /** The ties that the source lists among its own rows, such as relationships or follows. */
  ties?: { from: Int32Array; to: Int32Array; weights?: Float64Array; directed: boolean };
  /** What was left out or interpreted, in sentences that name the file. */
  notes: string[];
}

/** Reads a CSV or TSV file as people save it. `file` is its name in messages. Throws an InputError. */
export function readTable(bytes: Uint8Array, file: string, options: TableOptions = {}): DataTable {
  const { text, declared } = takeSeparatorLine(readText(bytes, file, options.encoding));
  const notes: string[] = [];
  const missing = new Set(options.missing?.map((code) => tidy(String(code))));
  const separator = separatorOf(options.separator) ?? declared ?? findSeparator(text, file, (options.header ?? 1) - 1);
  const header = readHeader(text, file, separator, options.header, missing, notes);
  const { rows, columns } = collectCells(text, file, separator, header, notes);

  const names = columns.map(({ name }) => name);
  const unknown = options.text?.find((wanted) => !names.includes(fieldName(wanted)));
  if (unknown !== undefined) {
    const message = `\`text\` lists ${quoted(unknown)}, which is not a column. ${suggest(unknown, names)}`;
    throw new InputError({ where: file, message });
  }
  const keptAsText = new Set(options.text?.map(fieldName));
  const censuses = columns.map((column) => takeCensus(column, missing, keptAsText.has(column.name)));
  const context = { file, separator, decimal: options.decimal, fileMark: agreedMark(censuses), notes };
  return { rows, columns: buildColumns(censuses, context), notes };
}

function readHeader(
  text: string,
  file: string,
  separator: string,
  line: number | undefined,
  missing: ReadonlySet<string>,
  notes: string[],
): Row {
  const rows = firstRows(text, separator, (line ?? 1) - 1);
  if (line !== undefined && rows[0]?.number !== line) {
    throw new InputError({ where: file, message: `\`header\` is ${line}, but the file has nothing on that line.` });
  }
  if (rows.length === 0) throw new InputError({ where: file, message: 'The file has only empty cells.' });
  if (lacksRowNameCell(text, rows)) return { ...rows[0], cells: ['', ...rows[0].cells] };
  const header = line === undefined ? findHeader(rows, file, missing) : rows[0];
  if (header !== rows[0]) {
    const titles = countOf(rows.indexOf(header), 'title line');
    notes.push(`${file}: took row ${header.number} as the header, below ${titles}. Set \`header\` to choose another.`);
  }
  return header;
}

function agreedMark(censuses: Census[]): DecimalMark | undefined {
  const shown = new Set(censuses.filter((census) => typeOf(census) === 'number').map(({ marks }) => marks.shown()));
  if (shown.has('.') === shown.has(',')) return undefined;
  return shown.has('.') ? '.' : ',';
}

const MOST_PROBLEMS = 10;

/** Reports the faulty columns together, so that the user mends them in one go. */
function buildColumns(censuses: Census[], context: ColumnContext): DataColumn[] {
  const columns: DataColumn[] = [];
  const problems: Problem[] = [];
  for (const census of censuses) {
    try {
      columns.push(buildColumn(census, context));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (problems.push(...error.problems) >= MOST_PROBLEMS) break;
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return columns;
}
