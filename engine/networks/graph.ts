import type { TieNetwork } from '../exposure/network.js';

/** A still copy of a network, with nodes numbered from 0. An undirected tie is listed at both of its ends. */
export interface Graph {
  size: number;
  directed: boolean;
  /** A node's ties lie from its start to the next node's. */
  starts: Int32Array;
  targets: Int32Array;
  weights?: Float64Array;
}

/** The ties among these rows of agents, each of which becomes the node at its index. */
export function graphOf({ outward, inward, members }: TieNetwork, rows: Int32Array): Graph {
  const nodeOf = new Int32Array(members.table.length).fill(-1);
  let room = 0;
  rows.forEach((row, node) => {
    nodeOf[row] = node;
    room += outward.degrees.values[row];
  });
  const starts = new Int32Array(rows.length + 1);
  const targets = new Int32Array(room);
  const weights = outward.weights && new Float64Array(room);
  let count = 0;
  rows.forEach((row, node) => {
    const first = outward.starts.values[row];
    for (let slot = first; slot < first + outward.degrees.values[row]; slot++) {
      const other = nodeOf[outward.targets.values[slot]];
      if (other < 0) continue;
      if (weights) weights[count] = outward.weights.values[slot];
      targets[count++] = other;
    }
    starts[node + 1] = count;
  });
  return { size: rows.length, directed: inward !== outward, starts, targets: targets.subarray(0, count), weights };
}

export function eachTie(
  { size, starts, targets, weights }: Graph,
  visit: (from: number, to: number, weight: number) => void,
): void {
  for (let node = 0; node < size; node++) {
    for (let tie = starts[node]; tie < starts[node + 1]; tie++) visit(node, targets[tie], weights ? weights[tie] : 1);
  }
}

/** The graph between groups of nodes, without direction. Ties that fall together add their weights. */
export function merged(graph: Graph, groupOf: ArrayLike<number>, size: number): Graph {
  const eachEnd = (visit: (from: number, to: number, weight: number) => void) =>
    eachTie(graph, (from, to, weight) => {
      visit(groupOf[from], groupOf[to], weight);
      if (graph.directed) visit(groupOf[to], groupOf[from], weight);
    });
  const ends = new Int32Array(size + 1);
  eachEnd((from) => ends[from + 1]++);
  for (let node = 0; node < size; node++) ends[node + 1] += ends[node];
  const targets = new Int32Array(ends[size]);
  const weights = new Float64Array(ends[size]);
  eachEnd((from, to, weight) => {
    targets[ends[from]] = to;
    weights[ends[from]++] = weight;
  });

  const starts = new Int32Array(size + 1);
  const placeOf = new Int32Array(size).fill(-1);
  let count = 0;
  for (let node = 0, tie = 0; node < size; starts[++node] = count) {
    for (; tie < ends[node]; tie++) {
      const other = targets[tie];
      if (placeOf[other] >= starts[node]) weights[placeOf[other]] += weights[tie];
      else {
        weights[count] = weights[tie];
        targets[(placeOf[other] = count++)] = other;
      }
    }
  }
  return { size, directed: false, starts, targets: targets.subarray(0, count), weights };
}

export const nodesOf = (size: number): Int32Array => new Int32Array(size).map((_, node) => node);

export const undirected = (graph: Graph): Graph =>
  graph.directed ? merged(graph, nodesOf(graph.size), graph.size) : graph;

export const outDegrees = ({ size, starts }: Graph): Float64Array =>
  new Float64Array(size).map((_, node) => starts[node + 1] - starts[node]);

export function inDegrees({ size, targets }: Graph): Float64Array {
  const degrees = new Float64Array(size);
  for (let tie = 0; tie < targets.length; tie++) degrees[targets[tie]]++;
  return degrees;
}

/** The summed weight of each node's own ties. */
export function strengths(graph: Graph): Float64Array {
  const sums = new Float64Array(graph.size);
  eachTie(graph, (from, _, weight) => (sums[from] += weight));
  return sums;
}

export const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** The nodes in a random order. */
export function shuffledNodes(size: number, next: () => number): Int32Array {
  const order = new Int32Array(size);
  for (let node = 0; node < size; node++) {
    const place = Math.floor(next() * (node + 1));
    order[node] = order[place];
    order[place] = node;
  }
  return order;
}
