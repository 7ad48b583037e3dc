import { setImmediate } from 'node:timers/promises';

import { messageOf } from '../world/problems.js';
import { Stopped } from './failure.js';
import { wait, type Steps } from './steps.js';

const PATIENCE_MS = 30;

/** Lets the event loop turn now and then, so that a long run can be watched and stopped. */
export class Pacer {
  private last = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return this.signal?.aborted === true || performance.now() - this.last > PATIENCE_MS;
  }

  *breathe(): Steps {
    yield* wait(setImmediate());
    this.last = performance.now();
    this.check();
  }

  check(): void {
    if (this.signal?.aborted) throw new Stopped(messageOf(this.signal.reason));
  }
}
