import type { Simulation } from '../master/simulation.js';
import type { WitnessedTurn } from '../master/witness.js';
import { eventsOf, type RunEvent, type Sieve } from '../record/events.js';
import { RunReader } from '../record/reader.js';
import type { Plan } from '../scenario/plan.js';
import type { Values } from '../world/column.js';
import { InputError, messageOf } from '../world/problems.js';
import type { Replay } from './replay.js';
import { State } from './state.js';

/** Readers of a record take turns, because they share one replay and one buffer for each column. */
export function turns(): <Result>(read: () => Result | Promise<Result>) => Promise<Result> {
  let queue: Promise<unknown> = Promise.resolve();
  return (read) => {
    const result = queue.then(read);
    queue = result.catch(() => undefined);
    return result;
  };
}

/** A run's states and events: from its file where they were kept, and from a replay where not. One reader at a time. */
export class RunRecord {
  readonly reader: RunReader;
  private replayer: Replay | undefined;

  constructor(file: string) {
    this.reader = new RunReader(file);
  }

  /** `whole` asks for the bookkeeping columns too, which only keyframes hold. */
  async stateAt(tick: number, { whole = false } = {}): Promise<State> {
    const { reader } = this;
    const { time, extents, progress } = reader.tick(tick);
    if (!extents || (whole && !progress)) return (await this.replay(tick)).stateAt(tick);
    const read = new Map<string, Values>();
    return new State(reader.header, tick, time, extents, (store, column) => {
      const key = `${store} ${column}`;
      if (!read.has(key)) read.set(key, reader.column(store, column, tick, extents[store][0]));
      return read.get(key)!;
    });
  }

  /** The events that led to a tick. Those of tick 0 made the starting state. */
  async eventsTo(tick: number, wanted?: Sieve): Promise<Iterable<RunEvent>> {
    const { reader } = this;
    if (reader.tick(tick).events === (tick === 0 ? 0 : reader.tick(tick - 1).events)) return [];
    const kept = reader.chunk(tick);
    const events = kept
      ? { chunk: kept, notes: reader.notesAmong(kept), packs: reader.packs(kept.first, kept.first + kept.types.length) }
      : await (await this.replay(tick)).eventsTo(tick);
    return eventsOf(events.chunk!, events, Math.max(0, tick - 1), reader.header.eventTypes, wanted);
  }

  /** Replays the way to a tick, for the turns that one agent took and for its events. */
  async witness(agent: number, tick: number): Promise<{ turns: WitnessedTurn[]; events: Iterable<RunEvent> }> {
    if (this.reader.header.shareable)
      throw new InputError('A shareable copy cannot be replayed, so only the original shows what agents saw.');
    const { turns, ...events } = await (await this.replay(tick)).eventsTo(tick, agent);
    const own: Sieve = (_id, _type, who) => who === agent;
    const { eventTypes } = this.reader.header;
    return { turns, events: events.chunk ? eventsOf(events.chunk, events, tick - 1, eventTypes, own) : [] };
  }

  /** The world at a tick, with its mechanics and minds, which holds only until another tick is read. */
  async simulationAt(tick: number): Promise<Simulation> {
    const { file, header } = this.reader;
    if (header.shareable)
      throw new InputError(`${file} is a shareable copy, which holds no personas or memories. Use the original.`);
    return (await this.replay(tick)).simulationAt(tick);
  }

  /** The run's scenario, compiled. It needs the run's modules. */
  async plan(): Promise<Plan> {
    const [{ Recording }, { compile }] = await Promise.all([
      import('../conduct/recording.js'),
      import('../scenario/compile.js'),
    ]);
    try {
      return compile(new Recording(this.reader).study());
    } catch (error) {
      throw new InputError(`${this.reader.file} cannot be measured anew: ${messageOf(error)}`);
    }
  }

  /** Loaded on demand, since most readers never need the engine. */
  private async replay(tick: number): Promise<Replay> {
    const { reader } = this;
    if (reader.header.shareable) {
      throw new InputError(
        `${reader.file} is a shareable copy of a run that did not keep all of tick ${tick}, and cannot rebuild it. It has the agents of tick ${reader.keyframeBefore(tick)}.`,
      );
    }
    const { Replay } = await import('./replay.js');
    return (this.replayer ??= new Replay(this.reader));
  }
}
