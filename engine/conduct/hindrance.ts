import { Unanswered, Vacant } from '../master/failure.js';
import { ModelHalt } from '../models/halt.js';
import type { Limits } from '../models/options.js';

/** What it would take to go on with work that was stopped. */
export interface Hindrance {
  /** If the budget stopped it: a limit with which it could go on. */
  raise?: Limits;
  /** Set if it stopped at the turn of a seat, which only a live run can fill. */
  vacant?: true;
  /** Set if it stopped at a mind's own question, which only a program's `answer` can meet. */
  unanswered?: true;
}

export const hindranceOf = (cause: unknown): Hindrance => ({
  ...(cause instanceof ModelHalt && cause.raise && { raise: cause.raise }),
  ...(cause instanceof Vacant && { vacant: true }),
  ...(cause instanceof Unanswered && { unanswered: true }),
});
