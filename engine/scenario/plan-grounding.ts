import { declare, recipeNamed } from './plan-persona.js';
import type { GroupPlan, Planning } from './plan.js';
import type { PopulationGroup } from './schema.js';
import type { Path } from './source.js';
import { placeOf } from './study.js';

/** Adds the text field `grounding`. */
export function planGrounding(
  planning: Planning,
  { transcripts, by, answers = [] }: NonNullable<PopulationGroup['grounding']>,
  plan: GroupPlan,
  path: Path,
): void {
  const { report, study, inputs } = planning;
  if ((transcripts === undefined) !== (by === undefined))
    return report.add(path, '`transcripts` and `by` go together: a folder, and the field whose values name its files.');
  if (transcripts === undefined && answers.length === 0)
    return report.add(path, 'give `transcripts` with `by`, or `answers`, or both.');
  if (plan.recipes.some(({ field }) => field.name === 'grounding'))
    return report.add(path, 'this group has a field "grounding" already, which would be lost. Rename it.', 'key');
  const quoted = answers.flatMap((name, index) => recipeNamed(planning, plan, name, [...path, 'answers', index]) ?? []);
  const key = by === undefined ? undefined : recipeNamed(planning, plan, by, [...path, 'by']);
  const at = [...path, 'transcripts'];
  const folder =
    transcripts === undefined
      ? undefined
      : report.attempt(at, () => (study.transcripts[placeOf(at)] ??= inputs!.transcripts(at, transcripts)));
  const field = declare(planning, 'grounding', { type: 'text' }, plan.kind, path);
  if (!field) return;
  plan.recipes.push({
    type: 'grounding',
    field,
    answers: quoted.map((recipe) => recipe.field),
    transcripts: folder && key && { ...folder, by: key.field },
  });
}
