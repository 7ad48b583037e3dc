import type { Agent } from '../world/view.js';
import { define, type Definition } from './definition.js';

export interface Timers {
  /** Sets an agent's timer to ring after `delay` seconds. With 0 it rings later in this tick; `undefined` stops it. */
  wake(agent: Agent, delay: number | undefined): void;
}

/** An entry of `uses` that asks for the timers of the scenario's `event-time` schedule. */
export const timers: Definition<Timers> = define('mechanic', { name: 'event-time' });
