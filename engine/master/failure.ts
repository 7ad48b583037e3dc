import { sourceLineOf } from '../scenario/modules.js';
import { InputError, messageOf } from '../world/problems.js';
import type { World } from '../world/world.js';

export interface Failure {
  reason: string;
  tick: number;
  /** The id of the agent whose turn it was. */
  agent?: number;
  /** The line of the user's module or scenario. */
  where?: string;
}

/** A run that could not go on. The ticks before `tick` stay readable in its file. */
export class RunError extends Error {
  override readonly name = 'RunError';
  /** The run file, if one was written. */
  run?: string;

  constructor(
    readonly failure: Failure,
    options?: ErrorOptions,
  ) {
    const { reason, tick, agent, where } = failure;
    super(
      `${where ? `${where}  ` : ''}tick ${tick}${agent === undefined ? '' : `, agent ${agent}`}: ${reason}`,
      options,
    );
  }
}

/** Ends a run early, through no fault of its scenario: Ctrl-C, a full disk, an answer that did not come. */
export class Stopped extends Error {}

/** Stops a run that is not live at a seat's turn to which it has no answer. */
export class Vacant extends Stopped {}

/** Stops a run at a mind's own question, where no program has offered to answer. */
export class Unanswered extends Stopped {}

/** Says who was acting when something was thrown, and at which line of the user's. */
export function failureOf(error: unknown, world: World): Error {
  if (error instanceof RunError || error instanceof Stopped) return error;
  const { row } = world.focus;
  const agent = row < 0 ? undefined : world.agents.ids.values[row];
  const problem =
    error instanceof InputError ? error.problems[0] : { message: messageOf(error), where: sourceLineOf(error) };
  return new RunError(
    { reason: problem.message, tick: world.clock.tick, agent, where: problem.where },
    { cause: error },
  );
}
