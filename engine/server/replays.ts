import { oneAtATime } from '../analysis/record.js';
import type { Question } from './replay-thread.js';
import { Thread } from './thread.js';

/** How long the thread gets to close its files before it is ended. */
const GRACE_MS = 500;

/** Answers questions that need a replay on a thread of their own, so that the server goes on sending frames. */
export class Replays {
  private readonly inTurn = oneAtATime();
  private thread: Thread<Uint8Array<ArrayBuffer>> | undefined;
  private closed = false;

  /** The answer as it travels. */
  ask(question: Question): Promise<Uint8Array<ArrayBuffer>> {
    return this.inTurn(async () => {
      if (this.closed) throw new Error('The viewer was closed.');
      if (!this.thread) {
        this.thread = new Thread(new URL('./replay-thread.js', import.meta.url));
        void this.thread.ended.then(() => (this.thread = undefined));
      }
      this.thread.post(question);
      return this.thread.report('The replay ended before it had an answer.');
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.thread?.stop(null, GRACE_MS);
  }
}
