import { Random } from './random.js';

export interface FlockingSize {
  side: number;
  birds: number;
  /** At least the personal space of 1, and at most half the side less 1. */
  sight: number;
  steps: number;
}

const COHESION = 0.03;
const SEPARATION = 0.015;
const MATCHING = 0.05;
const PERSONAL_SPACE = 1;
const SPEED = 1;

/** Bins are this many times narrower than tall, which trims each run without adding runs. */
const SLICES = 3;

/** A bird is four consecutive numbers of a flock's array, and is named by the index of the first. */
const X = 0;
const Y = 1;
const VX = 2;
const VY = 3;
const FIELDS = 4;

/**
 * Flocking on a torus. `alignment` is the length of the mean velocity at the end.
 *
 * Each step begins by sorting the birds into bins, row by row, so a bird scans about three runs of adjacent memory.
 * The sort goes stale as birds move, but by no more than SPEED, so searching that much further misses nobody.
 */
export function flocking(size: FlockingSize, seed: number): { turns: number; end: { alignment: number } } {
  const { birds, steps } = size;
  const random = new Random(seed);
  const flock = new Flock(size, random);
  const order = new Int32Array(birds).map((_, index) => index * FIELDS);
  for (let step = 0; step < steps; step++) {
    flock.sort();
    random.shuffle(order);
    for (let turn = 0; turn < birds; turn++) flock.fly(order[turn]);
  }
  return { turns: birds * steps, end: { alignment: flock.alignment() } };
}

class Flock {
  private state: Float64Array;
  private spare: Float64Array;
  private readonly side: number;
  private readonly sight: number;
  private readonly rows: number;
  private readonly columns: number;
  private readonly binOf: Int32Array;
  /** The first bird of each bin, then the end of the flock. */
  private readonly starts: Int32Array;

  constructor({ side, birds, sight }: FlockingSize, random: Random) {
    this.side = side;
    this.sight = sight;
    this.rows = Math.floor(side / (sight + SPEED));
    this.columns = SLICES * this.rows;
    this.binOf = new Int32Array(birds);
    this.starts = new Int32Array(this.rows * this.columns + 1);
    this.state = new Float64Array(birds * FIELDS);
    this.spare = new Float64Array(birds * FIELDS);
    for (let bird = 0; bird < this.state.length; bird += FIELDS) {
      this.state[bird + X] = random.fraction() * side;
      this.state[bird + Y] = random.fraction() * side;
      const heading = random.fraction() * 2 * Math.PI;
      this.state[bird + VX] = Math.cos(heading);
      this.state[bird + VY] = Math.sin(heading);
    }
  }

  /** A counting sort. Positions wrap only here, so that during a step every bird stays beside its bin. */
  sort(): void {
    const { state, spare, side, rows, columns, binOf, starts } = this;
    starts.fill(0);
    for (let i = 0; i < binOf.length; i++) {
      const bird = i * FIELDS;
      state[bird + X] = wrap(state[bird + X], side);
      state[bird + Y] = wrap(state[bird + Y], side);
      binOf[i] = band(state[bird + Y], side, rows) * columns + band(state[bird + X], side, columns);
      starts[binOf[i]] += FIELDS;
    }
    for (let bin = 0, total = 0; bin < starts.length; bin++) starts[bin] = total += starts[bin];
    for (let i = 0; i < binOf.length; i++) {
      const from = i * FIELDS;
      const to = (starts[binOf[i]] -= FIELDS);
      spare[to + X] = state[from + X];
      spare[to + Y] = state[from + Y];
      spare[to + VX] = state[from + VX];
      spare[to + VY] = state[from + VY];
    }
    this.state = spare;
    this.spare = state;
  }

  fly(bird: number): void {
    const { state, side, sight, rows, columns, starts } = this;
    const x = state[bird + X];
    const y = state[bird + Y];
    const vx = state[bird + VX];
    const vy = state[bird + VY];
    const row = band(y, side, rows);
    const column = band(x, side, columns);
    const left = column - SLICES;
    const right = column + SLICES;
    const firstLap = left < 0 ? -1 : 0;
    const lastLap = right >= columns ? 1 : 0;

    // The scan meets the bird itself, so the sums start by cancelling it.
    let seen = -1;
    let steerX = -MATCHING * vx;
    let steerY = -MATCHING * vy;
    // Looking across an edge shifts the viewpoint by a lap for a whole run, so no pair needs wrapping.
    for (let r = row - 1; r <= row + 1; r++) {
      const lapY = r < 0 ? -1 : r === rows ? 1 : 0;
      const fromY = y - lapY * side;
      const rowStart = (r - lapY * rows) * columns;
      for (let lapX = firstLap; lapX <= lastLap; lapX++) {
        const fromX = x - lapX * side;
        const start = starts[rowStart + Math.max(left - lapX * columns, 0)];
        const stop = starts[rowStart + Math.min(right - lapX * columns + 1, columns)];
        for (let other = start; other < stop; other += FIELDS) {
          const dx = state[other + X] - fromX;
          const dy = state[other + Y] - fromY;
          const squared = dx * dx + dy * dy;
          // Weights of 0 or 1 stand in for branches that the processor cannot predict.
          const visible = +(squared <= sight * sight);
          const pull = COHESION - SEPARATION * +(squared < PERSONAL_SPACE * PERSONAL_SPACE);
          steerX += visible * (pull * dx + MATCHING * state[other + VX]);
          steerY += visible * (pull * dy + MATCHING * state[other + VY]);
          seen += visible;
        }
      }
    }

    const headingX = vx + steerX / Math.max(seen, 1);
    const headingY = vy + steerY / Math.max(seen, 1);
    const length = Math.sqrt(headingX * headingX + headingY * headingY);
    state[bird + VX] = headingX / length;
    state[bird + VY] = headingY / length;
    state[bird + X] = x + SPEED * state[bird + VX];
    state[bird + Y] = y + SPEED * state[bird + VY];
  }

  alignment(): number {
    let sumX = 0;
    let sumY = 0;
    for (let bird = 0; bird < this.state.length; bird += FIELDS) {
      sumX += this.state[bird + VX];
      sumY += this.state[bird + VY];
    }
    return Math.hypot(sumX, sumY) / this.binOf.length;
  }
}

function wrap(coordinate: number, side: number): number {
  return coordinate < 0 ? coordinate + side : coordinate >= side ? coordinate - side : coordinate;
}

function band(coordinate: number, side: number, bands: number): number {
  return Math.min((coordinate * (bands / side)) | 0, bands - 1);
}
