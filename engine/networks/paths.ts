import { shuffledNodes, type Graph } from './graph.js';

/** The nodes and ties that one measurement may visit, unless the scenario says how many sources to take. */
const USUAL_VISITS = 200_000_000;
const FEWEST_SOURCES = 32;

/** How many nodes the shortest paths are followed from. With all of them, the result is exact. */
export const sourceCount = (size: number, entries: number, samples?: number): number =>
  Math.min(size, samples ?? Math.max(FEWEST_SOURCES, Math.floor(USUAL_VISITS / (size + entries))));

/**
 * Betweenness (Brandes, 2001) as a share of all pairs, and closeness scaled by the share of nodes that can reach one
 * (Wasserman and Faust, 1994). Paths count ties and ignore weights.
 */
export function pathCentralities(
  { size, starts, targets }: Graph,
  next: () => number,
  samples?: number,
): { betweenness: Float64Array; closeness: Float64Array } {
  const sources = shuffledNodes(size, next)
    .subarray(0, sourceCount(size, targets.length, samples))
    .sort();
  const [between, reached, lengths, paths, owed, isSource] = Array.from({ length: 6 }, () => new Float64Array(size));
  const distances = new Int32Array(size).fill(-1);
  const queue = new Int32Array(size);
  for (const source of sources) {
    isSource[source] = paths[source] = 1;
    distances[source] = 0;
    queue[0] = source;
    let count = 1;
    for (let head = 0; head < count; head++) {
      const node = queue[head];
      for (let tie = starts[node]; tie < starts[node + 1]; tie++) {
        const other = targets[tie];
        if (distances[other] < 0) distances[(queue[count++] = other)] = distances[node] + 1;
        if (distances[other] === distances[node] + 1) paths[other] += paths[node];
      }
    }
    for (let head = count - 1; head > 0; head--) {
      const node = queue[head];
      for (let tie = starts[node]; tie < starts[node + 1]; tie++) {
        const other = targets[tie];
        if (distances[other] === distances[node] + 1) owed[node] += (paths[node] / paths[other]) * (1 + owed[other]);
      }
      between[node] += owed[node];
      reached[node]++;
      lengths[node] += distances[node];
    }
    for (const node of queue.subarray(0, count)) {
      distances[node] = -1;
      paths[node] = owed[node] = 0;
    }
  }
  const others = (node: number) => sources.length - isSource[node];
  return {
    betweenness: between.map((sum, node) => (sum === 0 ? 0 : sum / (others(node) * (size - 2)))),
    closeness: reached.map((count, node) => count && (count / others(node)) * (count / lengths[node])),
  };
}
