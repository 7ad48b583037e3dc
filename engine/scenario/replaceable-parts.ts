import { basename } from 'node:path';

import { Replaceable, type Part } from '../authoring/replaceable.js';
import { InputError, suggest } from '../world/problems.js';
import { exportsOf, isModulePath } from './modules.js';
import { mapInstances } from './plan-settings.js';
import type { Planning } from './plan.js';
import type { Mapping, Path } from './source.js';
import { placeOf } from './study.js';

/** The settings with each part that they name found, or nothing if one of them is not. */
export function findParts(planning: Planning, values: Mapping, path: Path): Mapping | undefined {
  let sound = true;
  const settings = mapInstances<Replaceable>(Replaceable, values, ({ use, builtIn }, inside) => {
    const at = [...path, ...inside];
    const part = planning.report.attempt(at, () =>
      isModulePath(use) ? exported(planning, use, builtIn[0].role, at) : named(use, builtIn),
    );
    sound &&= part !== undefined;
    return part && new Replaceable(use, builtIn, part);
  });
  return sound ? (settings as Mapping) : undefined;
}

function named(use: string, builtIn: readonly Part[]): Part {
  const names = builtIn.map(({ name }) => name);
  if (names.includes(use)) return builtIn[names.indexOf(use)];
  throw new InputError(
    `unknown ${builtIn[0].role} "${use}". ${suggest(use, names)} For your own, give the path of its .ts file.`,
  );
}

function exported({ study, inputs }: Planning, use: string, role: string, at: Path): Part {
  const [file, name = 'default'] = use.split(/#(?=\w+$)/);
  const known = study.modules[placeOf(at)];
  const bundle = known ?? (inputs && (study.modules[placeOf(at)] = inputs.module(at, file)));
  if (!bundle || basename(bundle.file) !== basename(file))
    throw new InputError(`a change cannot bring in ${file}: a run has only the modules that it starts with.`);
  const part = exportsOf(bundle)[name] as Part | undefined;
  if (part?.role === role) return part;
  const define = `define${role[0].toUpperCase()}${role.slice(1)}`;
  throw new InputError(`${file} has no ${name} export that is a ${role}. Add: export default ${define}({ … })`);
}
