import type { Format } from '../analysis/formats.js';
import { openRun, type Run } from '../analysis/run.js';
import type { TableName } from '../analysis/tables.js';

interface Options {
  out?: string;
  format?: Format;
}

export async function reading(file: string, read: (run: Run) => Promise<void>): Promise<void> {
  const run = openRun(file);
  try {
    if (run.status !== 'done')
      console.error(`This run is not complete (${run.status}). It has ticks 0 to ${run.ticks}.`);
    await read(run);
  } finally {
    run.close();
  }
}

export const exportTable = (file: string, options: Options & { table: TableName; at?: number }): Promise<void> =>
  reading(file, (run) => run.export({ ...options, out: options.out ?? process.stdout }));

export const query = (file: string, sql: string, { out, format }: Options): Promise<void> =>
  reading(file, (run) => run.query(sql, { format, out: out ?? process.stdout }));
