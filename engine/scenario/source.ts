import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';

import {
  checkNesting,
  isMapping,
  readYaml,
  type Located,
  type Mapping,
  type Path,
  type Pointer,
} from '../files/yaml.js';
import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';

export { isMapping, readYaml, type Mapping, type Path, type Pointer };

/** One scenario file, or an object that stands for one. */
export interface Source extends Located {
  /** Its absolute path. Paths that it gives are relative to it. */
  file: string;
  bytes?: Buffer;
  value: Mapping;
}

/** A path as a message shows it: relative to where the user is, unless that leads far away. */
export function displayed(file: string): string {
  const near = relative(process.cwd(), file);
  return near.startsWith('..') ? file : near;
}

/** Reads a file that a user named, or says why not. */
export function readInput(file: string, mostBytes: number): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats)
    throw new InputError(`there is no file ${displayed(file)}. Paths are relative to the file that names them.`);
  if (!stats.isFile()) throw new InputError(`${displayed(file)} is not a file.`);
  if (stats.size > mostBytes) {
    throw new InputError(
      `${displayed(file)} has ${counted(stats.size)} bytes, over the limit of ${counted(mostBytes)}.`,
    );
  }
  return readFileSync(file);
}

/** The deepest file that an importer reads is personas/NAME/bootstrap_memory/associative_memory/nodes.json. */
const FOLDER_DEPTH = 6;

/** The files in and below a folder, as sorted paths from it, without hidden ones. Undefined if it is no folder. */
export function listFolder(folder: string): string[] | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const entered = new Set<string>();
  const below = (steps: string[]): string[] => {
    const here = realpathSync(join(folder, ...steps));
    if (steps.length === FOLDER_DEPTH || entered.has(here)) return [];
    entered.add(here);
    const names = readdirSync(here).filter((name) => !name.startsWith('.'));
    return names
      .sort()
      .flatMap((name) =>
        statSync(join(here, name), { throwIfNoEntry: false })?.isDirectory()
          ? below([...steps, name])
          : [[...steps, name].join('/')],
      );
  };
  return below([]);
}

export function readSource(file: string, { list = false } = {}): Source {
  const bytes = readInput(file, limits.scenarioBytes);
  return checked({ file, bytes, ...readYaml(bytes, displayed(file)) } as Source, list);
}

/** With `list`, the top level may be a list as well as a mapping. */
export function checked(source: Source, list = false): Source {
  if (!isMapping(source.value) && !(list && Array.isArray(source.value))) {
    const message = 'a scenario is a mapping of keys such as `population`. Start one with: populace init';
    throw new InputError({ where: source.locate([], 'key'), message });
  }
  checkNesting(source);
  return source;
}
