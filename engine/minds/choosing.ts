/** What the minds in which a model or a seat chooses have in common. */
import {
  reject,
  text,
  z,
  type Briefing,
  type Choice,
  type Decision,
  type Effort,
  type Json,
  type Random,
  type Situation,
} from '../authoring/index.js';

/** In characters. */
export const LONGEST_REASON = 400;

/** What a mind needs of a turn to put it to a model. */
export interface Asking {
  readonly situations: readonly Situation[];
  readonly random: Random;
  readonly briefing: () => Briefing;
  readonly ask: (content: Json) => Json | undefined;
  readonly count: (effort: Effort) => void;
}

export const actionsSetting = z
  .int()
  .min(1)
  .max(4)
  .default(1)
  .describe('How many actions it may take in each mechanic in a turn.');

/** The action by which a choice that names nothing in view is rejected. */
export const misname = {
  description: 'Try to act on something that is not there.',
  takes: { reason: text() },
  resolve: (_: unknown, { reason }: { reason: string }) => reject(reason),
};

/** A rejection as its agent is told it. */
export function refusalOf({ action, reason }: { action: string; reason: string }): string {
  const name = action.slice(action.indexOf('.') + 1);
  return name === 'misname' ? reason : `${name}: ${reason}`;
}

export function carryOut(choices: readonly Choice[], act: { misname(given: { reason: string }): void }): void {
  for (const { situation, action, given, refusal } of choices) {
    if (refusal) act.misname({ reason: refusal });
    else if (action) situation.act(action, given);
  }
}

/** How many memories are left after so many overflows, each of which halves them. Undefined once none was too many. */
export const halved = (memories: number, cuts: number): number | undefined =>
  cuts > 0 && memories >> (cuts - 1) === 0 ? undefined : memories >> cuts;

export const propertiesOf = ({ schema }: Decision) =>
  (schema as { properties: Readonly<Record<string, { enum?: string[] }>> }).properties;
