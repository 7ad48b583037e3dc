import type { Group } from '../world/group.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';

/** Who can affect an agent, whether by ties, on a grid, by distance or because everyone can. */
export interface Neighbours<Other extends Agent = Agent> {
  /** The others whom this agent is exposed to. */
  of(agent: Agent): Group<Other>;
  /** Those who are exposed to this agent. It is absent where exposure always runs both ways. */
  to?(agent: Agent): Group<Other>;
  /** True where each of the mechanic's agents is exposed to all the others. */
  readonly isEveryone?: boolean;
}

/** The engine's side of an exposure. */
export interface Exposure {
  readonly members: Members;
  /** The rows that `row` is exposed to, as handles of `view`. */
  around(row: number, view: View): Group<Agent>;
  /** What a mechanic gets when it uses this exposure. */
  open(view: View): Neighbours;
  /** Takes in a new member, born to `parent`, or to nobody (-1). */
  arrive(row: number, parent: number): void;
  depart(row: number): void;
}
