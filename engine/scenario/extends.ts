import { dirname } from 'node:path';

import { limits } from '../world/limits.js';
import { InputError, messageOf } from '../world/problems.js';
import { findScenario } from './shipped.js';
import { isMapping, readSource, type Mapping, type Path, type Source } from './source.js';

/** How many levels of each section are merged with the parent's. Below that, and elsewhere, the child replaces. */
const MERGED: Readonly<Record<string, number>> = {
  params: 1,
  clock: 1,
  networks: 1,
  metrics: 1,
  surveys: 1,
  grid: 1,
  plane: 1,
  llm: 2,
  mechanics: 3,
};

/** A scenario with all that it extends merged in. */
export interface Merged {
  value: Mapping;
  sources: Source[];
  /** The file that a part came from, and the part's path in that file. */
  origin(path: Path): [Source, Path];
}

export function mergeParents(source: Source, children: readonly string[] = []): Merged {
  const { extends: name, ...own } = source.value;
  if (name === undefined) return { value: own, sources: [source], origin: (path) => [source, path] };
  return extend(mergeParents(readParent(source, name, children), [...children, source.file]), source);
}

export function extend(parent: Merged, source: Source): Merged {
  const { extends: _, ...own } = source.value;
  // A variant is its own study, and takes no name, description or validation from its parent.
  const inherited = { ...parent.value, name: undefined, description: undefined, validation: undefined };
  const value = merge(inherited, own, (key) => MERGED[key] ?? 0);
  if (isMapping(value.params) && isMapping(parent.value.params)) keepDescriptions(value.params, parent.value.params);

  const added = Array.isArray(own.events) ? (own.events as unknown[]) : undefined;
  const before = added && Array.isArray(parent.value.events) ? (parent.value.events as unknown[]) : [];
  if (added) value.events = [...before, ...added];

  const origin = (path: Path): [Source, Path] => {
    const [section, index, ...rest] = path;
    if (section === 'events' && added && typeof index === 'number') {
      return index < before.length ? parent.origin(path) : [source, [section, index - before.length, ...rest]];
    }
    const merged = path.slice(0, 1 + (MERGED[section] ?? 0));
    return depthOf(own, merged) >= depthOf(inherited, merged) ? [source, path] : parent.origin(path);
  };
  return { value, sources: [source, ...parent.sources], origin };
}

function readParent(source: Source, name: unknown, children: readonly string[]): Source {
  const refuse = (message: string) => new InputError({ where: source.locate(['extends'], 0), message });
  if (typeof name !== 'string') throw refuse("`extends` takes a path or a shipped scenario's name.");
  let file: string;
  try {
    file = findScenario(name, dirname(source.file));
  } catch (error) {
    throw refuse(messageOf(error));
  }
  if (file === source.file || children.includes(file))
    throw refuse(`"${name}" extends this scenario in turn. Break the circle.`);
  if (children.length >= limits.nesting)
    throw refuse(`scenarios extend one another past the limit of ${limits.nesting}.`);
  return readSource(file);
}

/** `null` removes what the parent has. */
function merge(parent: Mapping, child: Mapping, levelsOf: (key: string) => number): Mapping {
  const merged = new Map(Object.entries(parent));
  for (const [key, value] of Object.entries(child)) {
    const [base, levels] = [merged.get(key), levelsOf(key)];
    if (value === null && base !== undefined) merged.delete(key);
    else
      merged.set(key, levels > 0 && isMapping(base) && isMapping(value) ? merge(base, value, () => levels - 1) : value);
  }
  return Object.fromEntries([...merged].filter(([, value]) => value !== undefined));
}

/** `agents: 500` over a described param changes only its default. */
function keepDescriptions(params: Mapping, parent: Mapping): void {
  for (const [name, value] of Object.entries(params)) {
    if (isMapping(parent[name]) && !isMapping(value)) params[name] = { ...parent[name], default: value };
  }
}

function depthOf(value: unknown, [step, ...rest]: Path): number {
  return step !== undefined && isMapping(value) && value[step] !== undefined ? 1 + depthOf(value[step], rest) : 0;
}
