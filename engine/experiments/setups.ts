import { modulesNamed } from '../conduct/header.js';
import type { ModuleOptions } from '../conduct/recording.js';
import type { Database } from '../record/sqlite.js';
import { addEvents } from '../scenario/added-events.js';
import { loadVariant, Scenario } from '../scenario/load.js';
import type { Bundle } from '../scenario/modules.js';
import { findModule } from '../scenario/named-modules.js';
import type { Mapping, Path, Source } from '../scenario/source.js';
import { InputError } from '../world/problems.js';
import type { ReadDesign } from './design.js';
import { decoded, encoded, hashOf, type Job, type Recipe, type Setup } from './jobs.js';
import { loadSetup, scenarioOf } from './runner.js';
import type { Arm } from './schema.js';
import { inputIn } from './store.js';

/** What one condition does to the scenario. */
export type Treatment = Pick<Arm, 'scenario' | 'mind' | 'model' | 'schedule' | 'ticks'> &
  Pick<Recipe, 'params' | 'changes'> & { with?: Mapping; path: Path };

/** Bundled modules for jobs to fetch. They are never stored, since no code is run from a file of results. */
export class Bundles {
  readonly hashes: Job['modules'] = {};
  readonly contents = new Map<string, Uint8Array>();

  add(bundle: Bundle): void {
    if (bundle.hash in this.hashes) return;
    const bytes = encoded(bundle);
    this.contents.set((this.hashes[bundle.hash] = hashOf(bytes)), bytes);
  }
}

/** Modules come from the user's disk, and only if they are unchanged. No code in the file is ever run. */
export function bundlesOf(database: Database, setups: readonly string[], { modules }: ModuleOptions): Bundles {
  const bundles = new Bundles();
  for (const hash of new Set(setups)) {
    for (const wanted of Object.values(decoded<Setup>(inputIn(database, hash)).study.modules)) {
      if (wanted.hash in bundles.hashes) continue;
      const found = findModule(wanted, modules);
      if (!found)
        throw new InputError(
          `${database.name} needs the module ${wanted.file} as it was, and that has changed or is gone, or you have never run it. Name a folder that holds it, with --modules.`,
        );
      bundles.add(found);
    }
  }
  return bundles;
}

/** A recipe's scenario, from a sweep's file. */
export async function storedScenario(
  database: Database,
  recipe: Recipe,
  options: ModuleOptions = {},
): Promise<Scenario> {
  const { hashes, contents } = bundlesOf(database, [recipe.setup], options);
  const input = (hash: string) => Promise.resolve(contents.get(hash) ?? inputIn(database, hash));
  return scenarioOf(await loadSetup(recipe.setup, hashes, { input }), recipe);
}

/** Loads a design's scenarios. Conditions that differ only in numbers share one reading of the files. */
export class Setups {
  /** Setups and files, by the hash of their content. */
  readonly inputs = new Map<string, Uint8Array>();
  readonly bundles = new Bundles();
  readonly files = new Set<string>();
  private readonly loaded = new Map<string, { scenario: Scenario; hash: string }>();
  private readonly shaping = new Set<string>();

  constructor(private readonly read: ReadDesign) {}

  /** The scenario before any arm or factor. */
  base(): Scenario {
    const { design } = this.read;
    const scenario = this.load({ ...design, with: undefined, params: design.set ?? {}, path: [] });
    const { study, params } = scenario.plan;
    const options = [...Object.values(study.tables), ...Object.values(study.edges)].flatMap((file) =>
      Object.keys(file.options),
    );
    for (const { name, uses } of params)
      if (uses.flat().some((step) => options.includes(`${step}`))) this.shaping.add(name);
    return scenario;
  }

  make(treatment: Treatment): { scenario: Scenario; recipe: Recipe } {
    const { params, changes, ticks } = treatment;
    // Text can name a file, and a few numbers say how one is read.
    const read = Object.entries(params).filter(([name, value]) => typeof value === 'string' || this.shaping.has(name));
    const key = JSON.stringify([treatment.scenario, treatment.mind, treatment.schedule, treatment.with, read]);
    if (!this.loaded.has(key))
      this.loaded.set(key, this.stored(this.load({ ...treatment, params: Object.fromEntries(read) })));
    const { scenario, hash } = this.loaded.get(key)!;
    let plan = scenario.plan.changed({ params, changes: {} });
    if (changes) {
      try {
        ({ plan } = addEvents(plan.study, changes, changes.time));
      } catch (error) {
        throw error instanceof InputError ? this.relocated(error, treatment.path) : error;
      }
    }
    return {
      scenario: new Scenario(plan, scenario.data, scenario.files),
      recipe: { setup: hash, params, ticks, changes },
    };
  }

  /** Points the faults of added events at the design. */
  private relocated({ problems }: InputError, path: Path): InputError {
    const steps = (where = '') => (where.startsWith('--set ') ? ['set', where.slice(6)] : where.split('.'));
    return new InputError(
      problems.map(({ where, message }) => ({
        where: this.read.report.locate([...path, ...steps(where)], 0),
        message,
      })),
    );
  }

  private load({ scenario, mind, schedule, with: own, params, path }: Treatment): Scenario {
    const { design, source, folder, report } = this.read;
    const layer = (value: Mapping | null | undefined, ...at: Path): Source[] =>
      value
        ? [{ file: source.file, value, locate: (inner, pointer) => report.locate([...at, ...inner], pointer) }]
        : [];
    const scheduled = design.vary?.schedule ? ['vary'] : schedule === design.schedule ? [] : path;
    const over = [
      ...layer(design.with, 'with'),
      ...layer(own, ...path, 'with'),
      ...layer(schedule === undefined ? undefined : { schedule }, ...scheduled),
    ];
    return loadVariant(scenario!, { set: params, mind }, { folder, over });
  }

  private stored(scenario: Scenario): { scenario: Scenario; hash: string } {
    const { study, instances } = scenario.plan;
    const local = instances.find((instance) => instance.local);
    if (local)
      throw new InputError(
        `"${local.name}" was passed in as an object, which a sweep cannot keep. Name its file instead.`,
      );
    const keep = (bytes: Uint8Array): string => {
      const hash = hashOf(bytes);
      this.inputs.set(hash, bytes);
      return hash;
    };
    for (const file of scenario.files.keys()) this.files.add(file);
    for (const bundle of Object.values(study.modules)) this.bundles.add(bundle);
    const setup: Setup = {
      study: { ...study, params: {}, modules: modulesNamed(study) },
      files: Object.fromEntries([...scenario.files].map(([file, bytes]) => [file, keep(bytes)])),
    };
    return { scenario, hash: keep(encoded(setup)) };
  }
}
