import type { Agent } from '../../authoring/index.js';
import { Diary } from './diary.js';
import type { Atlas } from './map/atlas.js';
import { gap, type Activity, type Place } from './map/places.js';
import { atlasOf, type Context, type Resident, type Weather } from './state.js';

const DOINGS: Readonly<Record<Resident['activity'], string>> = {
  rest: 'resting',
  sleep: 'sleeping',
  eat: 'eating',
  work: 'working',
  shop: 'shopping',
  socialise: 'socialising',
  leisure: 'passing the time',
  travel: 'on the way somewhere',
};

/** What other mechanics get from `uses: { town }`. Only `send`, `notice` and the diary's changes write. */
export class Town {
  readonly atlas: Atlas;
  readonly diary: Diary;
  /** Who is in each room, as of `moves`. Nobody changes rooms except in the town's `advance`. */
  private readonly rooms = new Map<number, Resident[]>();
  private moves = -1;

  /** @internal */
  constructor(private readonly context: Context) {
    this.atlas = atlasOf(context.settings);
    this.diary = new Diary(context, this.atlas);
  }

  get weather(): Weather {
    return this.context.globals.weather;
  }

  /** The agent's room. On a journey, it is the one that the agent left. */
  placeOf(agent: Agent): Place {
    return this.atlas.places[this.context.own(agent).place_id];
  }

  homeOf(agent: Agent): Place {
    return this.atlas.places[this.context.own(agent).home_id];
  }

  workOf(agent: Agent): Place | undefined {
    const id = this.context.own(agent).work_id;
    return id === undefined ? undefined : this.atlas.places[id];
  }

  /** A place as the agent would name it: "home", "work", "here", or a name on the map. */
  named(agent: Agent, name: string): Place | undefined {
    if (name === 'home') return this.homeOf(agent);
    if (name === 'work') return this.workOf(agent);
    if (name === 'here') return this.placeOf(agent).building;
    const word = /^\s*(home|work|here)\s*$/i;
    return this.atlas.find(name) ?? (word.test(name) ? this.named(agent, name.trim().toLowerCase()) : undefined);
  }

  /** The names that the agent can think of, for when it gives one that is not on the map. */
  namesKnownTo(agent: Agent): string[] {
    const known = this.atlas.known(this.placeOf(agent)).map(({ place }) => place.title);
    return ['home', ...(this.workOf(agent) ? ['work'] : []), ...known];
  }

  activityOf(agent: Agent): Resident['activity'] {
    return this.context.own(agent).activity;
  }

  /** What an onlooker would say that the agent is doing. */
  doingOf(agent: Agent): string {
    const { activity, doing, next_activity } = this.context.own(agent);
    return (next_activity === undefined && doing) || DOINGS[activity];
  }

  /** When the agent came to where it is, or took up its present activity there. */
  arrivalOf(agent: Agent): number {
    return this.context.own(agent).arrives;
  }

  /** Whether it is in a room, and has not chosen to move on. */
  isSettled(agent: Agent): boolean {
    return this.context.own(agent).next_activity === undefined;
  }

  metresBetween(one: Agent, other: Agent): number {
    return gap(this.context.own(one), this.context.own(other));
  }

  /** Those whom the agent notices: the nearest in its room, up to its `attention`. */
  around(agent: Agent): Agent[] {
    const { own, agents, globals, settingsOf } = this.context;
    const me = own(agent);
    if (me.activity === 'travel') return [];
    if (this.moves !== globals.moves) {
      this.moves = globals.moves;
      this.rooms.clear();
      agents.forEach((each) => {
        if (each.activity !== 'travel' && !this.rooms.get(each.place_id)?.push(each))
          this.rooms.set(each.place_id, [each]);
      });
    }
    const { attention } = settingsOf(me);
    const nearest: Agent[] = [];
    const distances: number[] = [];
    for (const other of this.rooms.get(me.place_id) ?? []) {
      if (!other.alive || other.is(me)) continue;
      const metres = gap(me, other);
      if (nearest.length === attention && metres >= distances[attention - 1]) continue;
      let at = Math.min(nearest.length, attention - 1);
      for (; at > 0 && distances[at - 1] > metres; at--) {
        nearest[at] = nearest[at - 1];
        distances[at] = distances[at - 1];
      }
      nearest[at] = other;
      distances[at] = metres;
    }
    return nearest;
  }

  /** The seconds that the acting agent takes for so many metres. */
  timeFor(metres: number): number {
    return Math.ceil(metres / this.context.settings.speed);
  }

  /** Sends the agent to a room, where it will arrive at this time and take up an activity. */
  send(agent: Agent, room: Place, arrives: number, activity: Activity, doing?: string): void {
    const me = this.context.own(agent);
    me.heading_id = room.id;
    me.next_activity = activity;
    me.arrives = Math.ceil(Math.max(arrives, this.context.clock.time));
    if (doing !== me.doing) me.doing = doing;
  }

  /** Gives the agent something that it heard or saw, which it keeps in mind until it moves on. */
  notice(agent: Agent, what: string): void {
    this.context.own(agent).noticed = what;
  }

  noticedBy(agent: Agent): string | undefined {
    return this.context.own(agent).noticed;
  }
}
