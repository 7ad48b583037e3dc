import type { Definition } from '../authoring/definition.js';
import type { Answerer } from '../authoring/mind.js';
import type { Gateway } from '../models/gateway.js';
import { bindRewiring } from '../population/wire.js';
import type { Checkpoint, Progress } from '../record/keyframes.js';
import { summed, type Mix, type TurnCount } from '../record/mix.js';
import type { Reading } from '../record/readings.js';
import type { Data } from '../scenario/data.js';
import { asksModels } from '../scenario/plan-briefing.js';
import type { Plan } from '../scenario/plan.js';
import { hex, StateHash } from '../world/hash.js';
import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';
import { Key } from '../world/random.js';
import { UNUSED } from '../world/store.js';
import { Table } from '../world/table.js';
import type { World } from '../world/world.js';
import { Cast } from './cast.js';
import { Centralities } from './centralities.js';
import { Desk, type AnswerBook } from './desk.js';
import { failureOf } from './failure.js';
import { checkSettings, genesis } from './genesis.js';
import { agendaOf, intervene, nextDue, type Agenda } from './interventions.js';
import { Journal } from './journal.js';
import { bindMetrics } from './measure.js';
import { Pacer } from './pacer.js';
import { BatchState } from './pipeline.js';
import type { Pool } from './pool.js';
import { portray, type Portrait } from './portrait.js';
import type { ReplyTally } from './replies.js';
import { Schedule } from './schedule.js';
import { Stage } from './stage.js';
import type { Steps } from './steps.js';
import { stateOfMinds } from './thinker.js';
import { Turns } from './turns.js';
import type { Witness } from './witness.js';

export interface Surroundings {
  pool?: Pool;
  signal?: AbortSignal;
  answerer?: Answerer;
  book?: AnswerBook;
  gateway?: Gateway;
  /** Puts turns to those who sit in agents' seats. */
  seats?: Answerer;
  /** It sees only the turns that are taken on this thread. */
  witness?: Witness;
}

/** The game master: one world, from its start or from a keyframe, one tick at a time. */
export class Simulation {
  readonly stage: Stage;
  readonly world: World;
  readonly journal = new Journal();
  readonly stateHash: StateHash;
  readonly pacer: Pacer;
  readonly desk: Desk;
  /** The metrics of the last tick. */
  readings: Reading[] = [];
  /** Who decided the turns of the last tick, and all turns since the start of the world. */
  turnCounts: TurnCount[] = [];
  mix: Mix = {};
  agenda: Agenda;
  /** The time of the tick before this one. */
  timeBefore = -1;
  /** The hash of every tick's state so far. Each tick has a key of its own. */
  history = new Key(0, 0);
  /** The name of the intervention that is being applied, or that has failed. */
  intervening: string | undefined;
  private halted: string | undefined;
  private isMidTick = false;
  /** The plan with more events, until the next tick takes it up. */
  private amended: Plan | undefined;
  private readonly batch = new BatchState();
  private readonly centralities: Centralities;
  private lastState = new Key(0, 0);
  /** The same without what minds remember, which does not keep a world from being quiet. */
  private lastOutward = new Key(0, 0);
  private readonly inward: ReturnType<typeof stateOfMinds>;
  private bound!: ReturnType<Simulation['bind']>;

  constructor(
    plan: Plan,
    private readonly data: Data,
    seed: string,
    private readonly end: Plan['end'],
    private readonly surroundings: Surroundings = {},
  ) {
    this.stage = new Stage(plan, seed);
    this.world = this.stage.world;
    this.centralities = new Centralities(plan.networks, this.stage);
    this.stateHash = new StateHash(this.world);
    this.inward = stateOfMinds(plan, this.world);
    this.pacer = new Pacer(surroundings.signal);
    const { answerer, book, gateway, seats } = surroundings;
    this.desk = new Desk(this.pacer, answerer, book, gateway, seats);
    this.agenda = agendaOf(plan.interventions);
    this.batch.witness = surroundings.witness;
    this.bound = this.bind(plan);
  }

  /** Makes tick 0: the first agents, and the interventions that are due at the start. Returns notes for the user. */
  begin(): string[] {
    try {
      this.bound.cast.tickFocus.enter(-1);
      const notes = genesis(this.bound.cast, this.data, this.centralities);
      this.centralities.refresh();
      this.applyInterventions(false);
      this.enactChanges();
      notes.push(...checkSettings(this.bound.cast));
      this.bound.cast.checkObservations();
      this.closeTick();
      return notes;
    } catch (error) {
      throw error instanceof InputError ? error : failureOf(error, this.world);
    }
  }

  *tick(): Steps {
    try {
      this.desk.startTick();
      if (this.amended) this.bound = this.bind(this.amended.changed(this.plan.study));
      [this.amended, this.isMidTick] = [undefined, true];
      this.bound.cast.faults.review();
      this.applyInterventions(true);
      const { cast, schedule, turns, advancing, rewiring } = this.bound;
      cast.tickFocus.enter(-1);
      const turnsBefore = this.turns;
      for (const [batch, rows, mask] of schedule.batches()) {
        yield* turns.take(batch, rows, mask);
        if (this.pacer.due) yield* this.pacer.breathe();
      }
      this.turnCounts = this.batch.tally.drain(this.turns - turnsBefore, cast.blueprint.thinks);
      this.mix = summed(this.turnCounts, this.mix);
      if (cast.post.inFlight > 0) yield* turns.deliver();
      for (const advance of advancing) advance();
      const idle = this.advanceClock();
      for (const rewire of rewiring) rewire();
      this.centralities.refresh();
      this.enactChanges();
      this.closeTick();
      this.isMidTick = false;
      if (idle) this.halted ??= 'nobody is left to wake';
    } catch (error) {
      throw failureOf(error, this.world);
    }
  }

  get plan(): Plan {
    return this.bound.cast.plan;
  }

  /** Why the run is over, once it is. */
  get ended(): string | undefined {
    const { tick, time } = this.world.clock;
    if (this.halted !== undefined) return this.halted;
    if (tick >= (this.end.ticks ?? Infinity) || time >= (this.end.time ?? Infinity)) return 'it ran its full length';
    return tick >= limits.ticks ? `it reached the limit of ${counted(limits.ticks)} ticks` : undefined;
  }

  get hash(): string {
    return hex(this.history);
  }

  get people(): number {
    return this.stage.members(this.plan.people).size;
  }

  /** The ticks until the end, if nothing stops the run sooner. Under event time it is an upper bound. */
  get ticksLeft(): number {
    const { tick, time, step } = this.world.clock;
    return Math.max(0, Math.ceil(this.end.time === undefined ? this.end.ticks! - tick : (this.end.time - time) / step));
  }

  get turns(): number {
    return this.batch.taken;
  }

  /** How many agents are in the batch that is under way. */
  get batchSize(): number {
    return this.batch.size;
  }

  get replies(): ReplyTally {
    return this.batch.replies;
  }

  /** What the mechanics, schedules and minds have to tell the user about a finished run. */
  remarks(): string[] {
    const { parts, faults } = this.bound.cast;
    return this.world.reading(() => [
      ...parts.flatMap((part) => part.instance.definition.remarks?.(part.reading()) ?? []),
      ...faults.remarks(),
    ]);
  }

  /** An agent's persona, and its memory of a topic, for questioning it at this tick. */
  portray(id: number, topic: string): Portrait {
    return portray(this.bound.cast, id, topic);
  }

  /** The mind of the agent in this row, unless that is the rules. */
  mindOf(row: number): Definition | undefined {
    return this.bound.cast.thinker.mindOf(row)?.part.instance.definition;
  }

  /** Whether the mind of the agent in this row is one that asks a model. */
  asksModel(row: number): boolean {
    const mind = this.mindOf(row);
    return !!mind && asksModels(mind);
  }

  /** The earliest time at which a new event would leave the past as it is. What is due at 0 is part of the start. */
  get opening(): number {
    const { tick, time, step } = this.world.clock;
    return tick === 0 || this.isMidTick ? time + step : time;
  }

  /** Takes a plan that is this one with more events, none of them due before `opening`. */
  amend(plan: Plan): void {
    this.agenda.push(...agendaOf(plan.interventions).slice(this.agenda.length));
    this.amended = plan;
  }

  /** In place of `begin`: copies another world, applies what is due at its `opening`, and then each event that it lacks. */
  rehearse(other: Simulation): void {
    this.load(other.snapshot());
    const before = [...this.agenda];
    const { clock } = this.world;
    const reach = (time: number) => {
      if (time > clock.time)
        [clock.tick, clock.time] = [clock.tick + Math.ceil((time - clock.time) / clock.step), time];
    };
    reach(other.opening);
    this.bound.measure();
    this.applyInterventions(true);
    const untried = [...before.keys()].slice(other.agenda.length).filter((at) => this.agenda[at] === before[at]);
    for (const index of untried.sort((a, b) => before[a]! - before[b]!)) {
      reach(before[index]!);
      this.applyIntervention(index);
    }
    checkSettings(this.bound.cast);
  }

  /** A checkpoint in memory. */
  snapshot(): Checkpoint {
    const { clock, stores } = this.world;
    const copies = stores.map(({ columns, length }) =>
      columns.map(({ values, width }) => values.slice(0, length * width)),
    );
    return {
      tick: clock.tick,
      time: clock.time,
      extents: stores.map(({ length, counter }) => [length, counter]),
      progress: structuredClone(this.progress()),
      column: (store, index) => copies[store][index],
    };
  }

  /** With the columns, all that is needed to go on from here. */
  progress(): Progress {
    const { agenda, history, lastState, turns, plan } = this;
    const { params, changes } = plan.study;
    const counts = { turns, mix: this.mix, events: this.journal.next, calls: this.desk.calls, quiet: this.stage.quiet };
    return {
      ...counts,
      replies: { ...this.replies.counts },
      agenda,
      params,
      changes,
      history: [history.low, history.high],
      state: [lastState.low, lastState.high],
      halted: this.halted,
      timeBefore: plan.surveys.length > 0 ? this.timeBefore : undefined,
    };
  }

  /** Goes on from a checkpoint, in place of `begin`. Throws if its columns are not what was hashed. */
  restore(checkpoint: Checkpoint): void {
    const { progress } = checkpoint;
    this.load(checkpoint);
    if (hex(this.stateHash.current()) !== hex(this.lastState)) throw new Error('The keyframe does not match its hash.');
    this.mix =
      progress.mix ?? summed([{ decidedBy: this.bound.cast.blueprint.thinks ? 'unknown' : 'rule', turns: this.turns }]);
    Object.assign(this.replies.counts, progress.replies);
    this.lastOutward = this.stateHash.current(this.inward);
    this.readings = this.bound.measure();
  }

  private load({ tick, time, extents, progress, column }: Checkpoint): void {
    const { turns, events, calls, quiet, agenda, params, changes, history, state, halted } = progress;
    Object.assign(this.world.clock, { tick, time });
    this.timeBefore = progress.timeBefore ?? -1;
    this.world.stores.forEach((store, at) => {
      const [length, counter] = extents[at] ?? UNUSED;
      if (store.occasional && counter === 0) return;
      store.extend(length);
      store.counter = counter;
      store.columns.forEach(({ values, layout }, index) => {
        if (layout.tier !== 'scratch') values.set(column(at, index));
      });
      store.refresh();
    });
    [this.batch.taken, this.journal.next, this.desk.calls, this.stage.quiet] = [turns, events, calls, quiet];
    [this.history, this.lastState, this.halted] = [new Key(...history), new Key(...state), halted];
    // A fork has more interventions than its parent's keyframes know of.
    this.agenda = [...agenda, ...this.agenda.slice(agenda.length)];
    this.bound = this.bind(this.plan.changed({ params, changes }));
  }

  private bind(plan: Plan) {
    const cast = new Cast(plan, this.stage, this.journal, this.batch);
    cast.tickFocus.enter(-1);
    cast.faults.review();
    const advancing = cast.parts.flatMap((part) => {
      const { advance } = part.instance.definition;
      const context = advance && part.writing('advance', { pause: this.pauseOf(part.instance.name) });
      return context ? [() => advance(context)] : [];
    });
    return {
      cast,
      advancing,
      rewiring: plan.networks.flatMap(
        (network) => bindRewiring(network, this.stage.networks.get(network.name)!, this.stage, plan, this.data) ?? [],
      ),
      schedule: new Schedule(cast),
      turns: new Turns(cast, this.batch, this.journal, this.desk, this.surroundings.pool, this.pacer),
      measure: bindMetrics(cast),
      stop: plan.stop?.bind(this.stage),
      conditions: plan.interventions.map(({ when }) => when?.bind(this.stage)),
    };
  }

  private pauseOf(name: string): (reason: string) => void {
    return (reason) => this.desk.pause(name, this.world.clock.tick, reason);
  }

  /** Conditions read the last tick's metrics, so they wait until there are some. */
  private applyInterventions(withConditions: boolean): void {
    const { agenda, world } = this;
    const now = world.clock.time;
    for (let index = 0; index < agenda.length; index++) {
      if ((agenda[index] ?? Infinity) > now) continue;
      const when = this.bound.conditions[index];
      if (when && !(withConditions && world.reading(() => when(-1)) === 1)) continue;
      this.applyIntervention(index);
    }
  }

  private applyIntervention(index: number): void {
    const { cast } = this.bound;
    const intervention = cast.plan.interventions[index];
    this.agenda[index] = nextDue(intervention, this.world.clock.time);
    this.intervening = intervention.name;
    intervene(intervention, cast, this.journal, this.data);
    this.centralities.refresh();
    if (intervention.change) this.bound = this.bind(cast.plan.changed(intervention.change));
    this.intervening = undefined;
  }

  private enactChanges(): void {
    const changed = this.stage.changes.enact(this.plan, this.journal);
    if (changed) this.bound = this.bind(changed);
  }

  /** Tells whether nothing is left to happen. */
  private advanceClock(): boolean {
    const { clock } = this.world;
    const { time, step } = clock;
    let next = Math.min(this.bound.schedule.nextTime(), this.bound.cast.post.nextDue);
    (this.amended ?? this.plan).interventions.forEach(
      ({ when }, index) => (next = Math.min(next, when ? Infinity : (this.agenda[index] ?? Infinity))),
    );
    const target = next === Infinity ? time : Math.min(next, this.end.time ?? Infinity);
    this.timeBefore = time;
    clock.time = Math.max(time + step, Math.ceil(target / step) * step);
    clock.tick++;
    return next === Infinity;
  }

  private closeTick(): void {
    const { world, stage } = this;
    const { tick, time } = world.clock;
    for (const store of world.stores) if (store instanceof Table) store.settle();
    const state = this.stateHash.current();
    const outward = this.inward ? this.stateHash.current(this.inward) : state;
    const isSame = outward.low === this.lastOutward.low && outward.high === this.lastOutward.high;
    stage.quiet = tick > 0 && isSame && this.bound.cast.post.inFlight === 0 ? stage.quiet + 1 : 0;
    this.lastOutward = outward;
    this.lastState = state;
    this.history = new Key(this.history.low, this.history.high).absorb(state.low).absorb(state.high).absorbCount(time);
    const { measure, stop } = this.bound;
    this.readings = measure();
    if (tick > 0 && stop && world.reading(() => stop(-1)) === 1) this.halted = `\`${this.plan.stop!.source}\` holds`;
  }
}
