import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { engineVersion } from '../conduct/header.js';
import type { Hindrance } from '../conduct/hindrance.js';
import { Stopped, Unanswered } from '../master/failure.js';
import { haltAt, leftOf, limitsOf, NO_SPEND, plus } from '../models/budget.js';
import { ModelHalt } from '../models/halt.js';
import { givenOf, limitsShape, type Limits } from '../models/options.js';
import type { Spend } from '../record/calls.js';
import type { Destination } from '../record/destination.js';
import { beingWritten, isBeingWritten } from '../record/lock.js';
import { removeDatabase } from '../record/sqlite.js';
import { isSweepFile } from '../record/sweep-file.js';
import { InputError, messageOf } from '../world/problems.js';
import { checkBuild } from './build.js';
import { castModels } from './casting.js';
import { DerivedDesign, type ReadDesign } from './design.js';
import { withExecutor } from './executors.js';
import type { Executor } from './jobs.js';
import type { Layout } from './layout.js';
import { prepare } from './prepare.js';
import { openSweep, type Sweep } from './reader.js';
import { resumeSweep, sweep, type ExecutionOptions } from './sweep.js';

export interface CampaignOptions extends ExecutionOptions, Destination {
  /** The folder of results. By default, a new one in runs/. One that is there already is gone on with. */
  out?: string;
}

/** What the results of a calibration and of an audit have in common. It is plain data, and is saved as JSON. */
export interface CampaignResult<Kind extends 'calibration' | 'audit' = 'calibration' | 'audit'> extends Hindrance {
  kind: Kind;
  name: string;
  description?: string;
  folder: string;
  populace: string;
  /** `running` is left in the file by a process that was killed. */
  status: 'running' | 'stopped' | 'done';
  reason: string | null;
  /** The limits that the user has given, which hold over all sittings. */
  limits: Limits;
  /** What it wrote in its folder. Those ending in .sqlite are sweeps, but for `respondents.sqlite`, which is a run. */
  files: string[];
  /** Over all sittings, but for the seconds of one that was killed. */
  cost: { runs: number; turns: number; seconds: number; model: Spend };
  /** How many of those runs failed. */
  failedRuns: number;
  /** What was spent on models for each of the files. */
  spends: Record<string, Spend>;
  notes: string[];
}

const RESULT_FILES = { calibration: 'calibration.json', audit: 'audit.json' } as const;

export const kindIn = (folder: string): CampaignResult['kind'] | undefined =>
  (['audit', 'calibration'] as const).find((kind) => existsSync(join(folder, RESULT_FILES[kind])));

/** Where a campaign's results go, unless that is taken. Later ones get .2, .3 and so on. */
export const usualFolder = (name: string, kind: CampaignResult['kind']): string =>
  join('runs', name.endsWith(kind) ? name : `${name}-${kind}`);

/** What a folder holds, finished or not. */
export function resultIn<Kind extends CampaignResult['kind']>(folder: string, kind: Kind): CampaignResult<Kind> {
  const file = join(folder, RESULT_FILES[kind]);
  try {
    const result = JSON.parse(readFileSync(file, 'utf8')) as CampaignResult<Kind>;
    if (result.kind !== kind || !Array.isArray(result.files)) throw new Error('it is of another kind');
    return { ...result, folder };
  } catch (error) {
    throw new InputError(`${folder} holds no ${kind} that can be read (${messageOf(error)}). Name another folder.`);
  }
}

const essenceOf = ({ conditions, seeds, outcomes }: Layout): string =>
  JSON.stringify([conditions.map(({ recipe, models }) => [recipe, models]), seeds, outcomes]);

/** Sweeps that follow one another in one folder, on the same workers and under one budget. Each is a stage. */
export class Campaign<Kind extends CampaignResult['kind']> {
  readonly folder: string;
  readonly notes = new Set<string>();
  private readonly began = performance.now();
  private readonly earlier: CampaignResult | undefined;
  private readonly execution: ExecutionOptions;
  private executor: Executor | undefined;
  private readonly limits: Limits;
  private readonly files: Set<string>;
  private readonly replaced: string[];
  private readonly cost = { runs: 0, turns: 0 };
  private failedRuns = 0;
  private readonly spends: Map<string, Spend>;

  constructor(
    private readonly kind: Kind,
    private readonly read: ReadDesign<{ description?: string }>,
    { out, overwrite, ...execution }: CampaignOptions,
  ) {
    this.execution = execution;
    this.folder = out ?? freeFolder(usualFolder(read.name, kind));
    if (existsSync(this.folder) && !statSync(this.folder).isDirectory())
      throw new InputError(`${this.folder} is a file, and the results are a folder. Choose another name.`);
    const found =
      existsSync(this.folder) && readdirSync(this.folder).length > 0 ? resultIn(this.folder, kind) : undefined;
    const paths = found?.files.map((file) => join(this.folder, basename(file))) ?? [];
    const busy = paths.find((file) => existsSync(file) && isBeingWritten(file));
    if (busy) throw beingWritten(busy);
    this.replaced = overwrite ? paths : [];
    this.earlier = overwrite ? undefined : found;
    this.files = new Set(this.earlier?.files);
    this.spends = new Map(Object.entries(this.earlier?.spends ?? {}));
    this.limits = limitsOf(givenOf(execution, limitsShape), this.earlier?.limits, this.spend());
  }

  /** Does the work, which fills in `found`, and saves that however the work ends. */
  conduct<Found extends object>(found: Found, work: () => Promise<void>): Promise<CampaignResult<Kind> & Found> {
    return withExecutor(this.execution, (executor) => {
      this.executor = executor;
      this.begin();
      return this.saving(found, work);
    });
  }

  private begin(): void {
    try {
      mkdirSync(this.folder, { recursive: true });
      // Only now, so that a command that is refused costs no results.
      for (const file of this.replaced) removeDatabase(file);
      this.save({ status: 'running', reason: null });
    } catch (error) {
      throw new InputError(`${this.folder} cannot be written: ${messageOf(error)}. Choose another place with --out.`);
    }
  }

  private async saving<Found extends object>(found: Found, work: () => Promise<void>) {
    try {
      await work();
      return this.save({ status: 'done', reason: null }, found);
    } catch (error) {
      // A command that is refused must not undo the results of an earlier one.
      if (error instanceof InputError && this.earlier) {
        this.write({ ...this.earlier, files: [...this.files], spends: Object.fromEntries(this.spends) });
        throw error;
      }
      // A stage knows only what was left for it.
      const [[name, raised] = []] = Object.entries((error instanceof ModelHalt && error.raise) || {}) as [
        keyof Limits,
        number,
      ][];
      const limit = name && this.limits[name];
      const halt = limit === undefined ? undefined : haltAt(name!, limit, Math.max(2 * limit, limit + raised!));
      const why = {
        reason: messageOf(halt ?? error),
        raise: halt?.raise,
        unanswered: error instanceof Unanswered || undefined,
      };
      const result = this.save({ status: 'stopped', ...why }, found);
      if (error instanceof Stopped || error instanceof ModelHalt) return result;
      throw error;
    }
  }

  /** Runs a sweep, or what is left of it, and reads it. */
  async stage<Read>(name: string, design: DerivedDesign, read: (sweep: Sweep) => Read): Promise<Read> {
    const file = `${name}.sqlite`;
    const out = this.file(file);
    const options: ExecutionOptions = {
      ...{ ...this.asking(file), executor: this.executor, queue: undefined, workers: undefined },
      onStart: (start) => {
        // Some stages of a study with models run on rules on purpose.
        for (const note of start.notes) if (this.cost.runs === 0) this.notes.add(note);
        this.execution.onStart?.(start);
      },
    };
    const result = await (this.isBegun(out, design)
      ? resumeSweep(out, options)
      : sweep(design, { ...options, out, overwrite: true }));
    try {
      this.spent(file, result.spend, result.notes);
      this.cost.runs += result.cells.length;
      this.failedRuns += result.cells.filter(({ status }) => status === 'failed').length;
      this.cost.turns += result.cells.reduce((sum, { turns }) => sum + (turns ?? 0), 0);
      if (result.status !== 'done') throw stoppage(result);
      return read(result);
    } finally {
      result.close();
    }
  }

  /** The options for the calls of one file, with what the others leave of the budget. Report its whole spend to `spent`. */
  asking(file: string): ExecutionOptions {
    const before = this.spend(file);
    return {
      ...{ ...this.execution, ...leftOf(this.limits, before) },
      onSpend: (spend) => this.execution.onSpend?.(plus(before, spend)),
    };
  }

  spent(file: string, spend: Spend, notes: readonly string[]): void {
    if (spend.calls > 0) this.spends.set(file, spend);
    for (const note of notes) this.notes.add(note);
  }

  /** The path for a file of its own. */
  file(name: string): string {
    if (this.files.size < this.files.add(name).size) this.save({ status: 'running', reason: null });
    return join(this.folder, name);
  }

  private spend(without?: string): Spend {
    return [...this.spends].reduce((sum, [file, spend]) => (file === without ? sum : plus(sum, spend)), NO_SPEND);
  }

  private isBegun(file: string, design: DerivedDesign): boolean {
    if (!isSweepFile(file)) return false;
    const stored = openSweep(file);
    stored.close();
    checkBuild(file, stored.layout.engine);
    const prepared = prepare(design, {});
    castModels(prepared, this.execution);
    if (essenceOf(stored.layout) === essenceOf(prepared.layout)) return true;
    throw new InputError(
      `${file} was made from other inputs or settings. Put those back, choose another folder, or start again with --force.`,
    );
  }

  private save<Found>(ending: Pick<CampaignResult, 'status' | 'reason' | 'raise' | 'unanswered'>, found?: Found) {
    const { kind, folder, read, earlier } = this;
    const seconds = (earlier?.cost.seconds ?? 0) + (performance.now() - this.began) / 1_000;
    const result: CampaignResult<Kind> = {
      ...{ kind, name: read.name, description: read.design.description, folder, populace: engineVersion(), ...ending },
      limits: { ...earlier?.limits, ...givenOf(this.execution, limitsShape) },
      ...{
        files: [...this.files],
        cost: { ...this.cost, seconds, model: this.spend() },
        failedRuns: this.failedRuns,
        spends: Object.fromEntries(this.spends),
        notes: [...this.notes],
      },
    };
    return this.write({ ...result, ...found! });
  }

  private write<Result extends CampaignResult>(result: Result): Result {
    const file = join(this.folder, RESULT_FILES[this.kind]);
    writeFileSync(`${file}.part`, `${JSON.stringify(result, null, 2)}\n`);
    renameSync(`${file}.part`, file);
    return result;
  }
}

/** What a stage that was stopped throws, to stop its campaign. */
export const stoppage = ({
  reason,
  raise,
  unanswered,
}: Pick<CampaignResult, 'reason' | 'raise' | 'unanswered'>): Error =>
  raise ? new ModelHalt(reason!, raise) : new (unanswered ? Unanswered : Stopped)(reason!);

function freeFolder(usual: string): string {
  for (let attempt = 1; ; attempt++) {
    const folder = attempt === 1 ? usual : `${usual}.${attempt}`;
    if (!existsSync(folder)) return folder;
  }
}
