import { join, parse } from 'node:path';

import * as reports from '../reports/index.js';
import { InputError } from '../world/problems.js';
import { printable } from './printing.js';

type PlotFlags = Omit<reports.PlotOptions, 'observed' | 'where'> & {
  observed?: string;
  column?: Record<string, string>;
  where?: Record<string, string>;
};

const beside = (file: string, ending: string): string => join(parse(file).dir, parse(file).name + ending);

export async function plot(file: string, { observed, column, where, ...options }: PlotFlags): Promise<void> {
  if (column && observed === undefined) throw new InputError('--column does nothing without --observed.');
  const { files, width, height, caption, notes } = await reports.plot(file, {
    ...options,
    out: options.out ?? beside(file, `.figure.${options.dpi === undefined ? 'svg' : 'png'}`),
    where:
      where &&
      Object.fromEntries(
        Object.entries(where).map(([name, text]) => [name, text.split(',').map((each) => each.trim())]),
      ),
    observed: observed === undefined ? undefined : { file: observed, columns: column },
  });
  for (const note of notes) console.error(printable(note));
  console.error(
    `Wrote ${files[0]} (${Math.round(width)} by ${Math.round(height)} mm), and its data as ${files[1]}. A caption:`,
  );
  console.log(printable(caption));
}

export async function report(
  file: string,
  { out = beside(file, '.report.html') }: reports.ReportOptions,
): Promise<void> {
  await reports.report(file, { out });
  console.log(out);
}
