import { eventsOf, type RunEvent } from '../record/events.js';
import { RunReader } from '../record/reader.js';
import type { Values } from '../world/column.js';
import type { Replay } from './replay.js';
import { State } from './state.js';

/** A run's states and events: from its file where they were kept, and from a replay where not. One reader at a time. */
export class RunRecord {
  readonly reader: RunReader;
  private replayer: Replay | undefined;

  constructor(file: string) {
    this.reader = new RunReader(file);
  }

  async stateAt(tick: number): Promise<State> {
    const { reader } = this;
    const { time, extents } = reader.tick(tick);
    if (!extents) return (await this.replay()).stateAt(tick);
    const read = new Map<string, Values>();
    return new State(reader.header, tick, time, (store, column) => {
      const key = `${store} ${column}`;
      if (!read.has(key)) read.set(key, reader.column(store, column, tick, extents[store][0]));
      return read.get(key)!;
    });
  }

  /** The events that led to a tick. Those of tick 0 made the starting state. */
  async eventsTo(tick: number): Promise<Iterable<RunEvent>> {
    const { reader } = this;
    if (reader.tick(tick).events === (tick === 0 ? 0 : reader.tick(tick - 1).events)) return [];
    const kept = reader.chunk(tick);
    const events = kept
      ? { chunk: kept, notes: reader.notesAmong(kept), packs: reader.packs(kept.first, kept.first + kept.types.length) }
      : await (await this.replay()).eventsTo(tick);
    return eventsOf(events.chunk!, events, Math.max(0, tick - 1), reader.header.eventTypes);
  }

  /** Loaded on demand, since most readers never need the engine. */
  private async replay(): Promise<Replay> {
    const { Replay } = await import('./replay.js');
    return (this.replayer ??= new Replay(this.reader));
  }
}
