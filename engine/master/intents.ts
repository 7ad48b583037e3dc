import type { Json } from '../authoring/contexts.js';
import { limits } from '../world/limits.js';

/** What the turns of a batch propose, in columns. */
export interface IntentColumns {
  count: number;
  /** Two for each intent: the agent's row, and the outcome's number, or its complement if it was not available. */
  heads: Int32Array;
  /** A fixed number of slots for each intent. */
  slots: Float64Array;
  /** The arguments that are not numbers. Their slots hold an index into this. */
  objects: Json[];
}

const MOST_IN_A_TURN = limits.happeningsPerTurn + limits.actionsPerTurn;

function tooMany(): never {
  throw new Error(
    `A turn can have at most ${limits.actionsPerTurn} actions and ${limits.happeningsPerTurn} happenings.`,
  );
}

export class Intents implements IntentColumns {
  count = 0;
  heads: Int32Array = new Int32Array(0);
  slots: Float64Array = new Float64Array(0);
  objects: Json[] = [];
  /** The count that the present turn may not pass. */
  ceiling = 0;
  /** Up to this count, a whole turn still fits. */
  room = -1;

  constructor(
    private readonly stride: number,
    /** Shared on workers, so that the main thread reads them without a copy. */
    private readonly Buffer: ArrayBufferConstructor | SharedArrayBufferConstructor,
  ) {}

  /** Leaves room for one whole turn. */
  clear(): void {
    this.count = 0;
    if (this.objects.length > 0) this.objects = [];
    if (this.room < 0) this.grow();
  }

  /** Writes into these arrays from now on. */
  adopt(heads: Int32Array, slots: Float64Array): void {
    this.heads = heads;
    this.slots = slots;
    this.room = (heads.length >> 1) - MOST_IN_A_TURN;
  }

  grow(): void {
    const { heads, slots } = this;
    const capacity = 2 * this.count + MOST_IN_A_TURN;
    this.adopt(
      new Int32Array(new this.Buffer(8 * capacity)),
      new Float64Array(new this.Buffer(8 * capacity * this.stride)),
    );
    this.heads.set(heads);
    this.slots.set(slots);
  }

  /** Adds an intent, and returns its index. */
  open(row: number, outcome: number): number {
    const index = this.count;
    if (index === this.ceiling) tooMany();
    this.heads[2 * index] = row;
    this.heads[2 * index + 1] = outcome;
    this.count = index + 1;
    return index;
  }
}
