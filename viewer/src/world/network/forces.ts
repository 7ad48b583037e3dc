import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY, maxIndex, range } from 'd3';
import { GOLDEN_ANGLE } from '../sunflower.js';
import { neighboursOf, type Graph, type Point } from './graph.js';

/** Lays out a graph, yielding the share done after each step. d3's forces are seeded, so the result is repeatable. */
export function* settle(graph: Graph): Generator<number, Point[]> {
  const neighbours = neighboursOf(graph);
  const nodes = unfold(neighbours);
  const links = neighbours.flatMap((others, source) =>
    others.filter((target) => target > source).map((target) => ({ source, target })),
  );
  const steps = nodes.length > 1500 ? 120 : 300;
  const simulation = forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / steps))
    .force('ties', forceLink(links))
    .force('repulsion', forceManyBody().theta(1.1))
    .force('x', forceX().strength(0.035))
    .force('y', forceY().strength(0.05));
  for (let step = 1; step <= steps; step++) {
    if (step === Math.floor(0.75 * steps)) simulation.force('overlap', forceCollide(7));
    simulation.tick();
    yield step / steps;
  }
  return nodes.map(({ x, y }) => ({ x, y }));
}

/**
 * Starts each agent by its hops to four far-apart ones: from an arbitrary start, forces leave rings twisted and
 * communities split. Agents outside the best-connected agent's component start on a spiral around it.
 */
function unfold(neighbours: number[][]): Point[] {
  if (neighbours.length === 0) return [];
  const farthest = (...from: Int32Array[]) =>
    hopsFrom(
      maxIndex(range(neighbours.length), (index) => Math.min(...from.map((hops) => hops[index]))),
      neighbours,
    );
  const west = farthest(
    hopsFrom(
      maxIndex(neighbours, (others) => others.length),
      neighbours,
    ),
  );
  const east = farthest(west);
  const north = farthest(west, east);
  const south = farthest(west, east, north);

  let seat = west.filter((hops) => hops >= 0).length;
  const hop = (15 * Math.sqrt(seat)) / Math.max(1, west[maxIndex(west)]);
  return neighbours.map((_, index) => {
    const reached = west[index] >= 0;
    const scatter = reached ? hop * Math.sqrt(index / neighbours.length) : 15 * Math.sqrt(seat++);
    return {
      x: hop * (west[index] - east[index]) + scatter * Math.cos(index * GOLDEN_ANGLE),
      y: hop * (north[index] - south[index]) + scatter * Math.sin(index * GOLDEN_ANGLE),
    };
  });
}

/** -1 where there is no path. */
function hopsFrom(start: number, neighbours: number[][]): Int32Array {
  const hops = new Int32Array(neighbours.length).fill(-1);
  hops[start] = 0;
  const queue = [start];
  for (const index of queue) {
    for (const other of neighbours[index]) {
      if (hops[other] >= 0) continue;
      hops[other] = hops[index] + 1;
      queue.push(other);
    }
  }
  return hops;
}
