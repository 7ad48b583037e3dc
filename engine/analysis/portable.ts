import type { Header } from '../record/format.js';
import { applyParams } from '../scenario/params.js';
import { planClock } from '../scenario/plan-clock.js';
import { RECIPE_KEY } from '../scenario/recipes.js';
import { Report } from '../scenario/report.js';
import { isMapping, type Mapping } from '../scenario/source.js';

/**
 * A run's scenario as one document that needs no parent, recipe or option, with its files at new paths. `set` holds
 * what a document cannot say: an expression given for a param that stands for a number.
 */
export function portableScenario(
  { study, end }: Header,
  pathOf: (file: string) => string,
): { document: Mapping; set?: Record<string, string> } {
  const report = new Report(() => '');
  const before = applyParams(study.document, study.params, report);
  const document = structuredClone(study.document);
  const files = [
    ...Object.entries({ ...study.tables, ...study.edges, ...study.files, ...study.modules }).map(
      ([place, { file }]) => [place, file],
    ),
    ...Object.entries(study.transcripts).map(([place, { folder }]) => [place, folder]),
  ];
  let moved: unknown = document;
  for (const [place, file] of files) moved = relocated(moved, before.document, place, pathOf(file));
  const portable = moved as Mapping;
  for (const group of [portable.population].flat()) if (isMapping(group)) delete group[RECIPE_KEY];
  delete portable.$schema;
  if (end.ticks !== undefined && end.ticks !== planClock(report, before.document.clock).end.ticks)
    portable.clock = { ...(portable.clock as Mapping), run: end.ticks };

  const params = portable.params as Mapping;
  const set: Record<string, string> = {};
  const after = applyParams(portable, {}, report);
  before.params.forEach(({ name, value, uses }, at) => {
    const { uses: left, value: usual } = after.params[at];
    // A param that only named a file has nothing left to do.
    if (uses.length > 0 && left.length === 0) delete params[name];
    else if (typeof value === 'string' && typeof usual !== 'string') set[name] = value;
    else params[name] = isMapping(params[name]) ? { ...params[name], default: value } : value;
  });
  return { document: portable, set: Object.keys(set).length > 0 ? set : undefined };
}

/**
 * Puts a path at a place, whose steps are joined by slashes though a key can hold some too. A module is named by a key
 * where no text is there to replace. `given` is the same value with its params put in, for the name of an export.
 */
function relocated(value: unknown, given: unknown, place: string, path: string): unknown {
  const exported = (name: unknown) => path + (/\.[cm]?[jt]s(#\w+)$/.exec(String(name))?.[1] ?? '');
  if (typeof value === 'string') return exported(given);
  const entries = Object.entries(value as Mapping);
  const [found] = entries
    .map(([key]) => key)
    .filter((key) => place === key || place.startsWith(`${key}/`))
    .sort((a, b) => b.length - a.length);
  const changed = entries.map(([key, inner]): [string, unknown] => {
    if (key !== found) return [key, inner];
    if (place === key && typeof inner !== 'string') return [exported(key), inner];
    return [key, relocated(inner, (given as Mapping)[key], place.slice(key.length + 1), path)];
  });
  return Array.isArray(value) ? changed.map(([, inner]) => inner) : Object.fromEntries(changed);
}
