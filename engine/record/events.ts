import type { Json } from '../authoring/contexts.js';
import type { Decider } from '../authoring/mind.js';
import { valuesByCode, type Fields } from '../world/fields.js';
import { deciderOf, isReused, TYPE_BITS } from './mix.js';
import { cursorsIn, type NoteCursor, type Pack } from './packed-notes.js';

export interface EventType {
  name: string;
  takes: Fields;
}

/** The type code that holds a note's place among a tick's events. */
export const NOTE = 0;

/** An event that is kept at every recording level. `detail` is JSON. */
export interface Note {
  id: number;
  type: string;
  agent: number | null;
  cause: number | null;
  detail: string | null;
}

/** One tick's events, in columns. Their ids run on from `first`. */
export interface EventChunk {
  first: number;
  /** An action's has its mark above `TYPE_BITS`. */
  types: Int32Array;
  agents: Int32Array;
  /** The distance back to each event's cause, or 0. */
  causes: Int32Array;
  /** The events' arguments, one after another. */
  values: Float64Array;
  objects: Json[];
  rejections: [index: number, reason: string][];
}

/** All the events of one tick. The chunk is there only where routine events are kept. */
export interface TickEvents {
  chunk?: EventChunk;
  notes: Note[];
  packs: Pack[];
}

/** Something that an agent did, or that happened. An event of tick t lies between the states of ticks t and t + 1. */
export interface RunEvent extends Note {
  tick: number;
  /** Why the game master refused it, if it did. */
  rejected: string | null;
  /** For an action: who decided it, and whether its text was written for another turn. */
  decidedBy?: Decider | null;
  reused?: boolean;
}

/** A chunk's bytes. Agents are stored as differences, so that a batch in row order compresses to almost nothing. */
export function encodeChunk({ types, agents, causes, values, objects, rejections }: EventChunk) {
  const count = types.length;
  const heads = new Int32Array(3 * count);
  heads.set(types);
  heads.set(causes, count);
  for (let at = 0, last = 0; at < count; last = agents[at++]) heads[2 * count + at] = agents[at] - last;
  return {
    heads: new Uint8Array(heads.buffer),
    values: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    extra: objects.length + rejections.length > 0 ? JSON.stringify([objects, rejections]) : null,
  };
}

export function decodeChunk(
  first: number,
  headBytes: Uint8Array,
  valueBytes: Uint8Array,
  extra: string | null,
): EventChunk {
  const heads = new Int32Array(new Uint8Array(headBytes).buffer);
  const count = heads.length / 3;
  const agents = heads.subarray(2 * count);
  for (let at = 1; at < count; at++) agents[at] += agents[at - 1];
  const [objects, rejections] = JSON.parse(extra ?? '[[],[]]') as [Json[], EventChunk['rejections']];
  const values = new Float64Array(new Uint8Array(valueBytes).buffer);
  return {
    first,
    types: heads.subarray(0, count),
    causes: heads.subarray(count, 2 * count),
    agents,
    values,
    objects,
    rejections,
  };
}

/** Chooses events before their details are read, which is most of the work. `agent` is -1 for none. */
export type Sieve = (id: number, type: string, agent: number) => boolean;

export function* eventsOf(
  chunk: EventChunk,
  { notes, packs }: TickEvents,
  tick: number,
  types: readonly EventType[],
  wanted: Sieve = () => true,
): Generator<RunEvent> {
  const rejections = new Map(chunk.rejections);
  const noted = new Map(notes.map((note) => [note.id, note]));
  const packed = cursorsIn(packs);
  const readers = types.map(({ takes }) =>
    Object.entries(takes).map(([name, field], at) => {
      const coded = valuesByCode(field);
      const listed = field.type === 'text' || field.type === 'vector' ? chunk.objects : coded;
      const key = `${at === 0 ? '{' : ','}${JSON.stringify(name)}:`;
      // V8 caches what `${value}` gives, which would move every such text of a large export to the old heap.
      return (value: number) => key + JSON.stringify(listed ? (listed[value] ?? null) : value);
    }),
  );
  for (let at = 0, slot = 0; at < chunk.types.length; at++) {
    const id = chunk.first + at;
    const type = chunk.types[at] & TYPE_BITS;
    if (type === NOTE) {
      const loose = noted.get(id);
      const cursor = loose ? undefined : (packed.next().value as NoteCursor);
      if (!(cursor ? wanted(id, cursor.type.name, cursor.agent) : wanted(id, loose!.type, loose!.agent ?? -1)))
        continue;
      // Spreading the note takes several times as long as reading it.
      const note = loose ?? cursor!.note();
      yield { id, type: note.type, agent: note.agent, cause: note.cause, detail: note.detail, tick, rejected: null };
      continue;
    }
    if (!wanted(id, types[type].name, chunk.agents[at])) {
      slot += readers[type].length;
      continue;
    }
    let detail = '';
    for (const read of readers[type]) detail += read(chunk.values[slot++]);
    const cause = chunk.causes[at] === 0 ? null : id - chunk.causes[at];
    yield {
      id,
      tick,
      type: types[type].name,
      agent: chunk.agents[at] < 0 ? null : chunk.agents[at],
      cause,
      rejected: rejections.get(at) ?? null,
      decidedBy: deciderOf(chunk.types[at]),
      reused: isReused(chunk.types[at]),
      detail: detail === '' ? null : `${detail}}`,
    };
  }
}
