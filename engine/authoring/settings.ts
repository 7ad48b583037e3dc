import { z } from 'zod';

import { parseDuration } from '../world/clock.js';
import type { Agent } from '../world/view.js';

/** An expression that a scenario gives somewhere inside a mechanic's settings. */
export class Formula {
  /** @internal */
  constructor(
    readonly source: string,
    private readonly evaluate: (row: number) => number = () => NaN,
  ) {}

  /** Its value for an agent. True is 1 and false is 0. */
  of(agent: Agent): number | undefined {
    const value = this.evaluate(agent.row);
    return value === value ? value : undefined;
  }
}

/**
 * A setting that is an expression, at any depth. A number or a flag at the top level of the settings needs none of
 * this: a scenario can always give an expression for it.
 */
export const formula = (): z.ZodType<Formula, string | number | boolean> =>
  z
    .union([z.string(), z.number(), z.boolean()], { error: 'expected a number or an expression' })
    .transform((source) => new Formula(String(source)));

/** A length of time, such as `30m` or `1d 9h`, read as seconds. */
export const duration = (seconds: z.ZodNumber = z.number().min(0)) =>
  z.preprocess((given) => (typeof given === 'string' ? (parseDuration(given) ?? given) : given), seconds);
