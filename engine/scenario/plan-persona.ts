import { findField, type NamedField } from '../expressions/vocabulary.js';
import type { Field } from '../world/fields.js';
import { suggest } from '../world/problems.js';
import type { GroupPlan, Planning, Recipe } from './plan.js';
import type { Path } from './source.js';

/** The recipe that has the last word on one of a group's own fields. */
export function recipeNamed(
  { report, vocabulary }: Planning,
  { recipes }: GroupPlan,
  name: string,
  path: Path,
): Recipe | undefined {
  const fields = [...new Set(recipes.map(({ field }) => field))];
  const found = findField({ fields }, name);
  if (found) vocabulary.reads.add(found.column);
  else if (!report.namesLost) {
    const known = fields.map((field) => field.name);
    report.add(path, `this group has no field "${name}". ${suggest(name, known)}`);
  }
  return recipes.findLast(({ field }) => field === found);
}

/** Adds a persona field, or joins it with the one that an earlier group has. Labels are only appended, so codes hold. */
export function declare(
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
  if (field.description) known.field = { description: field.description, ...known.field };
  if (field.valueLabels) {
    const valueLabels = { ...field.valueLabels, ...known.field.valueLabels };
    if (Object.entries(field.valueLabels).some(([code, label]) => valueLabels[code] !== label))
      return report.add(path, `the codes of "${name}" have other labels above. Give one of the two another name.`);
    known.field = { ...known.field, valueLabels };
  }
  if (known.field.type === 'text' && field.type === 'category') return known;
  if (known.field.type === 'category' && field.type === 'text' && !vocabulary.reads.has(known.column))
    known.field = { ...known.field, type: 'text', labels: undefined };
  if (known.field.type !== field.type) {
    return report.add(
      path,
      `"${name}" is a ${field.type} here, but a ${known.field.type} above. Give one of them another name.`,
    );
  }
  if (field.labels) known.field = { ...known.field, labels: [...new Set([...known.field.labels!, ...field.labels])] };
  return known;
}
