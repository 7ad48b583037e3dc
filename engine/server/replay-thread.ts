import { parentPort } from 'node:worker_threads';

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

async function replyTo({ file, id, topic, query }: Question): Promise<Report<Uint8Array>> {
  try {
    const run = shelf.need(shelf.add(file));
    return { value: await run.reading(async (record) => encode(await answer(record, id, topic, query))) };
  } catch (error) {
    return reportOf(error);
  }
}

// Null asks the thread to end.
parentPort!.on('message', (question: Question | null) => {
  if (question) return void replyTo(question).then((reply) => parentPort!.postMessage(reply));
  shelf.close();
  process.exit();
});
