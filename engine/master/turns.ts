import type { Batch } from '../authoring/batches.js';
import type { Json } from '../authoring/contexts.js';
import { STAMP, type Random } from '../world/random.js';
import { shuffle } from '../world/shuffle.js';
import type { Cast } from './cast.js';
import { Conference } from './conference.js';
import type { Desk } from './desk.js';
import { failureOf } from './failure.js';
import type { Journal } from './journal.js';
import type { Pacer } from './pacer.js';
import type { BatchState } from './pipeline.js';
import type { Decided, Pool } from './pool.js';
import { wait, type Steps } from './steps.js';
import { CONFERRED_AHEAD, type Suspended } from './thinker.js';

/** Turns between two looks at the clock. */
const SLICE = 4_096;
const UNWATCHED = new Int32Array(1);

/**
 * A text that was put together in a turn holds on to its pieces, often at two bytes a character. A copy takes about half
 * the room, and a batch keeps all of its turns' texts until it is resolved.
 */
function compact(objects: Json[], from: number): void {
  for (let at = from; at < objects.length; at++)
    if (typeof objects[at] === 'string') objects[at] = JSON.parse(JSON.stringify(objects[at])) as string;
}

/** Takes batches through their turns: decide, wait for answers, resolve, then the same for those who were called. */
export class Turns {
  private readonly order: Random;
  private readonly conference: Conference | undefined;
  /** The tick of the last batch, and that batch's rows if its turns have not been counted. */
  private tick = -1;
  private uncounted: Int32Array | undefined;

  constructor(
    private readonly cast: Cast,
    private readonly state: BatchState,
    private readonly journal: Journal,
    private readonly desk: Desk,
    private readonly pool: Pool | undefined,
    private readonly pacer: Pacer,
  ) {
    this.order = cast.stage.world.random('resolve order', 'tick', cast.tickFocus);
    const confers = cast.plan.instances.some(({ definition }) => definition.confer);
    this.conference = confers ? new Conference(cast, desk, (turn, mask) => this.again(turn, mask)) : undefined;
  }

  *take({ together }: Batch, rows: Int32Array, mask: number): Steps {
    const { world } = this.cast.stage;
    world.arena.keep();
    if (together) {
      yield* this.together(
        this.cast.blueprint.contested ? shuffle(rows, world.keys.values, 2, this.order) : rows,
        mask,
      );
      yield* this.followCalls();
    } else {
      yield* this.inTurn(rows, mask);
    }
    world.thaw();
    world.focus.row = this.journal.current = -1;
  }

  /** Delivers the late messages that are due, and gives a turn to those whom that calls on. */
  *deliver(): Steps {
    const { cast } = this;
    const { world } = cast.stage;
    cast.post.release((owner, agent) => cast.call(owner, agent));
    yield* this.followCalls();
    world.thaw();
    world.focus.row = this.journal.current = -1;
  }

  private *inTurn(rows: Int32Array, mask: number): Steps {
    const { cast, state, pacer } = this;
    const base = this.catchUp();
    for (let at = 0, pause = SLICE; at < rows.length;) {
      state.size = 1;
      cast.intents.clear();
      if (this.pool?.takes(1)) yield* this.together(rows.subarray(at, ++at), mask);
      else at = cast.pipeline.inTurn(rows, at, Math.min(rows.length, pause), mask, base);
      if (state.suspended.length > 0) yield* this.conclude([this.decidedHere()], mask);
      if (state.calling) yield* this.followCalls();
      if (at < pause) continue;
      pause += SLICE;
      if (pacer.due) yield* pacer.breathe();
    }
  }

  private *together(rows: Int32Array, mask: number): Steps {
    const { cast, state, pool, pacer } = this;
    const { world } = cast.stage;
    // Most ticks have one batch, in which every turn is the first. Counting waits until a second one comes.
    const isFirst = this.tick !== world.clock.tick && !world.agents.hasRemoved;
    const base = this.catchUp();
    if (isFirst) this.uncounted = rows;
    state.size = isFirst ? rows.length : cast.pipeline.countTurns(rows, base);
    state.taken += state.size;
    world.frozen = true;
    cast.intents.clear();
    if (this.conference && state.size >= CONFERRED_AHEAD) yield* this.conference.ahead(rows, mask);
    if (pool?.takes(rows.length)) return yield* this.conclude(yield* wait(pool.decide(cast, rows, mask, state)), mask);
    const started = performance.now();
    for (let at = 0; at < rows.length; at += SLICE) {
      if (at > 0 && pacer.due) yield* pacer.breathe();
      cast.pipeline.decide(rows, at, Math.min(rows.length, at + SLICE), mask, UNWATCHED);
    }
    pool?.noteInline(rows.length, performance.now() - started);
    yield* this.conclude([this.decidedHere()], mask);
  }

  /** Counts the turns of this tick's first batch, if that is still to do, and returns the tick's stamp. */
  private catchUp(): number {
    const { tick } = this.cast.stage.world.clock;
    if (this.uncounted && this.tick === tick) this.cast.pipeline.countTurns(this.uncounted, tick * STAMP);
    [this.tick, this.uncounted] = [tick, undefined];
    return tick * STAMP;
  }

  private decidedHere(): Decided {
    const { intents } = this.cast;
    return { columns: intents, count: intents.count, suspended: this.state.suspended.splice(0) };
  }

  /** Finishes the turns that wait for answers, then resolves all intents in the batch's order. */
  private *conclude(ranges: readonly Decided[], mask: number): Steps {
    const { pipeline, stage, intents } = this.cast;
    const waiting = ranges.flatMap(({ suspended }) => suspended);
    if (waiting.length > 0) {
      if (this.conference) yield* this.conference.on(waiting, mask);
      yield* wait(this.desk.serve(this.cast, waiting, (turn) => this.again(turn, mask)));
    }
    stage.world.thaw();
    stage.world.focus.row = -1;
    for (const { columns, count, suspended, counts } of ranges) {
      if (counts) this.state.tally.merge(counts);
      let from = 0;
      for (const turn of suspended) {
        pipeline.resolve(columns, from, (from = turn.at));
        pipeline.resolve(intents, turn.from, turn.to);
      }
      pipeline.resolve(columns, from, count);
    }
  }

  /** Runs a turn with its replies so far, and tells whether it has stopped at another question. */
  private again(turn: Suspended, mask: number): boolean {
    const { intents, thinker, pipeline, stage } = this.cast;
    const [from, texts] = [intents.count, intents.objects.length];
    [thinker.replies, thinker.again] = [turn.replies, true];
    try {
      pipeline.turn(turn.row, mask);
    } catch (error) {
      throw failureOf(error, stage.world);
    } finally {
      [thinker.replies, thinker.again] = [[], false];
    }
    const next = this.state.suspended.pop();
    turn.question = next?.question;
    if (next) return true;
    turn.replies.length = 0;
    compact(intents.objects, texts);
    [turn.from, turn.to] = [from, intents.count];
    return false;
  }

  /** Those who were called form the next batch, for the mechanic that called them. */
  private *followCalls(): Steps {
    const { cast, state, journal, pacer } = this;
    state.called = true;
    while (state.calling) {
      const { calls } = cast;
      cast.calls = new Map();
      cast.depth++;
      state.calling = false;
      for (const [owner, callers] of calls) {
        journal.callers = callers;
        yield* this.together(Int32Array.from(callers.keys()), 1 << owner);
      }
      if (pacer.due) yield* pacer.breathe();
    }
    state.called = false;
    cast.depth = 0;
    journal.callers = undefined;
  }
}
