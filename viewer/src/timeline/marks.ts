import { groups } from 'd3';
import type { RunDetail } from '../../../engine/server/protocol.js';

/** The ticks at which something was done to the world, in order. */
export function marksOf({ interventions, parent, ticks }: RunDetail): { tick: number; name: string }[] {
  const all = parent ? [{ tick: parent.tick, name: `Fork from ${parent.id}` }, ...interventions] : interventions;
  return groups(all, ({ tick }) => tick)
    .filter(([tick]) => tick <= ticks)
    .map(([tick, marks]) => ({ tick, name: marks.map(({ name }) => name).join(', ') }))
    .sort((a, b) => a.tick - b.tick);
}
