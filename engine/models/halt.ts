import type { Limits } from './options.js';

/** Why no more calls are made: a spent budget, an outage, a wrong key. The message continues "Stopped, because …". */
export class ModelHalt extends Error {
  override readonly name = 'ModelHalt';

  constructor(
    message: string,
    /** If the budget is spent: a limit with which the work could go on. */
    readonly raise?: Limits,
  ) {
    super(message);
  }
}
