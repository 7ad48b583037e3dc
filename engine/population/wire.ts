import { blockTies, latticeTies, randomTies, scaleFreeTies, smallWorldTies } from '../exposure/generators.js';
import type { TieNetwork } from '../exposure/network.js';
import type { Scene } from '../expressions/vocabulary.js';
import type { Data } from '../scenario/data.js';
import type { NetworkPlan, Plan, Wiring } from '../scenario/plan.js';
import { InputError } from '../world/problems.js';
import { sequence } from '../world/random.js';
import type { Pairs } from '../world/relation.js';
import { joinEdges } from './join.js';
import { splitRows } from './select.js';

/** Gives a network its first ties. Returns notes for the user. */
export function wireNetwork(network: NetworkPlan, ties: TieNetwork, scene: Scene, plan: Plan, data: Data): string[] {
  const { wiring, weight, directed } = network;
  const rows = ties.members.toArray();
  const notes: string[] = [];
  try {
    const pairs = scene.world.reading(() =>
      wiring.type === 'edges'
        ? joinEdges(wiring, network, rows, scene.world, plan, data, notes)
        : generate(wiring, network.name, rows, scene),
    );
    // Generators know no direction, so a directed network starts with each of their ties both ways.
    const lists = directed && wiring.type !== 'edges' ? [pairs, { from: pairs.to, to: pairs.from }] : [pairs];
    if (weight) for (const list of lists) list.weights = weigh(list, weight, scene);
    ties.load(lists);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(error.problems.map((problem) => ({ where: network.where(), ...problem })))
      : error;
  }
  return notes;
}

function generate(wiring: Exclude<Wiring, { type: 'edges' }>, name: string, rows: Int32Array, scene: Scene): Pairs {
  const count = rows.length;
  const next = sequence(scene.world.seed, `network ${name}`);
  const among = (): Pairs => {
    switch (wiring.type) {
      case 'random':
        return randomTies(count, wiring.degree, next);
      case 'small-world':
        return smallWorldTies(count, wiring.degree, wiring.rewire, next);
      case 'scale-free':
        return scaleFreeTies(count, wiring.links, next);
      case 'lattice':
        return latticeTies(count, { ...wiring, width: wiring.width ?? Math.max(1, Math.ceil(Math.sqrt(count))) });
      case 'blocks': {
        const blocks = new Int32Array(scene.world.agents.length);
        const groups = splitRows(rows, wiring.by.bind(scene), wiring.by).filter(([, members]) => members.length > 0);
        groups.forEach(([, members], block) => members.forEach((row) => (blocks[row] = block)));
        return blockTies(
          rows.map((row) => blocks[row]),
          wiring.within,
          wiring.between,
          next,
        );
      }
    }
  };
  const { from, to } = among();
  return rows[count - 1] === count - 1
    ? { from, to }
    : { from: from.map((node) => rows[node]), to: to.map((node) => rows[node]) };
}

function weigh({ from, to }: Pairs, weight: NonNullable<NetworkPlan['weight']>, scene: Scene): Float64Array {
  const weightOf = weight.bind(scene);
  const weights = scene.world.reading(() => Float64Array.from(to, (row, at) => weightOf(row, from[at])));
  const bad = weights.findIndex((value) => !(value >= 0));
  if (bad < 0) return weights;
  const message = `the tie between agents ${from[bad]} and ${to[bad]} gets a ${weights[bad] < 0 ? 'negative' : 'missing'} weight. Try max(0, (…) ?? 0).`;
  throw new InputError({ where: weight.where(), message });
}
