import type { Memory } from './state.js';
import { Stream } from './stream.js';

/**
 * The streams of each world on this thread, by its table of memories. They are no state: a memory's text never changes,
 * so a stream is what reading the table afresh would give. Only new memories are indexed, whatever else has changed.
 */
const worlds = new WeakMap<object, { streams: Map<number, Stream>; lookups: number }>();

/** It is not kept until the agent has a memory. */
export function streamOf(table: object, { id, last_memory }: { id: number; last_memory: Memory | undefined }): Stream {
  if (!last_memory) return new Stream();
  const world = worlds.get(table) ?? worlds.set(table, { streams: new Map(), lookups: 0 }).get(table)!;
  const { streams } = world;
  // Workers hear of no death, so each thread looks for the dead itself, about once in each round of turns.
  if (++world.lookups > streams.size) {
    for (const [owner, { memories }] of streams) if (!memories[0].agent) streams.delete(owner);
    world.lookups = 0;
  }
  const stream = streams.get(id) ?? streams.set(id, new Stream()).get(id)!;
  const added = [];
  let memory: Memory | undefined = last_memory;
  for (; memory && memory.number > stream.memories.length; memory = memory.earlier) added.push(memory);
  for (const each of added.reverse()) stream.add(each);
  return stream;
}
