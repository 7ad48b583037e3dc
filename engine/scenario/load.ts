import { dirname, parse, resolve } from 'node:path';

import type { Scalar } from '../expressions/vocabulary.js';
import { limits } from '../world/limits.js';
import { compile } from './compile.js';
import { Data } from './data.js';
import { mergeParents } from './extends.js';
import { bundle } from './modules.js';
import type { Plan } from './plan.js';
import { findScenario } from './shipped.js';
import { checked, isMapping, readInput, readSource, type Mapping, type Path, type Source } from './source.js';
import type { Inputs, Study } from './study.js';

/** A scenario that has been read and checked. It can be simulated any number of times. */
export class Scenario {
  /** @internal */
  constructor(
    /** @internal */ readonly plan: Plan,
    /** @internal */ readonly data: Data,
    /** @internal Every file that it was read from, for the run file. */ readonly files: ReadonlyMap<
      string,
      Uint8Array
    >,
  ) {}

  get name(): string {
    return this.plan.study.name;
  }
}

/** A path, the name of a shipped scenario, or an object of the same shape as a scenario file. */
export type ScenarioSource = string | Mapping;

export interface LoadOptions {
  /** Values for the scenario's params. */
  set?: Readonly<Record<string, Scalar>>;
  /** The mind of every agent, in place of the scenario's `minds`: a built-in name, or a module's path. */
  mind?: string;
}

/** Reads and checks a scenario. Throws an InputError that lists everything that is wrong with it. */
export function loadScenario(given: ScenarioSource, { set = {}, mind }: LoadOptions = {}): Scenario {
  const source = typeof given === 'string' ? readSource(findScenario(given, '.')) : objectSource(given);
  const merged = mergeParents(source);
  const document = mind === undefined ? merged.value : { ...merged.value, minds: [{ use: mind }] };
  const fromOutside = (path: Path) => mind !== undefined && path[0] === 'minds';

  const files = new Map<string, Uint8Array>(
    merged.sources.flatMap(({ file, bytes }) => (bytes ? [[file, bytes]] : [])),
  );
  const data = new Data((file) => {
    if (!files.has(file)) files.set(file, readInput(file, limits.dataFileBytes));
    return files.get(file)!;
  });
  /** A path is relative to whatever gave it: the command line, or the file with the param or the entry. */
  const fileAt = (path: Path, name: string): string => {
    const written = path.reduce<unknown>((inner, step) => (inner as Mapping | undefined)?.[step], document);
    const param = typeof written === 'string' && written.startsWith('$') ? written.slice(1) : undefined;
    const outside = fromOutside(path) || (param !== undefined && Object.hasOwn(set, param));
    const folder = outside ? '.' : dirname(merged.origin(param ? ['params', param] : path)[0].file);
    return resolve(folder, name.replaceAll('\\', '/'));
  };
  const inputs: Inputs = {
    table: (path, name, options) => data.summariseTable({ file: fileAt(path, name), options }),
    edges: (path, name, options) => data.summariseEdges({ file: fileAt(path, name), options }),
    module(path, name) {
      const { sources, ...bundled } = bundle(fileAt(path, name));
      for (const [file, bytes] of sources) files.set(file, bytes);
      return bundled;
    },
  };
  const stem = parse(source.file).name;
  const name = typeof document.name === 'string' ? document.name : stem;
  const study: Study = { name, stem, document, params: { ...set }, changes: {}, tables: {}, edges: {}, modules: {} };
  const locate = (path: Path, pointer: 'key' | number): string => {
    const [from, inner] = merged.origin(path);
    return fromOutside(path) ? '--mind' : from.locate(inner, pointer);
  };
  return new Scenario(compile(study, locate, inputs), data, files);
}

function objectSource(value: Mapping): Source {
  const locate = (path: Path) => ['scenario', ...path].join('.');
  const defined = isMapping(value)
    ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined))
    : value;
  return checked({ file: resolve('scenario'), value: defined, locate });
}
