import type { z } from 'zod';

import type { NamedField } from '../expressions/vocabulary.js';
import { fieldName } from '../files/table.js';
import type { Field } from '../world/fields.js';
import { limits } from '../world/limits.js';
import { counted, suggest } from '../world/problems.js';
import { BUILT_IN_NAMES, planField } from './plan-names.js';
import type { GroupPlan, Planning, Recipe } from './plan.js';
import * as schema from './schema.js';
import { isMapping, type Path } from './source.js';
import { placeOf } from './study.js';

type Group = z.output<typeof schema.populationGroup>;

const size = (mapping: unknown): number => Object.keys(mapping ?? {}).length;

/** Plans who exists, and adds their kinds and persona fields to the vocabulary. */
export function planPopulation(planning: Planning, given: unknown): GroupPlan[] {
  const { report, vocabulary } = planning;
  const before = report.problems.length;
  if (given === undefined || given === null || (Array.isArray(given) && given.length === 0)) {
    report.add(['population'], '`population` is missing. Say who exists, as in population: { count: 100 }.');
  }
  const groups = [given ?? []].flat().flatMap((entry: unknown, index) => {
    const path = Array.isArray(given) ? ['population', index] : ['population'];
    const group = report.parse(schema.populationGroup, typeof entry === 'number' ? { count: entry } : entry, path);
    if (!group) return [];
    const dropped = Object.keys(isMapping(entry) ? entry : {}).filter((key) => !(key in group));
    // Whatever was left out, except `count`, may have been meant to bring fields.
    report.namesLost ||=
      dropped.some((key) => key !== 'count') || (isMapping(entry) && size(entry.fields) > size(group.fields));
    const sound = report.problems.length === before && dropped.length === 0;
    return [{ group, path, name: group.name ?? `group ${index + 1}`, sound }];
  });
  vocabulary.kinds = [...new Set(groups.map(({ group }) => group.kind))];
  vocabulary.people = vocabulary.kinds.includes('person') ? ['person'] : vocabulary.kinds;
  if (vocabulary.kinds.length > limits.kinds)
    report.add(['population'], `there can be at most ${limits.kinds} kinds of agent.`);
  report.namesLost ||= groups.length < [given].flat().length;

  const plans = groups.map(({ group, path, name, sound }, index) => {
    if (groups.findIndex((other) => other.name === name) < index)
      report.add([...path, 'name'], `two groups are named "${name}". Rename one.`);
    if (sound && group.count === undefined && group.from === undefined)
      report.add(path, 'a group needs a `count`, or a file to come `from`.');
    return planGroup(planning, group, path, name);
  });
  const total = plans.reduce((sum, { count }) => sum + count, 0);
  if (total > limits.agents)
    report.add(['population'], `${counted(total)} agents are over the limit of ${counted(limits.agents)}.`);
  return plans;
}

function planGroup(planning: Planning, group: Group, path: Path, name: string): GroupPlan {
  const { report, study, inputs, vocabulary } = planning;
  const { kind, count, from, weight, fields, name: _, ...options } = group;
  const plan: GroupPlan = { name, kind, count: count ?? 0, recipes: [], where: () => report.locate(path, 'key') };
  const place = placeOf([...path, 'from']);
  const table =
    from === undefined
      ? undefined
      : report.attempt(
          [...path, 'from'],
          () => (study.tables[place] ??= inputs!.table([...path, 'from'], from, options)),
        );
  report.namesLost ||= from !== undefined && !table;
  for (const key of Object.keys({ ...options, ...(weight && { weight }) })) {
    if (from === undefined)
      report.add([...path, key], `\`${key}\` is about a file, and this group has no \`from\`.`, 'key');
  }
  if (table) {
    const names = Object.keys(table.fields);
    plan.count = count ?? table.rows;
    plan.table = { place, drawn: count !== undefined };
    names.forEach((column, index) => {
      const field = declare(planning, column, table.fields[column], kind, [...path, 'from']);
      if (field) plan.recipes.push({ type: 'column', field, index });
    });
    if (weight !== undefined) {
      const at = [...path, 'weight'];
      const column = fieldName(weight);
      if (!names.includes(column)) report.add(at, `the file has no column "${weight}". ${suggest(weight, names)}`);
      else if (table.fields[column].type !== 'number')
        report.add(at, `"${weight}" holds no numbers, so it cannot weight the draws.`);
      else if (count === undefined) report.add(at, 'weights apply to draws. Add a `count` of agents to draw.');
      plan.table.weightIndex = names.indexOf(column);
      vocabulary.reads.add(`persona.${column}`);
    }
  }
  for (const [field, source] of Object.entries(fields)) {
    const recipe = planRecipe(planning, field, source, kind, [...path, 'fields', field]);
    if (recipe) plan.recipes.push(recipe);
    else report.namesLost = true;
  }
  return plan;
}

function planRecipe(planning: Planning, name: string, source: unknown, kind: string, path: Path): Recipe | undefined {
  const { report, vocabulary } = planning;
  if (BUILT_IN_NAMES.includes(name))
    return report.add(path, `every agent has "${name}" already. Choose another name.`, 'key');
  const declared = (field: Field) => declare(planning, name, field, kind, path);
  const choice = (labels: (string | number | boolean)[], weights: number[]): Recipe | undefined => {
    if (!(weights.reduce((sum, weight) => sum + weight, 0) > 0))
      return report.add(path, 'there is nothing to choose. Give a label some weight.');
    const all = (type: string) => labels.every((label) => typeof label === type);
    if (!all('number') && !all('boolean')) labels = labels.map(String);
    const field = declared(
      all('string')
        ? { type: 'category', labels: [...new Set(labels as string[])] }
        : { type: all('number') ? 'number' : 'flag' },
    );
    return field && { type: 'choice', field, labels, weights };
  };

  if (Array.isArray(source)) {
    const labels = report.parse(schema.describedParam.shape.options.unwrap(), source, path);
    return (
      labels &&
      choice(
        labels,
        labels.map(() => 1),
      )
    );
  }
  if (isMapping(source)) {
    const drawn = Object.keys(source).find((key) =>
      ['normal', 'uniform', 'lognormal', 'exponential', 'integer', 'chance'].includes(key),
    );
    if (drawn)
      return report.add(
        [...path, drawn],
        'a distribution is an expression, such as normal(40, 12) or uniform(0, 1).',
        'key',
      );
    if (
      Object.values(source).every((weight) => typeof weight === 'number') &&
      !('choice' in source || 'shuffle' in source)
    ) {
      return report.add(path, 'labels with weights go under `choice`, as in { choice: { renter: 0.6, owner: 0.4 } }.');
    }
    const before = report.problems.length;
    const form = report.parse(schema.fieldSource, source, path);
    if (!form || report.problems.length > before) return undefined;
    if (Object.keys(form).length !== 1) return report.add(path, 'give either `choice` or `shuffle`.');
    if (form.choice) {
      const labels = Object.keys(form.choice);
      return choice(
        labels.every((label) => `${Number(label)}` === label) ? labels.map(Number) : labels,
        Object.values(form.choice),
      );
    }
    const original = planField(planning, vocabulary, form.shuffle!, [...path, 'shuffle']);
    if (original) vocabulary.reads.add(original.column);
    const field = original && declared(original.field);
    return field && { type: 'shuffle', field, source: original };
  }
  if (source === null) return report.add(path, `"${name}" has no value. Give it one, or remove it.`, 'key');
  const isWord = typeof source === 'string' && schema.IDENTIFIER.test(source) && !BUILT_IN_NAMES.includes(source);
  if (
    isWord &&
    !report.namesLost &&
    !vocabulary.fields.some((field) => field.name.toLowerCase() === source.toLowerCase())
  ) {
    return report.add(
      path,
      `unknown field "${source}". For a label, write [${source}]. A field can use only those above it.`,
    );
  }
  const value = report.expression<number | string>(path, source, vocabulary, { stream: `trait ${name}` });
  const field = value && declared(value.labels ? { type: 'category', labels: value.labels } : { type: value.type });
  return field && { type: 'value', field, value };
}

/** Adds a persona field, or joins it with the one that an earlier group has. Labels are only appended, so codes hold. */
function declare(
  { report, vocabulary }: Planning,
  name: string,
  field: Field,
  kind: string,
  path: Path,
): NamedField | undefined {
  const known = vocabulary.fields.find((each) => each.name === name);
  if (!known) {
    const named = {
      column: `persona.${name}`,
      owner: 'persona',
      name,
      field: { ...field, optional: true },
      kinds: [kind],
    };
    vocabulary.fields.push(named);
    return named;
  }
  known.kinds = [...new Set([...known.kinds, kind])];
  if (known.field.type === 'text' && field.type === 'category') return known;
  if (known.field.type !== field.type) {
    return report.add(
      path,
      `"${name}" is a ${field.type} here, but a ${known.field.type} above. Give one of them another name.`,
    );
  }
  if (field.labels) known.field = { ...known.field, labels: [...new Set([...known.field.labels!, ...field.labels])] };
  return known;
}
