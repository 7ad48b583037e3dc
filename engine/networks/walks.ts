import { eachTie, strengths, total, type Graph } from './graph.js';

const MOST_ROUNDS = 1_000;
const TOLERANCE = 1e-10;
const DAMPING = 0.85;

/** Repeats a step until the scores stand still. */
function settle(start: Float64Array, step: (scores: Float64Array) => Float64Array): Float64Array {
  let scores = start;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = scores;
    scores = step(before);
    if (scores.reduce((sum, score, node) => sum + Math.abs(score - before[node]), 0) <= TOLERANCE * total(scores))
      break;
  }
  return scores;
}

/** The leading eigenvector, of length 1. A tie passes its source's score to its target. */
export function eigenvector(graph: Graph): Float64Array {
  const heaviest = graph.weights?.reduce((most, weight) => Math.max(most, weight), 0) || 1;
  return settle(new Float64Array(graph.size).fill(1), (scores) => {
    // Each node keeps its own score too, or those of a bipartite network would swing for ever.
    const sums = scores.slice();
    eachTie(graph, (from, to, weight) => (sums[to] += (scores[from] * weight) / heaviest));
    const length = Math.sqrt(sums.reduce((sum, score) => sum + score * score, 0));
    return sums.map((score) => score / length);
  });
}

/** PageRank, which sums to 1. A node without ties passes its rank to everyone. */
export function pageRank(graph: Graph): Float64Array {
  const { size } = graph;
  const outward = strengths(graph);
  return settle(new Float64Array(size).fill(1 / size), (ranks) => {
    const loose = ranks.reduce((sum, rank, node) => (outward[node] > 0 ? sum : sum + rank), 0);
    const sums = new Float64Array(size).fill((1 - DAMPING + DAMPING * loose) / size);
    eachTie(graph, (from, to, weight) => (sums[to] += weight && (DAMPING * ranks[from] * weight) / outward[from]));
    return sums;
  });
}
