import { plain, type Column } from './column.js';
import { Store } from './store.js';
import type { World } from './world.js';

/** Who is in each cell of a space, as linked lists. A link is a row plus one, so that 0 ends a list. */
export class Cells {
  readonly store: Store;
  readonly first: Column<Int32Array>;
  readonly next: Column<Int32Array>;
  private readonly previous: Column<Int32Array>;

  constructor(world: World, name: string) {
    this.store = world.add(new Store(`${name} cells`));
    this.first = this.store.declare(plain('first', { tier: 'bookkeeping' }));
    this.next = world.agents.declare(plain(`${name} next`, { tier: 'bookkeeping' }));
    this.previous = world.agents.declare(plain(`${name} previous`, { tier: 'bookkeeping' }));
  }

  enter(row: number, cell: number): void {
    const first = this.first.values;
    const previous = this.previous.values;
    const other = first[cell];
    this.next.values[row] = other;
    previous[row] = 0;
    if (other !== 0) previous[other - 1] = row + 1;
    first[cell] = row + 1;
  }

  leave(row: number, cell: number): void {
    const next = this.next.values;
    const previous = this.previous.values;
    const before = previous[row];
    const after = next[row];
    if (before === 0) this.first.values[cell] = after;
    else next[before - 1] = after;
    if (after !== 0) previous[after - 1] = before;
  }
}
