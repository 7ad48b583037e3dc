import type { Hindrance } from '../conduct/hindrance.js';
import { mostFailures, refuseStray } from '../conduct/options.js';
import type { ModuleOptions } from '../conduct/recording.js';
import { checkModelOptions, MODEL_OPTIONS } from '../models/options.js';
import { checkDestination, claimDestination, type Destination } from '../record/destination.js';
import { WriteLock } from '../record/lock.js';
import { asDamage } from '../record/opening.js';
import type { Database } from '../record/sqlite.js';
import type { Bundle } from '../scenario/modules.js';
import { rememberModule } from '../scenario/named-modules.js';
import { InputError } from '../world/problems.js';
import { checkBuild } from './build.js';
import { carryOut } from './carry-out.js';
import { castModels, lineupOf } from './casting.js';
import { DESIGN_OPTIONS, type DesignOptions, type SweepSource } from './design.js';
import { EXECUTOR_OPTIONS, withExecutor, type ExecutorOptions } from './executors.js';
import { decoded, type Executor } from './jobs.js';
import type { Layout } from './layout.js';
import { checkSize } from './points.js';
import { prepare } from './prepare.js';
import { Sweep } from './reader.js';
import { bundlesOf, type Bundles } from './setups.js';
import { entryIn, openSweepFile, SweepStore } from './store.js';
import type { SwitchboardOptions } from './switchboard.js';

export interface SweepProgress {
  /** The sweep's file, if it has one. */
  file: string | null;
  /** The runs that have ended, in earlier sittings too, and all of them. */
  done: number;
  runs: number;
}

/** How a sweep is carried out. None of it changes a result, except that `maxFailures` says when a run has failed. */
export interface ExecutionOptions extends SwitchboardOptions, ExecutorOptions {
  maxFailures?: number;
  onStart?(start: SweepProgress & { layout: Layout; notes: string[] }): void;
  onProgress?(progress: SweepProgress): void;
}

export interface SweepOptions extends ExecutionOptions, DesignOptions, Destination {
  /** Whether to write a file in runs/ when there is no `out`. With neither, the results stay in memory. */
  save?: boolean;
}

export interface ResumeSweepOptions extends ExecutionOptions, ModuleOptions {
  /** A new total of seeds. */
  seeds?: number;
}

/** A sweep as it was left, open for reading. Close it when you are done. */
export type SweepResult = Sweep &
  Hindrance & {
    /** What the user should know about how the servers were asked. */
    notes: string[];
  };

const EXECUTION_OPTIONS = [
  ...EXECUTOR_OPTIONS,
  'maxFailures',
  'onStart',
  'onProgress',
  'onSpend',
  'onTrouble',
  'answer',
  'signal',
];

export function checkOptions(options: ExecutionOptions, own: string[]): void {
  refuseStray(options, [...own, ...EXECUTION_OPTIONS, ...MODEL_OPTIONS]);
  mostFailures(options);
  checkModelOptions(options);
}

/** Runs every condition of a design with every seed. Bad input throws an InputError before any run. */
export async function sweep(source: SweepSource, options: SweepOptions = {}): Promise<SweepResult> {
  checkOptions(options, [...DESIGN_OPTIONS, 'out', 'overwrite', 'save']);
  return withExecutor(options, (executor) => begin(source, executor, options));
}

function begin(source: SweepSource, executor: Executor, options: SweepOptions): Promise<SweepResult> {
  const prepared = prepare(source, options);
  const { layout, setups } = prepared;
  checkDestination(options, layout.files);
  const notes = [...prepared.notes, ...castModels(prepared, options)];
  const stem = layout.name === layout.scenario || layout.name === 'sweep' ? `${layout.scenario}-sweep` : layout.name;
  const lock = options.save || options.out !== undefined ? claimDestination(options, stem) : undefined;
  if (lock) for (const bytes of setups.bundles.contents.values()) rememberModule(decoded<Bundle>(bytes));
  return carryOut(SweepStore.create(lock, layout, setups.inputs), setups.bundles, executor, options, notes);
}

/** Goes on with a sweep that was stopped or killed, or gives one more seeds. */
export async function resumeSweep(file: string, options: ResumeSweepOptions = {}): Promise<SweepResult> {
  checkOptions(options, ['seeds', 'modules']);
  return withExecutor(options, (executor) => goOn(file, executor, options));
}

function goOn(file: string, executor: Executor, options: ResumeSweepOptions): Promise<SweepResult> {
  let database: Database | undefined;
  let lock: WriteLock | undefined;
  let opened: [SweepStore, Bundles];
  try {
    database = openSweepFile(file, false);
    lock = new WriteLock(file);
    const layout = entryIn<Layout>(database, 'layout');
    checkBuild(file, layout.engine);
    addSeeds(layout, options.seeds ?? layout.seeds.length);
    const bundles = bundlesOf(
      database,
      layout.conditions.map(({ recipe }) => recipe.setup),
      options,
    );
    lineupOf(layout, options);
    opened = [new SweepStore(database, layout, lock), bundles];
  } catch (error) {
    database?.close();
    lock?.release();
    throw asDamage(file, error);
  }
  return carryOut(...opened, executor, options, []);
}

function addSeeds({ seeds, conditions }: Layout, total: number): void {
  if (!Number.isInteger(total) || total < seeds.length)
    throw new InputError(`this sweep has ${seeds.length} seeds. --seeds gives the new total, so it cannot be fewer.`);
  checkSize(total * conditions.length, 'runs');
  const taken = new Set(seeds);
  for (let next = Number.isSafeInteger(+seeds.at(-1)!) ? +seeds.at(-1)! : 0; seeds.length < total;)
    if (!taken.has(`${++next}`)) seeds.push(`${next}`);
}
