import type { RecipeOf } from '../scenario/plan.js';
import { InputError } from '../world/problems.js';
import type { Batch } from './batch.js';

/** Cuts a batch into households, each of the size that its first member drew. The last takes whoever is left. */
export function formHouseholds(recipe: RecipeOf<'households'>, batch: Batch): void {
  const { rows, scene } = batch;
  const { agents } = scene.world;
  const [household, member, sizes] = [recipe.field, recipe.member, recipe.size].map(({ column }) =>
    agents.column(column),
  );
  const heads = (batch.heads = new Int32Array(rows.length));
  for (let first = 0; first < rows.length;) {
    const head = rows[first];
    const wanted = sizes.values[head];
    if (!(Number.isInteger(wanted) && wanted >= 1)) {
      const message = `a household's size is a whole number from 1, but one is ${wanted === wanted ? wanted : 'missing'}. Try max(1, round(x)).`;
      throw new InputError({ where: recipe.where(), message });
    }
    const size = Math.min(wanted, rows.length - first);
    for (let place = 1; place <= size; place++, first++) {
      heads[first] = head;
      household.write(rows[first], agents.ids.values[head]);
      member.write(rows[first], place);
      sizes.write(rows[first], size);
    }
  }
}
