import type { RunReader } from '../../record/reader.js';
import { distinct } from '../../world/lists.js';

/** About `most` ticks at even steps, with the first and the last. */
function evenTicks(last: number, most: number): number[] {
  const stride = Math.ceil((last + 1) / most);
  return Array.from({ length: Math.ceil(last / stride) + 1 }, (_, index) => Math.min(last, index * stride));
}

/** The ticks that a run's charts have values for. */
export const chartTicks = (last: number): number[] => evenTicks(last, 2_000);

/** Each tick, or where its state was not kept, the keyframe before it. */
const withoutReplay = (reader: RunReader, ticks: number[]): number[] =>
  distinct(ticks.map((tick) => (reader.tick(tick).extents ? tick : reader.keyframeBefore(tick))));

const MOST_TICKS = 240;
const LEAST_TICKS = 12;

/** Other questions wait for this one, so it reads about this many values, and replays at most this many turns. */
const VALUES = 6e6;
const REPLAYED_TURNS = 2e6;
/** So of a larger world it reads a sample. */
export const MOST_AGENTS = VALUES / LEAST_TICKS;

/** Ticks across the run at which some fields can be read quickly. */
export function stateTicks(reader: RunReader, fields = 1): number[] {
  const last = reader.tick(reader.lastTick);
  const wanted = evenTicks(last.tick, Math.max(LEAST_TICKS, Math.min(MOST_TICKS, VALUES / (fields * last.agents + 1))));
  return last.turns <= REPLAYED_TURNS ? wanted : withoutReplay(reader, wanted);
}

/** A number's range is taken from at most this many ticks, and this many values. */
const RANGE_TICKS = 9;
const RANGE_VALUES = 200_000;

/** Ticks that need no replay, from the first to the last: as many as can be read at once. */
export function rangeTicks(reader: RunReader): number[] {
  const { tick: last, agents } = reader.tick(reader.lastTick);
  const count = Math.min(RANGE_TICKS, Math.floor(RANGE_VALUES / (agents + 1)));
  if (count < 3) return [0, reader.keyframeBefore(last)];
  const ticks = Array.from({ length: count }, (_, index) => Math.round((index * last) / (count - 1)));
  return withoutReplay(reader, ticks);
}
