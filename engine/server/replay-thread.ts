import type { RunTopics } from './protocol.js';
import { Shelf } from './shelf.js';
import { reportOf, type Report } from './thread.js';
import { answer } from './topics/index.js';
import { encode } from './wire.js';

export interface Question {
  file: string;
  id: string;
  topic: keyof RunTopics;
  query: unknown;
}

const shelf = new Shelf([]);

/** Answers a question that needs a replay, on a thread of its own, so that the server goes on sending frames. */
export default async function replyTo({ file, id, topic, query }: Question): Promise<Report<Uint8Array<ArrayBuffer>>> {
  try {
    const run = shelf.need(shelf.add(file));
    return { value: await run.reading(async (record) => encode(await answer(record, id, topic, query))) };
  } catch (error) {
    return reportOf(error);
  }
}
