import { parse } from 'node:path';

import { rerunCell } from '../experiments/rerun.js';
import { resumeSweep, sweep as runSweep, type ResumeSweepOptions, type SweepOptions } from '../experiments/sweep.js';
import { MODEL_OPTIONS } from '../models/options.js';
import { isSweepFile } from '../record/sweep-file.js';
import { counted, InputError } from '../world/problems.js';
import { aligned, say, show, typed } from './printing.js';
import { queueFlagOf } from './queue.js';
import { contractOf } from './run.js';
import { modelFlagsOf } from './going-on.js';
import { stopped, untilInterrupted } from './stopping.js';
import { only } from './stray.js';
import { showSweep } from './sweep-summary.js';
import { sweeping, withMindFromHere } from './sweeping.js';

type Options = Omit<SweepOptions, 'seeds'> &
  ResumeSweepOptions & { outcome?: SweepOptions['outcomes']; cell?: number; force?: boolean; json?: boolean };

export async function sweep(source: string, options: Options): Promise<void> {
  if (isSweepFile(source)) return options.cell === undefined ? resume(source, options) : cell(source, options);
  const { outcome, force, json, cell: id, modules, ...given } = withMindFromHere(options);
  if ((id ?? modules) !== undefined)
    throw new InputError(`--${id === undefined ? 'modules' : 'cell'} goes with the .sqlite file that a sweep wrote.`);
  const own = { outcomes: outcome, overwrite: force, save: true };
  await launch((watching) => runSweep(source, { ...given, ...own, ...watching }), options);
}

export async function resume(file: string, options: Options): Promise<void> {
  const { json, ...given } = options;
  only(
    given,
    ['seeds', 'workers', 'queue', 'maxFailures', 'modules', ...MODEL_OPTIONS],
    'a sweep that goes on keeps its design, so it',
  );
  await launch((watching) => resumeSweep(file, { ...given, ...watching }), options);
}

async function launch(
  go: (watching: ResumeSweepOptions) => ReturnType<typeof runSweep>,
  options: Options,
): Promise<void> {
  const result = await sweeping(go, say);
  showSweep(result, options);
  result.close();
  const file = typed(result.file!);
  if (result.unanswered) stopped(`\nStopped, because ${result.reason}.`);
  else if (result.status !== 'done') {
    stopped(
      `\nStopped, because ${result.reason}.\nGo on with: populace resume ${file}${queueFlagOf(options)}${modelFlagsOf(options, result.raise)}`,
    );
  } else if (result.cells.every(({ status }) => status === 'failed')) process.exitCode = 1;
  else if (!options.json) {
    const steps = [
      [
        'More seeds:',
        `populace sweep ${file} --seeds ${2 * result.seeds.length}${queueFlagOf(options)}${modelFlagsOf(options)}`,
      ],
      ['Export it:', `populace export ${file} --out ${typed(`${parse(result.file!).name}.csv`)}`],
      ['One run in full:', `populace sweep ${file} --cell 1`],
    ];
    console.error(`\n${aligned(steps)}`);
  }
}

async function cell(file: string, { cell: id, force, json, ...options }: Options): Promise<void> {
  only(options, ['out', 'workers', 'modules'], 'a cell is run again as it was, so it');
  const result = await rerunCell(file, id!, { ...options, overwrite: force, signal: untilInterrupted() });
  show(
    json,
    contractOf(result),
    ({ run, seed, ticks, hash }) => `${run}: cell ${id}, seed ${seed}, ${counted(ticks)} ticks, hash ${hash}`,
  );
  if (result.status === 'done') say(`Replay it: populace view ${typed(result.run!)}`);
  else stopped(`Stopped, because ${result.reason}.`);
}
