export interface Point {
  x: number;
  y: number;
}

/** Agents, and their ties as pairs of ids, one pair after another. */
export interface Graph {
  ids: number[];
  pairs: number[];
}

/** For each agent, the indices in `ids` of its neighbours. Direction, repeats and loops do not matter to a layout. */
export function neighboursOf({ ids, pairs }: Graph): number[][] {
  const indexOf = new Map(ids.map((id, index) => [id, index]));
  const neighbours = ids.map(() => new Set<number>());
  for (let at = 0; at < pairs.length; at += 2) {
    const from = indexOf.get(pairs[at]);
    const to = indexOf.get(pairs[at + 1]);
    if (from === undefined || to === undefined || from === to) continue;
    neighbours[from].add(to);
    neighbours[to].add(from);
  }
  return neighbours.map((set) => [...set]);
}
