import Papa from 'papaparse';

/** A row of a table, numbered from 1 as a spreadsheet shows it. */
export interface Row {
  number: number;
  cells: string[];
}

/** Hands over the rows one at a time, so that a large file is never held as rows of strings. */
export function eachRow(
  text: string,
  separator: string,
  visit: (cells: string[], number: number, quoteProblem: string | undefined) => void,
): void {
  let number = 0;
  Papa.parse<string[]>(closeUpQuotes(text, separator), {
    delimiter: separator,
    newline: '\n',
    // The fast mode splits the whole text into lines first.
    fastMode: false,
    step: ({ data, errors }) => visit(data, ++number, errors.length > 0 ? QUOTE_PROBLEM : undefined),
  });
}

const QUOTE_PROBLEM =
  'A cell opens with a quote (") that is not closed at its end. Close it, and write a quote inside a cell twice ("").';

/** Drops the spaces in `a, "b, c"`, after which the parser would not see the quote. */
function closeUpQuotes(text: string, separator: string): string {
  if (separator === ' ' || !text.includes(' "')) return text;
  const start = `(^|\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')})`;
  if (!new RegExp(`${start} +"`, 'm').test(text)) return text;
  return text.replace(new RegExp(`${start} *("[^"]*(?:""[^"]*)*")`, 'gm'), '$1$2');
}

export const isBlank = (cells: string[]): boolean => cells.every((cell) => cell.trim() === '');

/** The rows that are not blank among the first few hundred lines, trimmed. */
export function firstRows(text: string, separator: string, after: number): Row[] {
  let end = Math.max(0, text.search(/\S/));
  for (let line = 0; line < after + 300 && end < text.length; line++) end = text.indexOf('\n', end) + 1;
  const rows: Row[] = [];
  eachRow(text.slice(0, end), separator, (cells, number, quoteProblem) => {
    const cutShort = quoteProblem && end < text.length && rows.length > 0;
    if (number > after && !cutShort && !isBlank(cells)) rows.push({ number, cells: cells.map((cell) => cell.trim()) });
  });
  return rows;
}
