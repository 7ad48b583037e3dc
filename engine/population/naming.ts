import type { RecipeOf } from '../scenario/plan.js';
import { Focus } from '../world/random.js';
import type { Batch } from './batch.js';

/** Gives a given and a family name of one origin. A household shares the origin and the family name. */
export function giveNames({ field, lists, gender }: RecipeOf<'names'>, { scene, rows, heads = rows }: Batch): void {
  const { world } = scene;
  const column = world.agents.column(field.column);
  const focus = new Focus();
  const [ofFamily, own] = ['family', 'given'].map((part) => world.random(`trait ${field.name} ${part}`, 'life', focus));
  const genderOf = gender?.bind(scene);
  rows.forEach((row, at) => {
    focus.enter(heads[at]);
    const list = ofFamily.pick(lists)!;
    const family = ofFamily.pick(list.family)!;
    focus.enter(row);
    const stated = String(genderOf?.(row)).toLowerCase();
    const either = own.pick(['female', 'male'] as const);
    const given = own.pick(list[stated === 'female' || stated === 'male' ? stated : either])!;
    column.write(row, world.texts.codeOf(`${given} ${family}`));
  });
}
