import type { Json } from '../authoring/contexts.js';
import type { Situation } from '../authoring/mind.js';
import type { Handle } from '../world/view.js';

/** What one mechanic let an agent see in a turn. */
export interface Sight {
  mechanic: string;
  /** As a model or a person would read it. */
  words: string;
  /** As a rule gets it. A reference is its target's id. */
  seen: Json;
}

export interface WitnessedTurn {
  /** The id of the next event when the turn began. Its own events come no earlier. */
  from: number;
  /** The name of its mind in the scenario, or `rule`. */
  mind: string;
  saw: Sight[];
  /** The keys of the answers that were looked up until the agent's next turn, whoever asked. */
  keys: string[];
}

/** Takes down what one agent observes. It changes nothing, and a world with no witness pays nothing for it. */
export class Witness {
  /** An id, or -1 while nobody is watched. */
  agent = -1;
  private readonly turns = new Map<number, WitnessedTurn>();
  private latest: WitnessedTurn | undefined;

  /** A turn that waits for an answer is run again, and is taken down only the first time. */
  sees(turn: number, from: number, mind: string, situations: () => Situation[]): void {
    if (this.turns.has(turn)) return;
    const saw = situations().map((each) => ({
      mechanic: each.mechanic,
      words: each.describe(),
      seen: plain(each.seen),
    }));
    this.turns.set(turn, (this.latest = { from, mind, saw, keys: [] }));
  }

  hears(key: string): void {
    this.latest?.keys.push(key);
  }

  /** Ends the watch, and hands over its turns in order. */
  drain(): WitnessedTurn[] {
    const turns = [...this.turns.values()];
    this.turns.clear();
    [this.agent, this.latest] = [-1, undefined];
    return turns;
  }
}

function plain(value: unknown): Json {
  if (typeof value !== 'object' || value === null) return (value ?? null) as Json;
  if ('$' in value) return (value as Handle).id;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plain);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}
