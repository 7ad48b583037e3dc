import type { Batch } from '../authoring/batches.js';
import { selectRows } from '../population/select.js';
import { groupOf } from '../world/group.js';
import { counted } from '../world/problems.js';
import type { Cast } from './cast.js';

const MOST_EMPTY_BATCHES = 1_000_000;

/** The stages of a scenario's schedule, one after another. */
export class Schedule {
  private readonly stages;

  constructor(private readonly cast: Cast) {
    const maskOf = (names?: readonly string[]) =>
      cast.parts.reduce(
        (mask, { instance }, index) =>
          mask | (+(instance.role === 'mechanic' && (names?.includes(instance.name) ?? true)) << index),
        0,
      );
    this.stages = cast.parts.flatMap((part, index) => {
      const { role, name, definition, where, mechanics } = part.instance;
      if (role !== 'schedule') return [];
      const holds = where?.bind(cast.stage);
      const narrow = (rows: Int32Array) => (holds ? cast.stage.world.reading(() => selectRows(rows, holds)) : rows);
      const context = part.writing('batches', { eligible: () => groupOf(part.view, narrow(part.members.toArray())) });
      return [{ name, definition, context, narrow, own: 1 << index, mask: maskOf(mechanics) }];
    });
  }

  /** This tick's batches, each with its rows and the mask of the mechanics that take part. */
  *batches(): Generator<[batch: Batch, rows: Int32Array, mask: number]> {
    const { world } = this.cast.stage;
    for (const { name, definition, context, narrow, own, mask } of this.stages) {
      let empty = 0;
      for (const batch of definition.batches!(context)) {
        if (batch?.agents?.view?.table !== world.agents)
          throw new TypeError(`"${name}" must yield together(agents) or inTurn(agents).`);
        const rows = narrow(batch.agents.toRows());
        if (rows.length > 0) yield [batch, rows, batch.own ? own : mask];
        else if (++empty === MOST_EMPTY_BATCHES)
          throw new Error(`"${name}" has yielded ${counted(empty)} empty batches in one tick, and seems endless.`);
      }
    }
  }

  /** When someone next acts: one step on, unless every stage can name a later time. Infinity is never. */
  nextTime(): number {
    const { world } = this.cast.stage;
    const { time, step } = world.clock;
    let next = Infinity;
    for (const { definition, context } of this.stages) {
      if (!definition.nextTime) return time + step;
      next = Math.min(next, world.reading(() => definition.nextTime!(context)) ?? Infinity);
    }
    if (next !== next) throw new Error('The next time of the schedule is NaN.');
    return next;
  }
}
