import { groups } from 'd3';
import type { RunDetail } from '../../../engine/server/protocol.js';

/** The ticks at which something was done to the world, in order. */
export function marksOf(
  { interventions, parent, ticks }: RunDetail,
  partsAt?: number | null,
): { tick: number; name: string }[] {
  const all = parent ? [{ tick: parent.tick, name: `Fork from ${parent.id}` }, ...interventions] : interventions;
  const parting = typeof partsAt === 'number' ? [{ tick: partsAt, name: 'The runs part' }] : [];
  return groups([...all, ...parting], ({ tick }) => tick)
    .filter(([tick]) => tick <= ticks)
    .map(([tick, marks]) => ({ tick, name: marks.map(({ name }) => name).join(', ') }))
    .sort((a, b) => a.tick - b.tick);
}
