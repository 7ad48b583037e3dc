import { dirname } from 'node:path';

import { limits } from '../world/limits.js';
import { InputError } from '../world/problems.js';
import type { Merged } from './extends.js';
import { isMapping, readSource, type Mapping, type Path, type Source } from './source.js';

/** Keeps the `from` that a recipe replaced, so that a param in it still counts as used. */
export const RECIPE_KEY = 'from recipe';

/** A population group, and the place that each part of it came from. */
interface Traced {
  value: unknown;
  origin(inner: Path): [Source, Path];
}

/** The YAML file that a `from` names, if it names one. `folder` is that of the file that holds the `from`. */
type Finder = (from: string, folder: string) => string | undefined;

/** A scenario with the groups of its recipe files in place of the groups that name them. */
export function mergeRecipes(merged: Merged, find: Finder): Merged {
  const sources = [...merged.sources];
  const expand = (group: Traced, users: readonly string[]): Traced[] => {
    if (!isMapping(group.value) || typeof group.value.from !== 'string') return [group];
    const file = find(group.value.from, dirname(group.origin(['from'])[0].file));
    if (file === undefined) return [group];
    if (users.includes(file) || users.length >= limits.nesting)
      throw refusal(group, ['from'], 'these recipes come from one another without end. Break the circle.');
    const source = readSource(file, { list: true });
    if ('cast' in source.value) return [group];
    if ('population' in source.value)
      throw refusal(group, ['from'], 'this is a scenario, not a recipe. Build on it with `extends`.');
    sources.push(source);
    const parts = groupsOf(source.value, (inner) => [source, inner]).flatMap((part) => expand(part, [...users, file]));
    return parts.map((part, index) => overlay(part, group, shareOf(group, parts, index)));
  };

  const { population } = merged.value;
  const groups = groupsOf(population, (inner) => merged.origin(['population', ...inner])).flatMap((group) =>
    expand(group, []),
  );
  if (sources.length === merged.sources.length) return merged;
  return {
    sources,
    value: { ...merged.value, population: groups.map(({ value }) => value) },
    origin(path) {
      const [section, index, ...inner] = path;
      return section === 'population' && typeof index === 'number' ? groups[index].origin(inner) : merged.origin(path);
    },
  };
}

const groupsOf = (value: unknown, origin: Traced['origin']): Traced[] =>
  Array.isArray(value)
    ? value.map((item: unknown, index) => ({ value: item, origin: (inner) => origin([index, ...inner]) }))
    : [{ value, origin }];

function refusal(group: Traced, inner: Path, message: string): InputError {
  const [source, path] = group.origin(inner);
  return new InputError({ where: source.locate(path, 0), message });
}

/** The user's keys and fields replace the recipe's. A replaced field keeps its place, so those below it follow it. */
function overlay(recipe: Traced, user: Traced, share: Mapping): Traced {
  if (!isMapping(recipe.value)) throw refusal(recipe, [], 'a recipe is a group, such as { count: 100, fields: … }.');
  const { from, ...own } = { ...(user.value as Mapping), ...share };
  const value: Mapping = { ...recipe.value, ...own, [RECIPE_KEY]: [recipe.value[RECIPE_KEY], from] };
  const base = recipe.value;
  const merged = ['fields', 'codebook', 'rake'].filter((key) => isMapping(own[key]) && isMapping(base[key]));
  for (const key of merged) value[key] = { ...(base[key] as Mapping), ...(own[key] as Mapping) };
  // Giving a column labels must not bring its missing codes back as answers.
  for (const [column, entry] of merged.includes('codebook') ? Object.entries(own.codebook as Mapping) : []) {
    const earlier = (base.codebook as Mapping)[column];
    if (isMapping(earlier) && isMapping(entry)) (value.codebook as Mapping)[column] = { ...earlier, ...entry };
  }
  const isOwn = ([key, name]: Path): boolean =>
    key === undefined ||
    (merged.includes(`${key}`) && name ? Object.hasOwn(own[key] as Mapping, name) : Object.hasOwn(own, key));
  return { value, origin: (inner) => (isOwn(inner) ? user : recipe).origin(inner) };
}

/** Where a recipe has several groups: one group's part of the user's `count`, and its name under the user's. */
function shareOf(user: Traced, parts: readonly Traced[], index: number): Mapping {
  if (parts.length === 1) return {};
  const { count, name } = user.value as Mapping;
  const groups = parts.map(({ value }) => (isMapping(value) ? value : {}));
  const share: Mapping =
    typeof name === 'string' ? { name: `${name} ${(groups[index].name as string) ?? index + 1}` } : {};
  if (count === undefined) return share;
  const counts = groups.map((group) => (typeof group.count === 'number' ? group.count : NaN));
  const upTo = (end: number) => counts.slice(0, end).reduce((sum, each) => sum + each, 0);
  if (!(upTo(counts.length) > 0)) {
    const message =
      "this is shared out by the counts of the recipe's groups. Give each of them a number as its `count`.";
    throw refusal(user, ['count'], message);
  }
  const [start, end] = [index, index + 1].map((at) => upTo(at) / upTo(counts.length));
  if (Number.isInteger(count)) share.count = Math.round(Number(count) * end) - Math.round(Number(count) * start);
  // Params are put in later, so a count that holds one is shared out by an expression.
  if (typeof count === 'string' && count.includes('$'))
    share.count = `round((${count}) * ${end}) - round((${count}) * ${start})`;
  return share;
}
