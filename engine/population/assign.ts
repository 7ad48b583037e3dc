import type { Scene } from '../expressions/vocabulary.js';
import type { Assignment } from '../scenario/plan.js';
import { accepted, shown } from '../world/fields.js';
import { InputError } from '../world/problems.js';
import { makeView } from '../world/view.js';

export interface BoundAssignment {
  (rows: Int32Array): void;
  /** Works out the values now, and returns the function that writes them. */
  prepare(rows: Int32Array): () => void;
}

/** Sets one field of some agents. Every value is worked out before any is written. */
export function bindAssignment({ field: named, value }: Assignment, scene: Scene): BoundAssignment {
  const { world } = scene;
  const { field, name } = named;
  const view = makeView(
    world,
    world.agents,
    [{ name: 'value', field, column: world.agents.column(named.column) }],
    named,
  );
  world.agents.holders.delete(view);
  const evaluate = value?.bind(scene) ?? (() => undefined);
  const typed = (result: number | string | undefined) =>
    result !== result ? undefined : field.type === 'flag' && result !== undefined ? result === 1 : result;

  const prepare = (rows: Int32Array) => {
    const results = world.reading(() => Array.from(rows, (row) => evaluate(row)));
    return () => {
      view.bind();
      let at = 0;
      try {
        for (; at < rows.length; at++) view.at(rows[at]).value = typed(results[at]);
      } catch {
        const result = typed(results[at]);
        const advice =
          result === undefined
            ? 'A value in the expression is missing. Add a fallback, as in (…) ?? 0.'
            : 'Try clamp(x, least, most) or round(x).';
        const message = `"${name}" takes ${accepted(field)}, but is ${result === undefined ? 'missing' : shown(result)} for agent ${view.at(rows[at]).id}. ${advice}`;
        throw new InputError({ where: value!.where(), message });
      }
    };
  };
  return Object.assign((rows: Int32Array) => prepare(rows)(), { prepare });
}
