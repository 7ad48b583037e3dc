import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { openRun, simulate, type Format, type TableName } from 'populace';

/** Exports one table. It runs in a process of its own, so that the peak of memory is its own. */
export async function oneExport(file: string, table: TableName, format: Format, every?: number) {
  const run = openRun(file);
  const started = performance.now();
  await run.export({ table, format, every, out: `${file}.out` });
  const seconds = (performance.now() - started) / 1_000;
  run.close();
  return { seconds, megabytes: process.resourceUsage().maxRSS / 1_000 };
}

const AGENTS = 50_000;
const GROUPS = 500;

/** Rows a second for each table and format, and the peak of memory over that of a quarter as many rows. */
export async function exportTrial() {
  const folder = mkdtempSync(join(tmpdir(), 'populace-export-'));
  const split = {
    population: { count: GROUPS, fields: { wealth: 'uniform(0, 1)' } },
    schedule: 'simultaneous',
    metrics: { wealth: { mean: 'wealth + tick', by: 'id' } },
  };
  const record = async (scale: number) => {
    const [world, series] = ['world', 'series'].map((name) => join(folder, `${name}-${scale}.sqlite`));
    await simulate('opinion', { set: { agents: AGENTS }, ticks: 5 * scale, out: world });
    await simulate(split, { ticks: 500 * scale, out: series });
    return { world, series };
  };
  const exported = (...given: Parameters<typeof oneExport>) => {
    const args = ['dist/bench/trial.js', JSON.stringify(['oneExport', ...given.filter((each) => each !== undefined)])];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as Awaited<
      ReturnType<typeof oneExport>
    >;
  };
  try {
    const [short, long] = [await record(1), await record(4)];
    const [world, series] = [openRun(long.world), openRun(long.series)];
    const { ticks, events } = world.info();
    const count = async (run: typeof world, table: string) =>
      (await run.query(`SELECT count(*) AS rows FROM ${table}`))[0].rows as number;
    const tables = [
      { table: 'metrics', from: 'series', rows: await count(series, 'metrics') },
      { table: 'agents', from: 'world', rows: AGENTS * (ticks + 1), every: 1 },
      { table: 'events', from: 'world', rows: events },
      { table: 'ties', from: 'world', rows: (await count(world, 'ties')) * (ticks / 5 + 1), every: 5 },
    ] as { table: TableName; from: 'world' | 'series'; rows: number; every?: number }[];
    for (const run of [world, series]) run.close();
    return tables.flatMap(({ table, from, rows, every }) =>
      (['csv', 'jsonl', 'parquet'] as const).map((format) => {
        const [few, many] = [short, long].map((files) => exported(files[from], table, format, every));
        return { table, format, millions: rows / many.seconds / 1e6, growth: many.megabytes / few.megabytes };
      }),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
