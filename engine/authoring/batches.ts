import type { Group } from '../world/group.js';
import type { Agent } from '../world/view.js';

/** Agents who get a turn each. */
export interface Batch {
  readonly agents: Pick<Group<Agent>, 'size' | 'view' | 'toRows'>;
  readonly together: boolean;
  /** Whether the turns are of the schedule's own actions, such as a bid, and not of the scenario's mechanics. */
  readonly own: boolean;
}

/** All decide on the same frozen state. Their intents are then resolved in a random order. */
export const together = <Member extends Agent>(agents: Group<Member>, { own = false } = {}): Batch => ({
  agents,
  together: true,
  own,
});

/** One at a time, in the group's order. Each sees what those before it did. */
export const inTurn = <Member extends Agent>(agents: Group<Member>, options?: { own?: boolean }): Batch => ({
  ...together(agents, options),
  together: false,
});
