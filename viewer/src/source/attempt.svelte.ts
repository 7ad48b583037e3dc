import { messageOf } from './source.js';

/** Something that the user sets off: whether it is under way, and why it last failed. */
export class Attempt {
  busy = $state(false);
  failure = $state<string>();

  async run(work: () => Promise<unknown>) {
    if (this.busy) return;
    [this.busy, this.failure] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.failure = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}
