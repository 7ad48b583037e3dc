import { Group } from '../world/group.js';
import { Relation, type Pairs } from '../world/relation.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';
import type { World } from '../world/world.js';
import type { Exposure, Neighbours } from './exposure.js';

/** Ties among agents. A directed tie from A to B exposes A to B, as when A follows B. */
export interface Network<Other extends Agent = Agent> extends Neighbours<Other> {
  /** Those who have a tie to this agent. Without direction, the same as `of`. */
  to(agent: Agent): Group<Other>;
  tied(from: Agent, to: Agent): boolean;
  readonly directed: boolean;
  /** Whether its ties have weights. */
  readonly weighted: boolean;
  /** The weight of a tie: 1 where ties have none, and 0 where there is no tie. */
  weight(from: Agent, to: Agent): number;
  /** Makes a tie, or gives one that exists this weight. Tells whether it is new. Nobody is tied to themselves. */
  tie(from: Agent, to: Agent, weight?: number): boolean;
  /** Tells whether there was a tie to cut. */
  cut(from: Agent, to: Agent): boolean;
}

export class TieNetwork implements Exposure {
  readonly outward: Relation;
  readonly inward: Relation;
  /** Rises whenever its ties or its members change. It only spares work, and is no part of the state. */
  revision = 0;

  constructor(
    private readonly world: World,
    private readonly name: string,
    readonly members: Members,
    { directed, weighted }: { directed: boolean; weighted: boolean },
  ) {
    this.outward = new Relation(world, name, weighted);
    this.inward = directed ? new Relation(world, `${name} inward`, weighted) : this.outward;
  }

  /** Replaces all ties by these, among rows and each listed once. */
  load(lists: readonly Pairs[]): void {
    this.revision++;
    this.outward.clear();
    this.inward.clear();
    const reversed = lists.map(({ from, to, weights }) => ({ from: to, to: from, weights }));
    if (this.inward === this.outward) return this.outward.load([...lists, ...reversed]);
    this.outward.load(lists);
    this.inward.load(reversed);
  }

  around(row: number, view: View): Group<Agent> {
    return this.listed(this.outward, row, view);
  }

  tie(from: number, to: number, weight?: number): boolean {
    const { outward, inward, members } = this;
    this.world.mustBeWritable('A tie was made');
    if (weight !== undefined && !outward.weights) {
      throw new Error(`A tie was given a weight, but "${this.name}" has none. Give the network a \`weight\`.`);
    }
    if (weight !== undefined && !(weight >= 0 && weight < Infinity))
      throw new Error(`${weight} is no weight for a tie.`);
    if (from === to || !members.has(from) || !members.has(to)) return false;
    const slot = outward.find(from, to);
    if (slot < 0 || weight !== undefined) this.revision++;
    if (slot < 0) {
      outward.add(from, to, weight ?? 1);
      inward.add(to, from, weight ?? 1);
    } else if (weight !== undefined) {
      outward.weights!.write(slot, weight);
      inward.weights!.write(inward.find(to, from), weight);
    }
    return slot < 0;
  }

  cut(from: number, to: number): boolean {
    this.world.mustBeWritable('A tie was cut');
    if (!this.outward.remove(from, to)) return false;
    this.revision++;
    return this.inward.remove(to, from);
  }

  open(view: View): Network {
    return {
      of: (agent) => this.listed(this.outward, agent.row, view),
      to: (agent) => this.listed(this.inward, agent.row, view),
      tied: (from, to) => this.outward.find(from.row, to.row) >= 0,
      directed: this.inward !== this.outward,
      weighted: this.outward.weights !== undefined,
      weight: (from, to) => {
        const slot = this.outward.find(from.row, to.row);
        return slot < 0 ? 0 : (this.outward.weights?.values[slot] ?? 1);
      },
      tie: (from, to, weight) => this.tie(from.row, to.row, weight),
      cut: (from, to) => this.cut(from.row, to.row),
    };
  }

  arrive(): void {
    this.revision++;
  }

  depart(row: number): void {
    this.revision++;
    this.outward.isolate(row, this.inward);
    this.inward.isolate(row, this.outward);
  }

  private listed(relation: Relation, row: number, view: View): Group<Agent> {
    const start = relation.starts.values[row];
    const size = relation.degrees.values[row];
    if (!this.world.frozen) return this.copied(relation, start, size, view);
    return new Group(view, relation.targets.values, start, size, relation.weights?.values);
  }

  /** Where the world can change, the caller may cut ties while it walks them. */
  private copied({ targets, weights }: Relation, start: number, size: number, view: View): Group<Agent> {
    const end = start + size;
    if (weights) return new Group(view, targets.values.slice(start, end), 0, size, weights.values.slice(start, end));
    const { arena } = this.world;
    arena.reserve(size);
    for (let slot = start; slot < end; slot++) arena.rows[arena.used++] = targets.values[slot];
    return new Group(view, arena.rows, arena.used - size, size, undefined);
  }
}
