export { figure } from '../world/problems.js';

/** Rows as aligned columns. */
export function aligned(rows: readonly (readonly string[])[]): string {
  const widths = rows.reduce<number[]>(
    (most, row) => row.map((cell, index) => Math.max(cell.length, most[index] ?? 0)),
    [],
  );
  return rows
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Text from a scenario or a data file, with nothing in it that could command the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');

/** A path as it would be typed in a shell. */
export const typed = (path: string): string => (/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`);

const BARS = '▁▂▃▄▅▆▇█';

export function sparkline(values: readonly (number | null)[], width: number): string {
  const count = Math.min(width, values.length);
  const shown = Array.from(
    { length: count },
    (_, index) => values[Math.round((index * (values.length - 1)) / Math.max(1, count - 1))],
  );
  const known = shown.filter((value) => value !== null);
  const [min, max] = [Math.min(...known), Math.max(...known)];
  // A conserved quantity still wobbles in its last digits.
  const constant = max - min <= 1e-12 * Math.abs(max);
  return shown
    .map((value) =>
      value === null ? ' ' : BARS[constant ? 0 : Math.round(((value - min) / (max - min)) * (BARS.length - 1))],
    )
    .join('');
}
