import { parse, resolve } from 'node:path';

import type { Output } from '../analysis/output.js';
import { checkSweep, estimateSweep } from '../experiments/estimate.js';
import { openSweep, type Sweep } from '../experiments/reader.js';
import { rerunCell } from '../experiments/rerun.js';
import { resumeSweep, sweep as runSweep, type ResumeSweepOptions, type SweepOptions } from '../experiments/sweep.js';
import type { SweepTableName } from '../experiments/tables.js';
import { designInWords } from '../experiments/wording.js';
import { dollars } from '../models/budget.js';
import { flagOf, MODEL_OPTIONS } from '../models/options.js';
import { isSweepFile } from '../record/sweep-file.js';
import { isModulePath } from '../scenario/modules.js';
import { counted, InputError } from '../world/problems.js';
import { aligned, printable, typed } from './printing.js';
import { roughly, showProgress } from './progress.js';
import { onNotice, queueFlagOf } from './queue.js';
import { modelFlagsOf } from './spend.js';
import { objectOf, summaryOf } from './sweep-summary.js';

type Options = Omit<SweepOptions, 'seeds'> &
  ResumeSweepOptions & { outcome?: SweepOptions['outcomes']; cell?: number; force?: boolean; json?: boolean };

const STOPPED = 3;

/** Refuses a flag that would do nothing. */
function only(options: object, taken: string[], what: string): void {
  const stray = Object.keys(options).find((name) => !taken.includes(name));
  if (stray) throw new InputError(`${what} takes no ${flagOf(stray)}.`);
}

export function untilInterrupted(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => stop.abort(`it was interrupted (${signal})`));
  return stop.signal;
}

export async function sweep(source: string, options: Options): Promise<void> {
  if (isSweepFile(source)) return options.cell === undefined ? resume(source, options) : cell(source, options);
  const { outcome, force, json, cell: id, modules, mind, ...given } = options;
  if ((id ?? modules) !== undefined)
    throw new InputError(`--${id === undefined ? 'modules' : 'cell'} goes with the .sqlite file that a sweep wrote.`);
  const own = {
    outcomes: outcome,
    overwrite: force,
    save: true,
    mind: mind && isModulePath(mind) ? resolve(mind) : mind,
  };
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
  const [position, spent] = [new Int32Array(2), new Float64Array(4)];
  let hideProgress = (): void => undefined;
  const result = await go({
    signal: untilInterrupted(),
    onNotice,
    onStart({ file, done, runs, notes, layout }) {
      for (const note of notes) console.error(printable(note));
      if (done < runs)
        console.error(
          printable(`Sweeping ${designInWords(layout)} into ${file}${done > 0 ? `, with ${counted(done)} done` : ''}.`),
        );
      position.set([done, runs - done]);
      hideProgress = showProgress(position, spent, 'run');
    },
    onProgress: ({ done, runs }) => position.set([done, runs - done]),
    onSpend: ({ calls, inputTokens, outputTokens, cost }) => spent.set([calls, inputTokens, outputTokens, cost]),
  }).finally(() => hideProgress());
  for (const note of result.notes) console.error(printable(note));
  console.log(options.json ? JSON.stringify(objectOf(result)) : printable(summaryOf(result)));
  result.close();
  const file = typed(result.file!);
  if (result.status !== 'done') {
    console.error(
      printable(
        `\nStopped, because ${result.reason}.\nGo on with: populace resume ${file}${queueFlagOf(options)}${modelFlagsOf(options, result.raise)}`,
      ),
    );
    process.exitCode = STOPPED;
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
  const { run, seed, ticks, agents, turns, hash, seconds, metrics, model, status, reason } = await rerunCell(
    file,
    id!,
    {
      ...options,
      overwrite: force,
      signal: untilInterrupted(),
    },
  );
  console.log(
    json
      ? JSON.stringify({ run, seed, ticks, agents, turns, hash, seconds, metrics, model })
      : printable(`${run}: cell ${id}, seed ${seed}, ${counted(ticks)} ticks, hash ${hash}`),
  );
  if (status === 'done') return console.error(`Replay it: populace view ${typed(run!)}`);
  console.error(printable(`Stopped, because ${reason}.`));
  process.exitCode = STOPPED;
}

async function reading(file: string, read: (sweep: Sweep) => unknown): Promise<void> {
  const opened = openSweep(file);
  try {
    const { status, seeds, layout } = opened;
    if (status !== 'done')
      console.error(
        `This sweep is not complete (${status}). ${seeds.length} of its ${layout.seeds.length} seeds have ended.`,
      );
    await read(opened);
  } finally {
    opened.close();
  }
}

type Writing = { out?: string; format?: Output['format'] };

export function exportSweep(file: string, options: Writing & { table?: SweepTableName }): Promise<void> {
  only(options, ['table', 'out', 'format'], 'the export of a sweep');
  return reading(file, (opened) => opened.export({ ...options, out: options.out ?? process.stdout }));
}

export const query = (file: string, sql: string, { out, format }: Writing): Promise<void> =>
  reading(file, (opened) => opened.query(sql, { format, out: out ?? process.stdout }));

export const info = (file: string, { json }: { json?: boolean }): Promise<void> =>
  reading(file, (opened) =>
    console.log(json ? JSON.stringify(objectOf(opened)) : printable(summaryOf(opened, { provenance: true }))),
  );

/** The options of a command that also takes a scenario, whose one seed is given by default. */
function ofDesign<Given extends { seed?: string; json?: boolean }>({ seed, json, ...options }: Given) {
  if (seed !== '1') throw new InputError('a sweep takes --seeds, and not --seed.');
  return options;
}

export function check(source: string, options: Options & { seed?: string }): void {
  only(ofDesign(options), ['set', 'ticks', 'mind', 'vary', 'seeds'], 'the check of a sweep');
  const { layout, notes } = checkSweep(source, options);
  const { name, scenario, arms, baseline, factors, sample, outcomes, conditions, seeds } = layout;
  const about = {
    name,
    scenario,
    runs: conditions.length * seeds.length,
    seeds,
    arms,
    baseline,
    factors,
    sample,
    outcomes,
  };
  if (options.json) return console.log(JSON.stringify({ ...about, notes }));
  const rows = [
    ['  scenario', scenario],
    ['  size', designInWords(layout)],
    ['  arms', arms.map((arm) => (arm.name === baseline ? `${arm.name} (baseline)` : arm.name)).join(', ')],
    ['  factors', [...factors, ...(sample?.factors ?? [])].join(', ')],
    ['  outcomes', outcomes.map((outcome) => outcome.name).join(', ')],
  ];
  for (const note of notes) console.error(printable(note));
  console.log(printable(`${name} is ready to sweep.\n${aligned(rows.filter(([, text]) => text !== ''))}`));
}

export async function estimate(source: string, options: Options & { seed?: string }): Promise<void> {
  const result = await estimateSweep(source, ofDesign(options));
  if (options.json) return console.log(JSON.stringify(result));
  const { runs, seeds, calls, cost, busiest = result, limits, seedsThatFit, notes } = result;
  const span = (
    name: 'calls' | 'inputTokens' | 'outputTokens' | 'cost' | 'seconds',
    shown: (value: number) => string = counted,
  ) => [...new Set([result, busiest].map((each) => shown(each[name]!)))].join(' to ');
  const budget = Object.entries(limits).map(([name, limit]) => `${flagOf(name)} ${limit}`);
  const rows = [
    ['runs', `${counted(runs)}, in ${counted(seeds)} seeds`],
    ['time', `about ${span('seconds', roughly)}`],
  ];
  if (calls > 0)
    rows.push(
      ['calls', span('calls')],
      ['tokens', `${span('inputTokens')} in, ${span('outputTokens')} out`],
      ['cost', cost === null ? 'unknown' : span('cost', dollars)],
      ['budget', budget.join(' ')],
    );
  if (seedsThatFit !== undefined)
    rows.push([
      'fits',
      seedsThatFit >= seeds
        ? `yes, and up to --seeds ${seedsThatFit}`
        : seedsThatFit > 0
          ? `only --seeds ${seedsThatFit}`
          : 'not one seed',
    ]);
  console.log(aligned(rows));
  for (const note of notes) console.error(printable(note));
}
