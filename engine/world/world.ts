import { Arena } from './arena.js';
import { WorldClock, type Calendar } from './clock.js';
import { plain, type Column } from './column.js';
import { limits } from './limits.js';
import { Focus, keyOfSeed, Random, STAMP, type Key, type Luck } from './random.js';
import type { Extent, Store } from './store.js';
import { Table } from './table.js';
import { Texts } from './texts.js';

/** What a worker needs to see the world as it is now. The buffers are shared, not copied. */
export interface SharedWorld {
  tick: number;
  time: number;
  version: number;
  stores: { extent: Extent; capacity: number; membership: number; buffers: [ArrayBufferLike, Int32Array][] }[];
}

/** Apart from its caller, which V8 then inlines more readily. */
function refuse(change: string): never {
  throw new Error(`${change} while the world is read-only. Do it in an action's resolve or in advance.`);
}

/** All declared state, and the clock. */
export class World implements Luck {
  readonly seedKey: Key;
  readonly clock: WorldClock;
  readonly agents: Table;
  readonly keys: Column<Int32Array>;
  /** Each agent's turns in this tick, stamped. */
  readonly turns: Column<Float64Array>;
  /** Each agent's children in this tick, stamped. */
  readonly births: Column<Float64Array>;
  readonly texts = new Texts();
  readonly stores: Store[];
  readonly focus = new Focus();
  readonly arena = new Arena();
  /** True while agents observe and decide, and while metrics are measured. Writes are then refused. */
  frozen = false;
  /** Changes whenever the state may have. What is derived from a frozen world holds until it does. */
  version = 0;

  constructor(
    readonly seed: string,
    calendar: Calendar,
    kinds: readonly string[],
  ) {
    this.seedKey = keyOfSeed(seed);
    this.clock = new WorldClock(calendar);
    this.agents = new Table('agents', kinds, limits.agents);
    this.keys = this.agents.declare(plain('random key', { width: 2 }));
    this.turns = this.agents.declare(plain('turn count', { storage: 'float64', tier: 'scratch' }));
    this.births = this.agents.declare(plain('birth count', { storage: 'float64', tier: 'scratch' }));
    this.stores = [this.agents, ...this.texts.stores];
  }

  add<Kind extends Store>(store: Kind): Kind {
    this.stores.push(store);
    return store;
  }

  table(name: string): Table {
    return this.stores.find((store) => store.name === name) as Table;
  }

  /** A named stream of draws for whoever `focus` is on. */
  random(name: string, span: 'turn' | 'tick' | 'life', focus = this.focus): Random {
    return new Random(this, focus, name, span);
  }

  /** Which of its turns in this tick an agent is in, from 1. A tick's first batch may not have been counted yet. */
  turnOf(row: number): number {
    const count = this.turns.values[row] - this.clock.tick * STAMP;
    return count > 1 ? count | 0 : 1;
  }

  thaw(): void {
    this.frozen = false;
    this.version = (this.version + 1) | 0;
  }

  /** Runs `read` on a world that cannot change. */
  reading<Result>(read: () => Result): Result {
    if (this.frozen) return read();
    this.frozen = true;
    try {
      return read();
    } finally {
      this.thaw();
    }
  }

  /** Refuses a change that does not go through a handle. */
  mustBeWritable(change: string): void {
    if (this.frozen) refuse(change);
  }

  /**
   * Keeps a pure function of the state for as long as the world stays frozen. While the world can change, nothing is
   * kept: otherwise the answer would depend on which thread had asked before.
   */
  derived<Result>(derive: () => Result): () => Result {
    let version = -1;
    let result: Result;
    return () => {
      if (this.frozen && version === this.version) return result;
      const current = this.frozen ? this.version : -1;
      result = this.reading(derive);
      this.arena.keep();
      version = current;
      return result;
    };
  }

  share(): SharedWorld {
    const stores = this.stores.map((store): SharedWorld['stores'][number] => ({
      extent: [store.length, store.counter],
      capacity: store.capacity,
      membership: store instanceof Table ? store.membership : 0,
      buffers: store.columns.map(({ values, tally }) => [values.buffer, tally]),
    }));
    return { tick: this.clock.tick, time: this.clock.time, version: this.version, stores };
  }

  /** On a worker: looks at the main thread's world, read-only. */
  follow({ tick, time, version, stores }: SharedWorld): void {
    Object.assign(this.clock, { tick, time });
    this.version = version;
    this.frozen = true;
    stores.forEach(({ extent, capacity, membership, buffers }, index) => {
      const store = this.stores[index];
      [store.length, store.counter] = extent;
      if (store instanceof Table) store.membership = membership;
      if (store.capacity === capacity) return;
      store.capacity = capacity;
      store.columns.forEach((column, at) => {
        column.adopt(buffers[at][0]);
        column.tally = buffers[at][1];
      });
      store.moved();
    });
  }
}
