import { types } from 'node:util';

import { isDefinition, type Definition } from '../authoring/definition.js';
import { mechanics } from '../mechanics/index.js';
import { minds } from '../minds/index.js';
import { schedules } from '../schedules/index.js';
import type { Fields } from '../world/fields.js';
import { limits } from '../world/limits.js';
import { InputError, suggest } from '../world/problems.js';
import { HANDLE_NAMES } from '../world/view.js';
import { exportsOf, isModulePath } from './modules.js';
import type { Instance, Planning } from './plan.js';
import { IDENTIFIER } from './schema.js';
import type { Path } from './source.js';
import { placeOf } from './study.js';

export const builtIn: Readonly<Record<Instance['role'], readonly Definition[]>> = {
  mechanic: mechanics,
  schedule: schedules,
  mind: minds,
};

/** What contexts have already, and so cannot be the name of something in `uses`. */
const CONTEXT_NAMES = [
  ...['agents', 'tables', 'globals', 'settings', 'settingsOf', 'own', 'clock', 'random', 'spawn', 'remove', 'note'],
  ...['me', 'event', 'call', 'index', 'happen', 'batch', 'eligible', 'chosen', 'part'],
];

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

/** What the type checker would have told the author, who may not have run it. */
export function faultsOf(definition: Definition): string[] {
  const { fields, persona, globals, tables, actions, happenings, uses, callDepth = 0 } = definition;
  const faults: string[] = [];
  const check = (
    declared: Fields | undefined,
    where: string,
    reserved: readonly string[],
    needsLabels = true,
  ): void => {
    for (const [name, field] of Object.entries(declared ?? {})) {
      const fault = (text: string) => faults.push(`"${name}" in ${where} ${text}`);
      if (reserved.includes(name) || !IDENTIFIER.test(name)) fault('cannot have that name. Rename it.');
      if (
        !['number', 'integer', 'flag', 'category', 'text', 'reference', 'vector'].includes(field?.type) ||
        '_zod' in field
      ) {
        fault(
          'is not a field. Declare it with number(), integer(), flag(), category([…]), text(), reference() or vector(n).',
        );
      } else if (
        field.type === 'category' &&
        needsLabels &&
        (!field.labels?.length || new Set(field.labels).size < field.labels.length)
      ) {
        fault("needs a list of distinct labels, as in category(['a', 'b']).");
      } else if (field.type === 'vector' && !(Number.isInteger(field.length) && field.length! > 0))
        fault('needs a length of 1 or more.');
      else if (field.table !== undefined && field.table !== 'agents' && !Object.hasOwn(tables, field.table)) {
        fault(
          `refers to an unknown table "${field.table}". ${suggest(field.table, ['agents', ...Object.keys(tables)])}`,
        );
      }
    }
  };
  if (typeof definition.name !== 'string' || definition.name === '') faults.push('it needs a `name`.');
  check(fields, '`fields`', [...HANDLE_NAMES, ...Object.keys(persona), 'tick', 'time']);
  check(persona, '`persona`', HANDLE_NAMES, false);
  check(globals, '`globals`', HANDLE_NAMES);
  for (const [name, table] of Object.entries(tables)) {
    if (['agents', 'globals'].includes(name)) faults.push(`a table cannot be named "${name}".`);
    check(table, `the table "${name}"`, HANDLE_NAMES);
  }
  for (const [name, outcome] of Object.entries({ ...happenings, ...actions })) {
    if (Object.hasOwn(actions, name) && Object.hasOwn(happenings, name))
      faults.push(`"${name}" is both an action and a happening. Rename one.`);
    if (typeof outcome.resolve !== 'function') faults.push(`"${name}" needs a \`resolve\` function.`);
    check(outcome.takes, `the arguments of "${name}"`, ['__proto__']);
  }
  for (const [name, need] of Object.entries(uses)) {
    if (CONTEXT_NAMES.includes(name)) faults.push(`"${name}" in \`uses\` is a name that every context has. Rename it.`);
    if (!isDefinition(need) && need?.role !== 'exposure')
      faults.push(`"${name}" in \`uses\` is neither an exposure nor a mechanic.`);
  }
  const hooks = [
    ...Object.entries(definition),
    ...Object.values({ ...happenings, ...actions }).flatMap((each) => Object.entries(each)),
  ];
  for (const [name] of hooks.filter(([, hook]) => types.isAsyncFunction(hook))) {
    faults.push(`\`${name}\` cannot be async. To wait for something outside the run, a mind uses \`ask\`.`);
  }
  if (definition.role === 'mind' && !definition.decide) faults.push('it needs a `decide` function.');
  if (definition.role === 'mechanic' && Object.keys(actions).length > 0 && !definition.rule)
    faults.push('it has actions, and needs a `rule` that chooses among them.');
  if (!(callDepth <= limits.callDepth)) faults.push(`its \`callDepth\` is over the limit of ${limits.callDepth}.`);
  return faults;
}
