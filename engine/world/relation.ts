import { plain, type Column } from './column.js';
import { limits } from './limits.js';
import { counted } from './problems.js';
import { Store } from './store.js';
import type { World } from './world.js';

/** Ties as rows of agents, one pair at each index. */
export interface Pairs {
  from: Int32Array;
  to: Int32Array;
  weights?: Float64Array;
}

/** The names of the columns and the store that hold a relation. */
export const relationNames = (name: string) => ({
  start: `${name} start`,
  degree: `${name} degree`,
  slots: `${name} ties`,
});

/**
 * Each agent's ties, side by side in one array. A list that outgrows its room moves to the end, and the array is
 * packed again once most of it is waste.
 */
export class Relation {
  readonly starts: Column<Int32Array>;
  readonly degrees: Column<Int32Array>;
  readonly targets: Column<Int32Array>;
  readonly weights: Column<Float64Array> | undefined;
  private readonly rooms: Column<Int32Array>;
  /** Its counter is the number of slots in use. */
  private readonly slots: Store;

  constructor(
    private readonly world: World,
    name: string,
    weighted: boolean,
  ) {
    const names = relationNames(name);
    this.starts = world.agents.declare(plain(names.start));
    this.degrees = world.agents.declare(plain(names.degree));
    this.rooms = world.agents.declare(plain(`${name} room`));
    this.slots = world.add(new Store(names.slots));
    this.targets = this.slots.declare(plain('target'));
    this.weights = weighted ? this.slots.declare(plain('weight', { storage: 'float64' })) : undefined;
  }

  /** The entries of all the lists together. */
  get size(): number {
    return this.slots.counter;
  }

  /** Fills an empty relation. */
  load(lists: readonly Pairs[]): void {
    const agents = this.world.agents.length;
    this.slots.counter = lists.reduce((total, { from }) => total + from.length, 0);
    this.slots.extend(this.slots.counter);
    const [starts, degrees, rooms, targets] = [this.starts, this.degrees, this.rooms, this.targets].map(
      (c) => c.values,
    );
    for (const { from } of lists) for (let at = 0; at < from.length; at++) rooms[from[at]]++;
    for (let row = 0, total = 0; row < agents; total += rooms[row++]) starts[row] = total;
    for (const { from, to, weights } of lists) {
      for (let at = 0; at < from.length; at++) {
        const slot = starts[from[at]] + degrees[from[at]]++;
        targets[slot] = to[at];
        if (this.weights) this.weights.values[slot] = weights ? weights[at] : 1;
      }
    }
    for (const column of [this.starts, this.degrees, this.rooms]) column.touch(0, agents);
  }

  /** Removes every tie, so that it can be loaded again. */
  clear(): void {
    const { slots, world } = this;
    for (const column of [this.starts, this.degrees, this.rooms]) column.values.fill(0, 0, world.agents.length);
    for (const column of slots.columns) {
      column.values.fill(0, 0, slots.length);
      column.touch(0, slots.length);
    }
    slots.length = slots.counter = 0;
  }

  /** The slot of the tie from one row to another, or -1. */
  find(from: number, to: number): number {
    const start = this.starts.values[from];
    const targets = this.targets.values;
    for (let slot = start; slot < start + this.degrees.values[from]; slot++) if (targets[slot] === to) return slot;
    return -1;
  }

  /** Adds a tie that is not there yet. */
  add(from: number, to: number, weight: number): void {
    if (this.slots.counter >= 2 * limits.ties) {
      throw new Error(`A network would have more ties than the limit of ${counted(limits.ties)}.`);
    }
    const degree = this.degrees.values[from];
    if (degree === this.rooms.values[from]) {
      if (this.slots.length > 4 * this.slots.counter + this.world.agents.length) this.pack();
      const room = Math.max(4, 2 * degree);
      this.relocate(from, this.slots.extend(room), room);
    }
    const slot = this.starts.values[from] + degree;
    this.targets.write(slot, to);
    this.weights?.write(slot, weight);
    this.degrees.write(from, degree + 1);
    this.slots.counter++;
  }

  /** Removes a tie, and tells whether it was there. The last of the list takes its place. */
  remove(from: number, to: number): boolean {
    const slot = this.find(from, to);
    if (slot < 0) return false;
    const degree = this.degrees.values[from] - 1;
    const last = this.starts.values[from] + degree;
    this.targets.write(slot, this.targets.values[last]);
    this.weights?.write(slot, this.weights.values[last]);
    this.degrees.write(from, degree);
    this.slots.counter--;
    return true;
  }

  /** Removes all of a row's ties, here and in the relation that lists them from the other end. */
  isolate(row: number, reverse: Relation): void {
    const start = this.starts.values[row];
    const degree = this.degrees.values[row];
    for (let slot = start; slot < start + degree; slot++) reverse.remove(this.targets.values[slot], row);
    this.degrees.write(row, 0);
    this.slots.counter -= degree;
  }

  private relocate(row: number, start: number, room: number): void {
    const old = this.starts.values[row];
    for (const { values } of this.slots.columns) values.copyWithin(start, old, old + this.degrees.values[row]);
    this.starts.write(row, start);
    this.rooms.write(row, room);
  }

  private pack(): void {
    const { slots, starts, degrees } = this;
    const order = Int32Array.from({ length: this.world.agents.length }, (_, row) => row);
    let length = 0;
    for (const row of order.sort((a, b) => starts.values[a] - starts.values[b] || a - b)) {
      this.relocate(row, length, degrees.values[row]);
      length += degrees.values[row];
    }
    for (const column of slots.columns) {
      column.values.fill(0, length, slots.length);
      column.touch(0, slots.length);
    }
    slots.length = length;
  }
}
