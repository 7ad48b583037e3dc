import { parentPort, workerData } from 'node:worker_threads';

import { fork, type ForkOptions } from '../conduct/fork.js';
import { InputError, messageOf } from '../world/problems.js';

/** A fork runs on this thread, so that the server goes on answering. Any message stops it. */
export interface ForkOrder {
  file: string;
  options: ForkOptions;
}

/** The first report decides: either the file can be read, or the fork never began. */
export type ForkReport = { type: 'begun' } | { type: 'refused' | 'failed'; message: string };

const { file, options } = workerData as ForkOrder;
const report = (message: ForkReport) => parentPort!.postMessage(message);
const stop = new AbortController();
parentPort!.once('message', (reason: string) => stop.abort(reason));

let begun = false;
try {
  await fork(file, {
    ...options,
    signal: stop.signal,
    onTick() {
      if (!begun) report({ type: 'begun' });
      begun = true;
    },
  });
} catch (error) {
  report({ type: error instanceof InputError ? 'refused' : 'failed', message: messageOf(error) });
}
// Whatever a user's module has left running must not keep the thread alive.
process.exit();
