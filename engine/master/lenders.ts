import { keyOfSeed, Key } from '../world/random.js';
import type { World } from '../world/world.js';

/** An index: it follows from who is alive, and is never saved. */
const rings = new WeakMap<World, { version: number; next: Map<number, number> }>();

/**
 * The row whose persona an agent is shown under `shufflePersonas`. The living of each kind stand in a ring, in an order
 * that comes from the seed, and each borrows from the next. So a birth or a death changes only one other agent's.
 */
export function lenderOf(world: World, row: number): number {
  if (rings.get(world)?.version !== world.version) rings.set(world, { version: world.version, next: ringsOf(world) });
  return rings.get(world)!.next.get(row)!;
}

function ringsOf({ agents: { ids, kinds, length }, seed }: World): Map<number, number> {
  const { low, high } = keyOfSeed(seed).absorbText('personas');
  const priorities = Array.from({ length }, (_, row) => new Key(low, high).absorb(ids.values[row]).low);
  const rows = [...priorities.keys()].sort((a, b) => priorities[a] - priorities[b] || ids.values[a] - ids.values[b]);
  const byKind = [...new Set(rows.map((row) => kinds.values[row]))].map((kind) =>
    rows.filter((row) => kinds.values[row] === kind),
  );
  return new Map(byKind.flatMap((ring) => ring.map((row, at) => [row, ring[(at + 1) % ring.length]] as const)));
}
