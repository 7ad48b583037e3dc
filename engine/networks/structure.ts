import { eachTie, nodesOf, outDegrees, total, undirected, type Graph } from './graph.js';

/** For each node, the pairs of its neighbours, and how many of them are tied. Direction is ignored. */
export function triangles(given: Graph): { closed: Float64Array; pairs: Float64Array } {
  const graph = undirected(given);
  const { size } = graph;
  const degrees = outDegrees(graph);
  // Following ties only towards the better connected finds each triangle once, and keeps hubs cheap.
  const starts = new Int32Array(size + 1);
  const upward = new Int32Array(graph.targets.length / 2);
  let count = 0;
  eachTie(graph, (from, to) => {
    if ((degrees[to] - degrees[from] || to - from) < 0) return;
    upward[count++] = to;
    starts[from + 1]++;
  });
  for (let node = 0; node < size; node++) starts[node + 1] += starts[node];

  const closed = new Float64Array(size);
  const markedBy = new Int32Array(size).fill(-1);
  for (let node = 0; node < size; node++) {
    for (let tie = starts[node]; tie < starts[node + 1]; tie++) markedBy[upward[tie]] = node;
    for (let tie = starts[node]; tie < starts[node + 1]; tie++) {
      const second = upward[tie];
      for (let onward = starts[second]; onward < starts[second + 1]; onward++) {
        if (markedBy[upward[onward]] !== node) continue;
        closed[node]++;
        closed[second]++;
        closed[upward[onward]]++;
      }
    }
  }
  return { closed, pairs: degrees.map((degree) => (degree * (degree - 1)) / 2) };
}

/** The size of each component. Direction is ignored. */
export function componentSizes(graph: Graph): Int32Array {
  const parents = nodesOf(graph.size);
  const rootOf = (start: number): number => {
    let node = start;
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  };
  eachTie(graph, (from, to) => {
    const [one, other] = [rootOf(from), rootOf(to)];
    parents[Math.max(one, other)] = Math.min(one, other);
  });
  const sizes = new Int32Array(graph.size);
  for (let node = 0; node < graph.size; node++) sizes[rootOf(node)]++;
  return sizes.filter((size) => size > 0);
}

/** Pearson's correlation between a number at the source of each tie and one at its target. */
export function correlation(graph: Graph, sources: Float64Array, targets: Float64Array): number {
  // Measuring from one tie's own values keeps the sums exact where all values are the same.
  let origin: [number, number] | undefined;
  let [sumX, sumY, squaresX, squaresY, products] = [0, 0, 0, 0, 0];
  eachTie(graph, (from, to) => {
    origin ??= [sources[from], targets[to]];
    const x = sources[from] - origin[0];
    const y = targets[to] - origin[1];
    sumX += x;
    sumY += y;
    squaresX += x * x;
    squaresY += y * y;
    products += x * y;
  });
  const count = graph.targets.length;
  return (
    (count * products - sumX * sumY) / Math.sqrt((count * squaresX - sumX * sumX) * (count * squaresY - sumY * sumY))
  );
}

/** Newman's (2003) assortativity over categories numbered from 0: 1 if all ties stay within one, and 0 at random. */
export function sameness(graph: Graph, groups: Float64Array): number {
  const [leaving, arriving] = [new Float64Array(graph.size), new Float64Array(graph.size)];
  let within = 0;
  eachTie(graph, (from, to) => {
    leaving[groups[from]]++;
    arriving[groups[to]]++;
    if (groups[from] === groups[to]) within++;
  });
  const count = graph.targets.length;
  const expected = total(leaving.map((ends, group) => ends * arriving[group])) / count;
  return (within - expected) / (count - expected);
}
