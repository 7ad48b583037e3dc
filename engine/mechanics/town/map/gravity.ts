/** Choosing among a town's places by their pull, without weighing them all for each choice. */
import { firstWhere } from '../../../authoring/index.js';
import { centreOf, type Place } from './places.js';

/** The gravity law: appeal over the square of the distance. Within 100 m, nearer is no better. */
export const pull = (appeal: number, metres: number): number => appeal / Math.max(100 * 100, metres * metres);

/** Metres that allow for rounding, where a way is straight. */
const SLACK = 1;

/** Places from west to east. No way is shorter than a straight line, so a search need not go far to either side. */
export class Venues {
  private readonly places: readonly Place[];
  private readonly xs: readonly number[];
  private readonly mostAppeal: number;

  constructor(places: readonly Place[]) {
    this.places = places.toSorted((a, b) => centreOf(a).x - centreOf(b).x);
    this.xs = this.places.map((place) => centreOf(place).x);
    this.mostAppeal = places.reduce((most, { appeal }) => Math.max(most, appeal), 0);
  }

  /** The strongest in pull, and of equals the first on the map. `metresTo` gives nothing for one that does not count. */
  strongest(count: number, origin: Place, metresTo: (place: Place) => number | undefined): Place[] {
    const { places, xs, mostAppeal } = this;
    const { x } = centreOf(origin);
    const middle = firstWhere(xs.length, (at) => xs[at] >= x);
    const best: { place: Place; strength: number }[] = [];
    let weakest = -Infinity;
    for (const step of [1, -1]) {
      for (let at = step > 0 ? middle : middle - 1; at >= 0 && at < xs.length; at += step) {
        if (pull(mostAppeal, Math.abs(xs[at] - x) - SLACK) < weakest) break;
        const place = places[at];
        const metres = metresTo(place);
        if (metres === undefined || pull(place.appeal, metres) < weakest) continue;
        best.push({ place, strength: pull(place.appeal, metres) });
        best.sort((a, b) => b.strength - a.strength || a.place.id - b.place.id).splice(count);
        if (best.length === count) weakest = best[count - 1].strength;
      }
    }
    return best.map(({ place }) => place);
  }
}

const STRIDE = 16;

/** Draws among many in proportion to their weights. To save memory, it keeps the running total only at every stride. */
export class Lottery {
  private readonly totals: Float64Array;

  constructor(
    private readonly size: number,
    private readonly weightOf: (index: number) => number,
  ) {
    this.totals = new Float64Array(1 + Math.ceil(size / STRIDE));
    for (let at = 0, total = 0; at < size; at++) this.totals[1 + Math.floor(at / STRIDE)] = total += weightOf(at);
  }

  /** The index that a draw between 0 and 1 gives. */
  winner(draw: number): number {
    const { totals, size, weightOf } = this;
    const mark = draw * totals[totals.length - 1];
    const stride = firstWhere(totals.length - 2, (at) => totals[at + 1] > mark);
    let at = stride * STRIDE;
    for (let total = totals[stride]; at < size - 1 && (total += weightOf(at)) <= mark;) at++;
    return at;
  }
}
