import { suggest } from '../../../authoring/index.js';
import { Lottery, pull, Venues } from './gravity.js';
import {
  between,
  centreOf,
  gap,
  isBuilding,
  isLand,
  plainName,
  type Activity,
  type Layout,
  type Place,
  type Point,
} from './places.js';

/** A public place, and how far it is. */
export interface Known {
  place: Place;
  metres: number;
  /** Whether it lies in another district. Of those, only the squares are known. */
  abroad: boolean;
}

/** Where a town has more buildings than this, those in one square of so many metres share what they know. */
const FEW_BUILDINGS = 1_000;
const NEIGHBOURHOOD = 200;

const OUTINGS: readonly Activity[] = ['eat', 'shop', 'socialise', 'leisure'];
const KNOWN_FOR_EACH = 4;
const KNOWN_TOWNS = 3;
export const MOST_KNOWN = OUTINGS.length * KNOWN_FOR_EACH + KNOWN_TOWNS;

const isAbroad = ({ district: one }: Place, { district: other }: Place): boolean => !!one && !!other && one !== other;

/** People work in another district only if their own has no workplace. */
const LAST_RESORT = 1e-12;

interface Neighbourhood {
  readonly origin: Place;
  known?: readonly Known[];
  jobs?: Lottery;
}

/** Answers questions about a map. All that it keeps follows from the map alone. */
export class Atlas {
  readonly places: readonly Place[];
  readonly homes: readonly Place[];
  /** For each kind of outing. */
  private readonly venues: readonly Venues[];
  private readonly squares: Venues;
  private readonly workplaces: readonly Place[];
  private readonly titles = new Map<string, Place>();
  /** The few that are named all day long. A search among all the homes of a city misses the cache. */
  private readonly venueTitles: ReadonlyMap<string, Place>;
  private readonly neighbourhoods: Neighbourhood[];

  constructor(readonly layout: Layout) {
    const places = (this.places = layout.places);
    const buildings = places.filter(isBuilding);
    this.homes = buildings.filter(({ type }) => type === 'home');
    const publics = buildings.filter(({ type }) => type !== 'home');
    const venues = publics.filter(({ purposes }) => purposes.length > 0);
    this.venues = OUTINGS.map((outing) => new Venues(venues.filter(({ purposes }) => purposes.includes(outing))));
    this.squares = new Venues(venues.filter(({ type }) => type === 'square'));
    this.venueTitles = new Map(venues.map((place) => [place.title, place]));
    this.workplaces = publics.filter(({ type }) => type !== 'park' && type !== 'square');
    for (const place of places)
      if (!isLand(place.type)) this.titles.set(place.title, place).set(plainName(place.title), place);
    const shared = new Map<number, Neighbourhood>();
    this.neighbourhoods = places.map(({ building }) => {
      const cell = Math.floor(building.x / NEIGHBOURHOOD) * 1e6 + Math.floor(building.y / NEIGHBOURHOOD);
      const key = buildings.length <= FEW_BUILDINGS ? building.id : cell;
      if (isLand(building.type)) return { origin: building };
      if (!shared.has(key)) shared.set(key, { origin: building });
      return shared.get(key)!;
    });
  }

  /** A building, or a room as "building, room". */
  find(name: string): Place | undefined {
    return this.venueTitles.get(name) ?? this.titles.get(name) ?? this.titles.get(plainName(name));
  }

  /** For a scenario's author, who may know the whole map. */
  unknown(name: string): string {
    const titles = this.places.filter(({ type }) => !isLand(type)).map(({ title }) => title);
    return `the map has no building or room "${name}". ${suggest(name, titles)}`;
  }

  distance({ building: from }: Place, { building: to }: Place): number {
    return from === to ? 0 : this.layout.ways.distance(from, to);
  }

  /** The point on the way at which so many metres are left. */
  along(from: Place, to: Place, left: number): Point {
    const corners = this.layout.ways.route(from.building, to.building);
    for (let at = corners.length - 1; at > 0; at--) {
      const length = gap(corners[at], corners[at - 1]);
      if (left < length) return between(corners[at], corners[at - 1], left / length);
      left -= length;
    }
    return centreOf(from);
  }

  /** The places that come to mind somewhere: the strongest in pull for each kind of outing, and for other districts. */
  known(from: Place): readonly Known[] {
    const around = this.neighbourhoods[from.id];
    return (around.known ??= this.strongestAround(around.origin));
  }

  private strongestAround(origin: Place): Known[] {
    const strongest = (among: Venues, count: number, abroad: boolean) =>
      among.strongest(count, origin, (place) =>
        isAbroad(place, origin) === abroad ? this.distance(origin, place) : undefined,
      );
    const near = this.venues.flatMap((among) => strongest(among, KNOWN_FOR_EACH, false));
    return [...new Set([...near, ...strongest(this.squares, KNOWN_TOWNS, true)])].map((place) => ({
      place,
      metres: this.distance(origin, place),
      abroad: isAbroad(place, origin),
    }));
  }

  /** A workplace by gravity, for a draw between 0 and 1. */
  workplaceFor(home: Place, draw: number): Place | undefined {
    const around = this.neighbourhoods[home.id];
    return this.workplaces[(around.jobs ??= this.jobsAround(around.origin)).winner(draw)];
  }

  private jobsAround(origin: Place): Lottery {
    return new Lottery(this.workplaces.length, (at) => {
      const place = this.workplaces[at];
      return (isAbroad(place, origin) ? LAST_RESORT : 1) * pull(place.appeal, this.distance(origin, place));
    });
  }
}
