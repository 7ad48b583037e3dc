import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

import { InputError, messageOf } from '../world/problems.js';

/** What a thread posts. An error loses its class on the way, so `refused` says that it was the user's input. */
export type Report<Value> = { value: Value } | { message: string; refused: boolean };

export const reportOf = (error: unknown): Report<never> => ({
  message: messageOf(error),
  refused: error instanceof InputError,
});

/** Simulates on behalf of the server, which goes on answering meanwhile. */
export class Thread<Value> {
  readonly ended: Promise<undefined>;
  private readonly worker: Worker;

  constructor(script: URL, workerData?: unknown) {
    this.worker = new Worker(script, { workerData });
    this.ended = once(this.worker, 'exit').then(
      () => undefined,
      () => undefined,
    );
  }

  post(message: unknown): void {
    this.worker.postMessage(message);
  }

  /** Its next report. `silence` is the error if it ends without one. */
  async report(silence: string): Promise<Value> {
    const [report] = ((await Promise.race([once(this.worker, 'message'), this.ended])) ?? []) as [Report<Value>?];
    if (report && 'value' in report) return report.value;
    throw report?.refused ? new InputError(report.message) : new Error(report?.message ?? silence);
  }

  /** Asks it to end, and ends it if it has not after some milliseconds. */
  async stop(message: unknown, grace: number): Promise<void> {
    this.post(message);
    const timer = setTimeout(() => void this.worker.terminate(), grace);
    await this.ended;
    clearTimeout(timer);
  }
}
