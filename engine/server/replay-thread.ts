import { parentPort } from 'node:worker_threads';

import { InputError, messageOf } from '../world/problems.js';
import type { RunTopics } from './protocol.js';
import { Shelf } from './shelf.js';
import { answer } from './topics/index.js';
import { encode } from './wire.js';

export interface Question {
  file: string;
  id: string;
  topic: keyof RunTopics;
  query: unknown;
}

export type Reply = { bytes: Uint8Array<ArrayBuffer> } | { message: string; refused: boolean };

const shelf = new Shelf([]);

async function replyTo({ file, id, topic, query }: Question): Promise<Reply> {
  try {
    const run = shelf.need(shelf.add(file));
    return { bytes: await run.reading(async (record) => encode(await answer(record, id, topic, query))) };
  } catch (error) {
    return { message: messageOf(error), refused: error instanceof InputError };
  }
}

// Null asks the thread to end.
parentPort!.on('message', (question: Question | null) => {
  if (question) return void replyTo(question).then((reply) => parentPort!.postMessage(reply));
  shelf.close();
  process.exit();
});
