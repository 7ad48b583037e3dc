import { eachTie, merged, nodesOf, shuffledNodes, strengths, total, undirected, type Graph } from './graph.js';

const MOST_SWEEPS = 20;

/** Each node's community by the Louvain method (Blondel and others, 2008), numbered from 0 with the largest first. */
export function communities(given: Graph, next: () => number): Int32Array {
  let graph = undirected(given);
  let found = nodesOf(graph.size);
  for (;;) {
    const { groups, count } = bySize(moveNodes(graph, next));
    if (count === graph.size) return bySize(found).groups;
    found = found.map((node) => groups[node]);
    graph = merged(graph, groups, count);
  }
}

/** Moves each node in turn to the neighbouring group that raises modularity most, until none gains. */
function moveNodes(graph: Graph, next: () => number): Int32Array {
  const { size, starts, targets, weights } = graph;
  const own = strengths(graph);
  const whole = total(own);
  const sums = own.slice();
  const groups = nodesOf(size);
  const order = shuffledNodes(size, next);
  const links = new Float64Array(size);
  for (let sweep = 0, moved = whole > 0; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (const node of order) {
      for (let tie = starts[node]; tie < starts[node + 1]; tie++)
        if (targets[tie] !== node) links[groups[targets[tie]]] += weights ? weights[tie] : 1;
      let best = groups[node];
      sums[best] -= own[node];
      // The margin keeps rounding errors from passing a node to and fro.
      let most = links[best] - (sums[best] * own[node]) / whole + 1e-12 * own[node];
      for (let tie = starts[node]; tie < starts[node + 1]; tie++) {
        const group = groups[targets[tie]];
        const gain = links[group] - (sums[group] * own[node]) / whole;
        if (links[group] > 0 && gain > most) [best, most] = [group, gain];
        links[group] = 0;
      }
      moved ||= best !== groups[node];
      sums[(groups[node] = best)] += own[node];
    }
  }
  return groups;
}

function bySize(groups: Int32Array): { groups: Int32Array; count: number } {
  const sizes = new Int32Array(groups.length);
  for (const group of groups) sizes[group]++;
  const order = [...new Set(groups)].sort((a, b) => sizes[b] - sizes[a]);
  const ranks = new Int32Array(groups.length);
  order.forEach((group, rank) => (ranks[group] = rank));
  return { groups: groups.map((group) => ranks[group]), count: order.length };
}

/** Newman's modularity of a split into groups numbered from 0, with weights and without direction. */
export function modularity(given: Graph, groups: ArrayLike<number>): number {
  const sums = new Float64Array(given.size);
  let within = 0;
  eachTie(undirected(given), (from, to, weight) => {
    sums[groups[from]] += weight;
    if (groups[from] === groups[to]) within += weight;
  });
  const whole = total(sums);
  return within / whole - total(sums.map((sum) => (sum / whole) * (sum / whole)));
}
