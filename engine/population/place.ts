import type { CellGrid } from '../exposure/grid.js';
import type { OpenPlane } from '../exposure/plane.js';
import type { Scene } from '../expressions/vocabulary.js';
import type { SpacePlan } from '../scenario/plan.js';
import { InputError, messageOf } from '../world/problems.js';

/** Puts the first agents on a grid or a plane: where the scenario says, or at random. */
export function placeAgents({ position }: SpacePlan<unknown>, space: CellGrid | OpenPlane, scene: Scene): void {
  const { focus, agents } = scene.world;
  const rows = space.members.toArray();
  space.lay();
  if (!position) {
    for (let at = 0; at < rows.length; at++) {
      focus.enter(rows[at]);
      space.arrive(rows[at], -1);
    }
    focus.row = -1;
    return;
  }
  const [xs, ys] = position
    .map((axis) => axis.bind(scene))
    .map((axis) => scene.world.reading(() => Float64Array.from(rows, (row) => axis(row))));
  rows.forEach((row, at) => {
    try {
      space.place(row, xs[at], ys[at]);
    } catch (error) {
      const fault = Number.isNaN(xs[at] + ys[at])
        ? 'its position is missing. Add a fallback, as in (…) ?? 0'
        : messageOf(error);
      throw new InputError({ where: position[0].where(), message: `agent ${agents.ids.values[row]}: ${fault}.` });
    }
  });
}
