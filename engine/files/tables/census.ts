import { meansMissing, meansMissingNumber } from '../missing.js';
import { isNumber, MarkEvidence, readNumber, readPlainNumber } from '../numbers.js';
import { tidy } from '../text.js';
import type { Cell, ColumnCells } from './sheet.js';

/** What a spelling is. A `gap` is missing among numbers, but a label among words. */
export const Kind = { missing: 0, gap: 1, number: 2, flag: 3, word: 4 } as const;

/** What a column holds, with one entry in each array for each spelling. */
export interface Census {
  source: ColumnCells;
  /** The source's spellings, tidied in place. */
  cells: Cell[];
  kinds: Uint8Array;
  /** Values under a decimal point and under a decimal comma. Flags are 0 or 1. */
  point: Float64Array;
  comma: Float64Array;
  /** Cells of each kind. */
  totals: number[];
  marks: MarkEvidence;
  /** The first spelling with each unit. A bare zero fits any unit. */
  units: Map<string, number>;
  /** A whole number that would lose digits as a number, such as 007. */
  identifier?: string;
}

const FLAG = /^(?:true|false)$/i;
const LEADING_ZERO = /^0\d+$/;

/** Needs no tidying, and is too long for a flag or a code of a missing value. Most cells of free text are so. */
const isPlainWords = (cell: string): boolean => cell.length > 6 && /^[A-Za-z][ -~]*[!-~]$/.test(cell);

const losesDigits = (cell: string, value: number): boolean =>
  (cell[0] === '0' && cell[1] !== '.' && LEADING_ZERO.test(cell)) ||
  (Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(cell));

/** `missing` holds the user's own codes. A column that is `keptAsText` knows no others. */
export function takeCensus(source: ColumnCells, missing: ReadonlySet<string>, keptAsText: boolean): Census {
  const cells = source.spellings;
  const census: Census = {
    source,
    cells,
    kinds: new Uint8Array(cells.length),
    point: new Float64Array(cells.length).fill(NaN),
    comma: new Float64Array(cells.length).fill(NaN),
    totals: Object.values(Kind).map(() => 0),
    marks: new MarkEvidence(),
    units: new Map(),
  };
  // The code -99 also stands for -99.0 and -99,00.
  const isCode = (cell: string) => missing.has(cell) || missing.has(cell.replace(/^(-?\d+)[.,]00?$/, '$1'));

  const classifyDeclared = (value: number, spelling: number): number => {
    if (missing.size > 0 && missing.has(String(value))) return Kind.missing;
    if (keptAsText) return Kind.word;
    census.point[spelling] = census.comma[spelling] = value;
    if (value !== 0 && !census.units.has('')) census.units.set('', spelling);
    return Kind.number;
  };
  const classify = (written: string, spelling: number): number => {
    if (missing.size === 0 && isPlainWords(written)) return Kind.word;
    const plain = readPlainNumber(written);
    const cell = plain ? written : (cells[spelling] = tidy(written));
    if (cell === '' || (missing.size > 0 && isCode(cell))) return Kind.missing;
    if (keptAsText) return Kind.word;
    const reading = plain ?? readNumber(cell);
    if (isNumber(reading)) {
      census.point[spelling] = reading.point;
      census.comma[spelling] = reading.comma;
      census.marks.add(reading, cell, source.firstRows[spelling]);
      const isBareZero = reading.unit === '' && (reading.point === 0 || reading.comma === 0);
      if (!isBareZero && !census.units.has(reading.unit)) census.units.set(reading.unit, spelling);
      if (losesDigits(cell, reading.point)) census.identifier ??= cell;
      return Kind.number;
    }
    if (cell.length <= 5 && FLAG.test(cell)) {
      census.point[spelling] = cell.toLowerCase() === 'true' ? 1 : 0;
      return Kind.flag;
    }
    return meansMissing(cell) ? Kind.missing : meansMissingNumber(cell) ? Kind.gap : Kind.word;
  };
  for (let spelling = 0; spelling < cells.length; spelling++) {
    const cell = cells[spelling];
    const kind = typeof cell === 'number' ? classifyDeclared(cell, spelling) : classify(cell, spelling);
    census.kinds[spelling] = kind;
    census.totals[kind] += source.counts[spelling];
  }
  return census;
}

/** The type that at least half of the filled cells have. Identifiers are text. */
export function typeOf({ totals, identifier, source }: Census): 'number' | 'flag' | 'text' {
  if (source.holds) return 'text';
  const filled = totals[Kind.number] + totals[Kind.flag] + totals[Kind.word];
  if (identifier !== undefined || (filled === 0 && totals[Kind.gap] > 0)) return 'text';
  if (2 * totals[Kind.number] >= filled) return 'number';
  return 2 * totals[Kind.flag] >= filled ? 'flag' : 'text';
}
