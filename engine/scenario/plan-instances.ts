import { isDefinition, type Definition, type Need } from '../authoring/definition.js';
import type { ExposureRef } from '../expressions/vocabulary.js';
import { fieldName } from '../files/table.js';
import { accepted } from '../world/fields.js';
import { limits } from '../world/limits.js';
import { InputError, messageOf, suggest } from '../world/problems.js';
import { readDataFiles } from './data-files.js';
import { faultsOf } from './definition-faults.js';
import { builtIn, findDefinition } from './definitions.js';
import { isModulePath, sourceLineOf } from './modules.js';
import { withInherited } from './plan-briefing.js';
import { planAssignment, planKinds } from './plan-names.js';
import { parseSettings, planSettings } from './plan-settings.js';
import type { Instance, Planning } from './plan.js';
import { findParts } from './replaceable-parts.js';
import * as schema from './schema.js';
import { isMapping, type Mapping, type Path } from './source.js';

/** An entry of `mechanics`, `schedule` or `minds`, whichever way it is written. */
interface Entry {
  role: Instance['role'];
  use: unknown;
  /** The key that it stands under, if that is a name of the scenario's choosing. */
  name?: string;
  given: Mapping;
  path: Path;
  usePath: Path;
}

/** An instance whose names are known, but whose expressions are not yet compiled. */
type Draft = Pick<Instance, 'name' | 'role' | 'definition' | 'local' | 'path' | 'kinds' | 'mechanics'> & {
  given: Mapping;
  values?: Mapping;
  start: Record<string, string | number | boolean | null>;
  where?: unknown;
};

/** Plans the mechanics, the schedule and the minds. All their fields are declared before any expression is read. */
export function planInstances(planning: Planning, document: Mapping, llm: Mapping): Instance[] {
  const { report } = planning;
  const drafts: Draft[] = [];
  for (const entry of entriesOf(planning, document)) {
    const draft = report.attempt(entry.usePath, () => draftOf(planning, entry, drafts, llm));
    if (draft) drafts.push(draft);
    else report.namesLost = true;
  }
  if (drafts.length > limits.mechanics)
    report.add(['mechanics'], `mechanics, stages and minds are over the limit of ${limits.mechanics} in all.`);
  return drafts.map((draft) => complete(planning, draft, drafts));
}

function entriesOf({ report }: Planning, { mechanics, schedule, minds }: Mapping): Entry[] {
  const entries: Entry[] = [];
  const add = (role: Entry['role'], given: unknown, path: Path, key?: string, usePath = path): void => {
    const body = isDefinition(given) ? { use: given } : (given ?? {});
    if (!isMapping(body)) return report.add(path, 'this takes a mapping of settings. For none, write {}.');
    const named = body.use !== undefined && key !== undefined && !isModulePath(key);
    entries.push({
      role,
      use: body.use ?? key,
      name: named ? key : undefined,
      given: body,
      path,
      usePath: body.use ? [...path, 'use'] : usePath,
    });
  };
  for (const [key, given] of Object.entries(mechanics ?? {})) add('mechanic', given, ['mechanics', key], key);
  if (schedule === undefined || schedule === null || (Array.isArray(schedule) && schedule.length === 0)) {
    report.add(
      ['schedule'],
      '`schedule` is missing. It changes results, so it has no default. Add one, such as schedule: simultaneous.',
    );
  }
  [schedule ?? []].flat().forEach((stage: unknown, index) => {
    const path = Array.isArray(schedule) ? ['schedule', index] : ['schedule'];
    if (typeof stage === 'string') add('schedule', {}, path, stage);
    else if (isDefinition(stage)) add('schedule', stage, path);
    else if (isMapping(stage) && Object.keys(stage).length === 1) {
      const [[key, given]] = Object.entries(stage);
      add('schedule', given, [...path, key], key);
    } else report.add(path, 'a schedule is a name, { name: settings }, or a list of those.');
  });
  ((minds ?? []) as unknown[]).forEach((mind, index) =>
    add('mind', typeof mind === 'string' ? { use: mind } : mind, ['minds', index]),
  );
  return entries;
}

function draftOf(planning: Planning, entry: Entry, earlier: Draft[], llm: Mapping): Draft | undefined {
  const { report, vocabulary, study } = planning;
  const { role, use, path } = entry;
  if (typeof use !== 'string' && !isDefinition(use))
    throw new InputError('`use` takes a built-in name, or the path of a TypeScript module.');
  let definition = findDefinition(planning, role, use, entry.usePath);

  const taken = [
    'persona',
    'me',
    'clock',
    'neighbours',
    ...vocabulary.exposures.keys(),
    ...earlier.map((draft) => draft.name),
  ];
  const wanted =
    entry.name ?? (schema.IDENTIFIER.test(definition.name) ? definition.name : fieldName(String(definition.name)));
  if (entry.name !== undefined && (!schema.IDENTIFIER.test(wanted) || taken.includes(wanted))) {
    report.add(path, `"${wanted}" is taken, or is not a name of letters, digits and _. Rename it.`, 'key');
  }
  let name = wanted;
  for (let n = 2; taken.includes(name); n++) name = `${wanted}_${n}`;

  const changes = Object.entries(study.changes).filter(([key]) => key.startsWith(`${name}.`));
  const given = {
    ...withInherited(definition, entry.given, llm),
    ...Object.fromEntries(changes.map(([key, value]) => [key.slice(name.length + 1), value])),
  };
  const general = schema.entries[role];
  const {
    kind,
    start = {},
    where,
    mechanics,
  } = (report.parse(general, { ...given, use: '' }, path) ?? {}) as Partial<Draft> & { kind?: string };
  const isSetting = (key: string) => key !== 'use' && !(key in general.shape) && !Object.hasOwn(definition.uses, key);
  const settings = () => Object.fromEntries(Object.entries(given).filter(([key]) => isSetting(key)));
  const others = () => [...Object.keys(general.shape), ...Object.keys(definition.uses)];

  if (definition.tailor) {
    // What it uses is known only once it is tailored, so other keys are checked afterwards.
    const own = Object.fromEntries(
      Object.entries(given).filter(([key]) => Object.hasOwn(definition.settings.shape, key)),
    );
    const quiet = report.problems.length;
    const values = parseSettings(report, definition, own, path, []);
    if (!values) {
      report.problems.length = quiet;
      return void parseSettings(
        report,
        definition,
        Object.fromEntries(Object.entries(settings()).filter(([key]) => key !== 'neighbours')),
        path,
        others(),
      );
    }
    const read = withNamed(planning, values, path);
    if (!read) return undefined;
    definition = tailored(definition, read);
  }
  const faults = [...faultsOf(definition)];
  if (faults.length > 0)
    throw new InputError(faults.map((fault) => ({ message: `in "${definition.name}": ${fault}` })));
  const parsed = parseSettings(report, definition, settings(), path, others());
  const values = parsed && withNamed(planning, parsed, path);
  const kinds = planKinds(
    planning,
    kind,
    path,
    definition.kinds ?? (role === 'mechanic' ? vocabulary.people : vocabulary.kinds),
  );
  for (const [own, field] of Object.entries(definition.fields)) {
    vocabulary.fields.push({ column: `${name}.${own}`, owner: name, name: own, field, kinds });
  }
  for (const each of Object.keys(definition.functions)) {
    vocabulary.functions.set(`${name}.${each}`, name);
    if (!vocabulary.functions.has(each)) vocabulary.functions.set(each, name);
  }
  return {
    name,
    role,
    definition,
    local: typeof use !== 'string',
    path,
    kinds,
    given,
    values,
    start,
    where,
    mechanics,
  };
}

/** The settings with the files and the parts that they name. */
function withNamed(planning: Planning, values: Mapping, path: Path): Mapping | undefined {
  const read = readDataFiles(planning, values, path);
  return read && findParts(planning, read, path);
}

function tailored({ tailor, name, description, settings, worldwide, fixed }: Definition, values: Mapping): Definition {
  try {
    return { ...tailor!(values), name, description, settings, worldwide, fixed };
  } catch (error) {
    throw new InputError({
      where: sourceLineOf(error),
      message: `"${name}" failed on these settings: ${messageOf(error)}`,
    });
  }
}

function complete(planning: Planning, draft: Draft, drafts: Draft[]): Instance {
  const { report } = planning;
  const { name, role, definition, local, path, kinds, mechanics, values = {} } = draft;
  const uses: Instance['uses'] = {};
  const exposures = new Map(planning.vocabulary.exposures);
  for (const [key, need] of Object.entries(definition.uses)) {
    const at = draft.given[key] === undefined ? path : [...path, key];
    const found = report.attempt(at, () => satisfy(planning, key, need, draft, drafts));
    if (found) uses[key] = found;
    if (need.role === 'exposure' && need.type === 'neighbours')
      exposures.set('neighbours', (found ?? { everyone: kinds }) as ExposureRef);
  }
  const vocabulary = { ...planning.vocabulary, exposures, owner: name };

  for (const [wanted, field] of Object.entries(definition.persona)) {
    const personas = vocabulary.fields.filter(({ owner }) => owner === 'persona');
    const has = personas.find((each) => each.name === wanted)?.field;
    vocabulary.reads.add(`persona.${wanted}`);
    const complain = (message: string) =>
      report.add(path, `"${name}" reads "${wanted}" from the population, ${message}`, 'key');
    const stray = field.labels && has?.labels?.find((label) => !field.labels!.includes(label));
    if (!has && !report.namesLost)
      complain(
        `which has no such field. ${suggest(
          wanted,
          personas.map((each) => each.name),
        )}`,
      );
    else if (
      has &&
      has.type !== { integer: 'number', text: has.type === 'category' ? 'category' : 'text' }[field.type as string] &&
      has.type !== field.type
    ) {
      complain(`as ${accepted(field)}, but there it is a ${has.type}.`);
    } else if (stray) complain(`as ${accepted(field)}, but there it can be "${stray}".`);
  }
  const starts = Object.entries(draft.start).flatMap(([own, given]) => {
    const at = [...path, 'start', own];
    const field = vocabulary.fields.find(({ column }) => column === `${name}.${own}`);
    if (!field)
      return (
        report.add(at, `"${name}" has no field "${own}". ${suggest(own, Object.keys(definition.fields))}`, 'key') ?? []
      );
    return planAssignment(planning, vocabulary, field, given, at, `${name} start ${own}`) ?? [];
  });
  const names = drafts.filter((each) => each.role === 'mechanic').map((each) => each.name);
  mechanics?.forEach((each, index) => {
    if (!names.includes(each) && !report.namesLost)
      report.add([...path, 'mechanics', index], `unknown mechanic "${each}". ${suggest(each, names)}`);
  });
  const where =
    draft.where === undefined
      ? undefined
      : report.expression([...path, 'where'], draft.where, vocabulary, { wants: 'flag' });
  const settings = planSettings(report, definition, values, path, name, vocabulary);
  return { name, role, definition, local, path, kinds, uses, settings, starts, where, mechanics };
}

/** Finds what an entry of `uses` stands for: the one that the scenario names, or else the only one that fits. */
function satisfy(
  { vocabulary, report }: Planning,
  key: string,
  need: Need,
  { name, given, kinds }: Draft,
  drafts: Draft[],
): Instance['uses'][string] | undefined {
  const options = new Map<string, Instance['uses'][string]>();
  if (need.role !== 'exposure') {
    for (const other of drafts)
      if (other.definition.name === need.name) options.set(other.name, { instance: other.name });
  } else {
    for (const [other, ref] of vocabulary.exposures) {
      const type = other === 'grid' || other === 'plane' ? other : 'name' in ref ? 'network' : 'everyone';
      const isAlias = other === 'everyone' || other === 'neighbours';
      if (!isAlias && (need.type === 'neighbours' || need.type === type))
        options.set(other, 'everyone' in ref ? { everyone: kinds } : ref);
    }
    if (need.type === 'neighbours' && (options.size === 0 || given[key] === 'everyone'))
      options.set('everyone', { everyone: kinds });
  }
  const chosen = given[key] ?? (options.size === 1 ? [...options.keys()][0] : undefined);
  if (typeof chosen === 'string' && options.has(chosen)) return options.get(chosen);
  const noun =
    need.role !== 'exposure' ? `"${need.name}" mechanic` : need.type === 'neighbours' ? 'exposure' : need.type;
  if (options.size === 0 && (report.namesLost || ('optional' in need && chosen === undefined))) return undefined;
  if (options.size === 0 && need.role !== 'exposure' && builtIn.schedule.some((each) => each.name === need.name))
    throw new InputError(`"${name}" works only under the schedule "${need.name}". Set schedule: ${need.name}.`);
  if (options.size === 0) throw new InputError(`"${name}" needs a ${noun}, and the scenario has none. Add one.`);
  if (chosen !== undefined)
    throw new InputError(
      `there is no ${noun} ${JSON.stringify(chosen)}. ${suggest(JSON.stringify(chosen).slice(1, -1), options.keys())}`,
    );
  throw new InputError(
    `"${name}" could use ${[...options.keys()].join(' or ')}. Say which, as in ${key}: ${[...options.keys()][0]}.`,
  );
}
