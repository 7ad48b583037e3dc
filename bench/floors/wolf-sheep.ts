import { Random } from './random.js';

export interface WolfSheepSize {
  side: number;
  sheep: number;
  wolves: number;
  regrowth: number;
  sheepBreeding: number;
  wolfBreeding: number;
  steps: number;
}

const SHEEP_GAIN = 5;
const WOLF_GAIN = 13;
const FENCE = -1;
const NONE = -1;

/** The living animals of one species, packed at the front of two columns. */
class Herd {
  count = 0;
  cell = new Int32Array(0);
  energy = new Float64Array(0);

  /** Empties the herd and makes room for `capacity` animals. */
  reset(capacity: number): void {
    this.count = 0;
    if (capacity <= this.cell.length) return;
    this.cell = new Int32Array(2 * capacity);
    this.energy = new Float64Array(2 * capacity);
  }

  add(cell: number, energy: number): void {
    this.cell[this.count] = cell;
    this.energy[this.count++] = energy;
  }

  /** Fills the gap with the last animal. */
  remove(index: number): void {
    this.cell[index] = this.cell[--this.count];
    this.energy[index] = this.energy[this.count];
  }
}

/** A bounded grid inside a fence one cell thick. */
class Meadow {
  /** The step from which a cell's grass is grown. It equals a countdown, and needs no sweep at each step. */
  readonly grownAt: Int32Array;
  private readonly side: number;
  private readonly moves: Int32Array;

  constructor(side: number, regrowth: number, random: Random) {
    const stride = side + 2;
    this.side = side;
    this.moves = Int32Array.of(-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1);
    this.grownAt = new Int32Array(stride * stride).fill(FENCE);
    for (let y = 1; y <= side; y++) {
      for (let x = 1; x <= side; x++) {
        this.grownAt[y * stride + x] = random.fraction() < 0.5 ? 0 : 1 + random.below(regrowth);
      }
    }
  }

  anywhere(random: Random): number {
    return (1 + random.below(this.side)) * (this.side + 2) + 1 + random.below(this.side);
  }

  beside(cell: number, random: Random): number {
    for (;;) {
      const target = cell + this.moves[random.bits() & 7];
      if (this.grownAt[target] !== FENCE) return target;
    }
  }

  grownBy(step: number): number {
    let grown = 0;
    for (let cell = 0; cell < this.grownAt.length; cell++) {
      if (this.grownAt[cell] !== FENCE && this.grownAt[cell] <= step) grown++;
    }
    return grown;
  }
}

/** The sheep of each cell, chained for the wolves' phase. Sheep stand still then, so one pass builds it. */
class Prey {
  private readonly count: Int32Array;
  private readonly first: Int32Array;
  private next = new Int32Array(0);

  constructor(cells: number) {
    this.count = new Int32Array(cells);
    this.first = new Int32Array(cells);
  }

  index(sheep: Herd): void {
    if (this.next.length < sheep.count) this.next = new Int32Array(sheep.cell.length);
    const { count, first, next } = this;
    count.fill(0);
    for (let i = 0; i < sheep.count; i++) {
      const cell = sheep.cell[i];
      next[i] = first[cell];
      first[cell] = i;
      count[cell]++;
    }
  }

  /** Takes a random sheep off the cell, or gives NONE. */
  take(cell: number, random: Random): number {
    const { count, first, next } = this;
    if (count[cell] === 0) return NONE;
    let before = NONE;
    let taken = first[cell];
    for (let skip = random.below(count[cell]--); skip > 0; skip--) {
      before = taken;
      taken = next[taken];
    }
    if (before === NONE) first[cell] = next[taken];
    else next[before] = next[taken];
    return taken;
  }
}

/**
 * Wolves, sheep and grass on a bounded grid. `end` counts the animals and the cells of grown grass.
 *
 * A phase draws animals at random out of one herd and puts survivors and newborns into another, which shuffles,
 * buries the dead and holds back the young in a single pass.
 */
export function wolfSheep(
  size: WolfSheepSize,
  seed: number,
): { turns: number; end: { sheep: number; wolves: number; grass: number } } {
  const { side, regrowth, sheepBreeding, wolfBreeding, steps } = size;
  const random = new Random(seed);
  const meadow = new Meadow(side, regrowth, random);
  const { grownAt } = meadow;
  const prey = new Prey(grownAt.length);

  function scatter(count: number, gain: number): Herd {
    const herd = new Herd();
    herd.reset(count);
    for (let i = 0; i < count; i++) herd.add(meadow.anywhere(random), 1 + random.below(2 * gain));
    return herd;
  }

  let sheep = scatter(size.sheep, SHEEP_GAIN);
  let wolves = scatter(size.wolves, WOLF_GAIN);
  let spare = new Herd();
  let turns = 0;

  for (let step = 0; step < steps; step++) {
    turns += sheep.count + wolves.count;

    spare.reset(2 * sheep.count);
    while (sheep.count > 0) {
      const drawn = random.below(sheep.count);
      const cell = meadow.beside(sheep.cell[drawn], random);
      let energy = sheep.energy[drawn] - 1;
      sheep.remove(drawn);
      if (grownAt[cell] <= step) {
        grownAt[cell] = step + regrowth;
        energy += SHEEP_GAIN;
      }
      if (energy >= 1) survive(spare, cell, energy, random.fraction() < sheepBreeding);
    }
    [sheep, spare] = [spare, sheep];

    if (wolves.count === 0) continue;
    prey.index(sheep);
    spare.reset(2 * wolves.count);
    while (wolves.count > 0) {
      const drawn = random.below(wolves.count);
      const cell = meadow.beside(wolves.cell[drawn], random);
      let energy = wolves.energy[drawn] - 1;
      wolves.remove(drawn);
      const eaten = prey.take(cell, random);
      if (eaten !== NONE) {
        sheep.cell[eaten] = NONE;
        energy += WOLF_GAIN;
      }
      if (energy >= 0) survive(spare, cell, energy, random.fraction() < wolfBreeding);
    }
    [wolves, spare] = [spare, wolves];
    for (let i = sheep.count - 1; i >= 0; i--) if (sheep.cell[i] === NONE) sheep.remove(i);
  }

  return { turns, end: { sheep: sheep.count, wolves: wolves.count, grass: meadow.grownBy(steps) } };
}

function survive(herd: Herd, cell: number, energy: number, breeds: boolean): void {
  if (breeds) {
    herd.add(cell, energy / 2);
    herd.add(cell, energy / 2);
  } else {
    herd.add(cell, energy);
  }
}
