import { isDefinition, type Definition } from '../authoring/definition.js';
import { mechanics } from '../mechanics/index.js';
import { minds } from '../minds/index.js';
import { schedules } from '../schedules/index.js';
import { InputError, suggest } from '../world/problems.js';
import { exportsOf, isModulePath } from './modules.js';
import type { Instance, Planning } from './plan.js';
import type { Path } from './source.js';
import { placeOf } from './study.js';

export const builtIn: Readonly<Record<Instance['role'], readonly Definition[]>> = {
  mechanic: mechanics,
  schedule: schedules,
  mind: minds,
};

/** The definition that an entry names: a built-in one, a module's export, or one that a program passed in. */
export function findDefinition(
  { study, inputs }: Planning,
  role: Instance['role'],
  use: string | Definition,
  path: Path,
): Definition {
  let found: unknown = use;
  if (typeof use === 'string' && isModulePath(use)) {
    const [file, name = 'default'] = use.split(/#(?=\w+$)/);
    const exports = exportsOf((study.modules[placeOf(path)] ??= inputs!.module(path, file)));
    found = exports[name];
    if (!isDefinition(found)) {
      const other = Object.keys(exports).find((key) => isDefinition(exports[key]));
      const advice = other
        ? `To use "${other}", write ${file}#${other}.`
        : `Add: export default ${role === 'mind' ? 'defineMind' : 'defineMechanic'}({ … })`;
      throw new InputError(`${file} has no ${name} export that is a ${role}. ${advice}`);
    }
  } else if (typeof use === 'string') {
    const names = builtIn[role].map(({ name }) => name);
    found = builtIn[role][names.indexOf(use)];
    if (!found)
      throw new InputError(
        `unknown ${role} "${use}". ${suggest(use, names)} For your own, give the path of its .ts file.`,
      );
  }
  const definition = found as Definition;
  const actual = definition.role === 'mind' ? 'mind' : definition.batches ? 'schedule' : 'mechanic';
  if (actual !== role && !definition.tailor)
    throw new InputError(`"${definition.name}" is a ${actual}, and this place takes a ${role}.`);
  return definition;
}
