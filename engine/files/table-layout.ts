import { InputError } from '../world/problems.js';
import { meansMissingNumber, missingCodes } from './missing.js';
import { isNumber, readNumber } from './numbers.js';
import { firstRows, type Row } from './rows.js';
import { commonest, SEPARATORS } from './separator.js';
import type { TableOptions } from './table.js';
import { countOf, quoted } from './text.js';

const numeric = (cell = ''): boolean => isNumber(readNumber(cell));
const filled = (cells: string[]): number => cells.filter((cell) => cell !== '').length;
/** The cells that a row has, leaving aside empty ones at its end. */
const extent = (cells: string[]): number => cells.findLastIndex((cell) => cell !== '') + 1;
const laterHalf = (rows: Row[]): Row[] => rows.slice(rows.length >> 1);

/** The separator under which most rows have the same number of cells. `after` rows are passed over. */
export function findSeparator(text: string, file: string, after: number): string {
  const ranked = SEPARATORS.map((separator) => ({ separator, fit: fitOf(firstRows(text, separator, after)) }))
    .filter(({ fit }) => fit > 0)
    .sort((a, b) => b.fit - a.fit);
  // One column: a separator that no cell holds leaves commas in peace.
  if (ranked.length === 0) return NO_SEPARATOR;
  const [best, second] = ranked;
  if (best.separator === ';' && second?.separator === ',' && second.fit === best.fit) {
    const rows = firstRows(text, ';', after).slice(1);
    if (rows.every(({ cells }) => cells.every((cell) => !cell.includes(',') || numeric(cell)))) return ';';
    throw new InputError({
      where: file,
      message: 'Both ";" and "," split the rows evenly. Set `separator` to the one that lies between the cells.',
    });
  }
  return best.separator;
}

/** No text file holds a zero byte. */
const NO_SEPARATOR = '\0';

function fitOf(rows: Row[]): number {
  const width = commonest(laterHalf(rows).map(({ cells }) => cells.length));
  const opening = rows[0]?.cells.length ?? 0;
  // A header over rows that do not fit it is a faulty table, not a single column.
  if (width < 2) return opening > 1 ? 0.5 : 0;
  const isOneNumber = ({ cells }: Row) => numeric(cells.join(',')) || meansMissingNumber(cells.join(','));
  if (opening === 1 && rows.slice(1).every(isOneNumber)) return 0;
  const table = rows.slice(rows.findIndex(({ cells }) => cells.length === width));
  const even = table.filter(({ cells }) => cells.length === width).length;
  if (opening === 1 && even < table.length / 2) return 0;
  // Splitting in the wrong place leaves quotes inside cells.
  const strayQuotes = table.some(({ cells }) => cells.some((cell) => cell.endsWith('"'))) ? 0.25 : 0;
  return Math.max(0.75, 2 * even - table.length) - strayQuotes;
}

/** The row that names the columns. Rows above it are titles. */
function findHeader(rows: Row[], file: string, missing: ReadonlySet<string>): Row {
  const body = laterHalf(rows);
  const width = commonest(body.map(({ cells }) => cells.length));
  const positions = Array.from({ length: width }, (_, position) => position);
  const used = positions.filter((position) => body.some(({ cells }) => cells[position]));
  const numbered = used.filter(
    (position) => 2 * body.filter(({ cells }) => numeric(cells[position])).length > body.length,
  );
  const mayBeHeader = ({ cells }: Row) =>
    2 * filled(cells) > used.length || (used.length === 2 && cells[0] === '' && used[0] === 0);
  const namesAll = ({ cells }: Row) =>
    extent(cells) <= width && used.every((position) => position === 0 || cells[position]);
  const isWord = (cell = '') => cell !== '' && !numeric(cell) && !meansMissingNumber(cell) && !missing.has(cell);

  const first = Math.max(0, rows.findIndex(mayBeHeader));
  let header = rows[first];
  // A title with commas in it can pass for a header. The true one is then the row of words just above the numbers.
  for (let index = first + 1; index < rows.length && numbered.length > 0; index++) {
    const row = rows[index];
    const above = rows[index - 1];
    if (numbered.some((position) => numeric(row.cells[position]))) {
      if (namesAll(row) || namesAll(header)) break;
      continue;
    }
    const standsApart = above.number < row.number - 1 || !namesAll(above) || above.cells[0].startsWith('#');
    const hasNames = numbered.every((position) => isWord(row.cells[position]) || (position === 0 && !row.cells[0]));
    if (standsApart && hasNames && mayBeHeader(row) && namesAll(row)) header = row;
  }

  if (header.cells.every((cell) => cell === '' || numeric(cell))) {
    throw new InputError({
      where: `${file}, row ${header.number}`,
      message:
        `The columns have no names: this row holds numbers such as ${quoted(header.cells.find(numeric) ?? '')}. ` +
        `Add a row of names, or set \`header: ${header.number}\` if these are the names.`,
    });
  }
  return header;
}

/** R's write.table quotes the names, and writes no cell at all above its row names. */
export function lacksRowNameCell(text: string, [header, ...body]: Row[]): boolean {
  return (
    body.length > 0 &&
    header.cells[0] !== '' &&
    text.startsWith(`"${header.cells[0]}"`) &&
    text.startsWith(`"${body[0].cells[0]}"`, text.indexOf('\n') + 1) &&
    body.every(({ cells }) => cells.length === header.cells.length + 1) &&
    body.some(({ cells }) => cells.at(-1) !== '') &&
    new Set(body.map(({ cells }) => cells[0])).size === body.length
  );
}

/** The header among a table's first rows: the one on `line`, or else the first below any titles. */
export function chooseHeader(rows: Row[], file: string, options: TableOptions, notes: string[]): Row {
  const line = options.header;
  if (line !== undefined && rows[0]?.number !== line) {
    throw new InputError({ where: file, message: `\`header\` is ${line}, but the file has nothing on that line.` });
  }
  if (rows.length === 0) throw new InputError({ where: file, message: 'The file has only empty cells.' });
  const header = line === undefined ? findHeader(rows, file, missingCodes(options.missing)) : rows[0];
  if (header !== rows[0]) {
    const titles = countOf(rows.indexOf(header), 'title line');
    notes.push(`${file}: took row ${header.number} as the header, below ${titles}. Set \`header\` to choose another.`);
  }
  return header;
}
