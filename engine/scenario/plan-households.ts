import { planRecipe } from './plan-fields.js';
import { declare, recipeNamed } from './plan-persona.js';
import type { GroupPlan, Planning } from './plan.js';
import type { Path } from './source.js';

/** Adds the fields `household_size`, `household` and `household_member`. */
export function planHouseholds(planning: Planning, given: unknown, plan: GroupPlan, path: Path): void {
  const { report } = planning;
  const at = [...path, 'size'];
  const size = planRecipe(planning, 'household_size', given, plan.kind, at);
  if (size && size.field.field.type !== 'number')
    report.add(at, 'a size is a number, as in 1 + poisson(1.4) or { choice: { 1: 0.3, 2: 0.7 } }.');
  const [field, member] = ['household', 'household_member'].map((name) =>
    declare(planning, name, { type: 'number', nominal: name === 'household' }, plan.kind, path),
  );
  if (size && field && member)
    plan.recipes.push(size, { type: 'households', field, member, size: size.field, where: () => report.locate(at, 0) });
  else report.namesLost = true;
}

/** Marks the fields that are drawn once for each household. */
export function planSharing(planning: Planning, shared: readonly string[], plan: GroupPlan, path: Path): void {
  shared.forEach((name, index) => {
    const recipe = recipeNamed(planning, plan, name, [...path, index]);
    if (!recipe) return;
    if (plan.recipes.indexOf(recipe) > plan.recipes.findIndex(({ type }) => type === 'households'))
      recipe.shared = true;
    else planning.report.add([...path, index], `only what is under \`fields\` can be shared, and "${name}" is not.`);
  });
}
