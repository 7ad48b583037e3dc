import { tidy } from './text.js';

/** The user's own codes, as cells spell them. */
export const missingCodes = (setting: (string | number)[] = []): Set<string> =>
  new Set(setting.map((code) => tidy(String(code))));

/** As R, pandas, databases and spreadsheets write it. Case counts, because Nan and Na are names. */
const ANYWHERE = new Set(['NA', 'N/A', 'n/a', '#N/A', '<NA>', 'NaN', 'nan', 'NULL', 'null', '#NULL!', '\\N']);

/** Real answers in a column of text ("None" for religion), but gaps among numbers. */
const AMONG_NUMBERS = /^(?:n\/?a|n\.a\.|nan|null|none|\.{1,3}|--?|[–—?])$/i;

export const meansMissing = (cell: string): boolean => cell.length <= 6 && ANYWHERE.has(cell);

export const meansMissingNumber = (cell: string): boolean =>
  cell.length <= 6 && (ANYWHERE.has(cell) || AMONG_NUMBERS.test(cell));
