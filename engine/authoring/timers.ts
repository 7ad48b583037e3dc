import type { Agent } from '../world/view.js';
import { define, type Definition } from './definition.js';

export interface Timers {
  /** Sets an agent's timer to ring after `delay` seconds. With 0 it rings later in this tick; `undefined` stops it. */
  wake(agent: Agent, delay: number | undefined): void;
}

/** An entry of `uses` that asks for the timers of the scenario's `event-time` schedule. */
export const timers: Definition<Timers> = define('mechanic', { name: 'event-time' });

/** Who is busy, and until when. Times are the clock's seconds. */
export interface Engagements {
  until(agent: Agent): number;
  isFree(agent: Agent): boolean;
  /** The agent gets no turn before this time, unless it is roused. */
  occupy(agent: Agent, until: number): void;
  /** Gives it one turn in the next tick, busy or not. */
  rouse(agent: Agent): void;
}

/** An entry of `uses` that asks for the scenario's `when-free` schedule. */
export const engagements: Definition<Engagements> = define('mechanic', { name: 'when-free' });
