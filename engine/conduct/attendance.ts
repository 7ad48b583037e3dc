import type { Answerer, Question } from '../authoring/mind.js';
import type { SeatReply } from '../authoring/seat.js';
import { livingRowOf } from '../master/portrait.js';
import { Simulation } from '../master/simulation.js';
import { wait, type Steps } from '../master/steps.js';
import type { Injection } from '../record/format.js';
import { addEvents } from '../scenario/added-events.js';
import { flowsOf } from '../scenario/flows.js';
import type { Plan } from '../scenario/plan.js';
import type { Mapping } from '../scenario/source.js';
import { InputError, messageOf } from '../world/problems.js';
import type { Course, Recorder } from './course.js';
import { headerOf, shapeOf } from './header.js';
import { seatsOf, type Seated } from './seating.js';

/** Whoever is present at a live run. */
export interface Attendant {
  begin(run: Attendance): void;
  /** Puts a turn to a seat. */
  ask(question: Question): Promise<SeatReply>;
  /** Holds the run between two ticks, for as long as the operator wants. */
  hold(): Promise<void> | undefined;
}

const TOO_EARLY = "that moment has passed, and times count from the run's start. Leave `at` out, or give a later one.";

/** A run as those present can reach it. */
export class Attendance {
  readonly injected: Injection[];
  private recorder: Recorder | undefined;
  /** The scenario with the injected events, and with its params as they were at the start. */
  private plan: Plan;

  constructor(
    private readonly attendant: Attendant,
    private readonly course: Course,
    private readonly simulation: () => Simulation,
  ) {
    this.plan = course.plan;
    this.injected = [...(course.injected ?? [])];
  }

  get file(): string | null {
    return this.recorder?.file ?? null;
  }

  get tick(): number {
    return this.simulation().world.clock.tick;
  }

  /** Throws an InputError if they are too many. */
  seated(): Seated[] {
    return seatsOf(this.simulation());
  }

  isAlive(agent: number): boolean {
    return livingRowOf(this.simulation().world, agent) !== undefined;
  }

  /** What a living agent knows, between two ticks. */
  knowledgeOf(agent: number): string {
    return this.simulation().portray(agent, '').memory;
  }

  /** Call it once the tick to start from is on record. */
  begin(recorder: Recorder | undefined): void {
    this.recorder = recorder;
    this.attendant.begin(this);
  }

  readonly ask = ((question: Question) => {
    this.recorder?.settle?.();
    return this.attendant.ask(question);
  }) as Answerer;

  /** Waits until the operator lets the next tick begin. */
  *hold(): Steps {
    const held = this.attendant.hold();
    if (!held) return;
    this.recorder?.settle?.();
    yield* wait(held);
  }

  /**
   * Adds events to the scenario, from the first moment that the run has not begun. So the history is that of a fresh run
   * which had them all along, and nothing that reads the file need know. Throws an InputError, and then changes nothing.
   */
  inject(events: readonly Mapping[]): Injection[] {
    const simulation = this.simulation();
    const { tick, time } = simulation.world.clock;
    const { opening } = simulation;
    if (simulation.ended !== undefined || simulation.ticksLeft <= +(opening > time))
      throw new InputError('the run ends before an event could happen. Extend it, with `resume --live --ticks`.');
    if (events.length === 0) throw new InputError('there is no event to inject.');
    // A fork may have left some out, so counting them could give a name twice.
    const numbers = this.injected.map(({ event }) => Number(/^injected (\d+)$/.exec(String(event.name))?.[1] ?? 0));
    const first = Math.max(this.injected.length, ...numbers) + 1;
    const named = events.map((event, at) => ({ name: `injected ${first + at}`, ...event }));
    const added = addEvents(this.plan.study, { events: named }, opening, TOO_EARLY);
    this.rehearse(added.plan);
    const injected = added.events.map((event) => ({ tick, event: event as Mapping }));
    const { study } = headerOf(added.plan, simulation.world, 'full', this.course.end);
    this.recorder?.amend?.({ study, flows: flowsOf(added.plan), injected: [...this.injected, ...injected] });
    this.injected.push(...injected);
    simulation.amend((this.plan = added.plan));
    return injected;
  }

  /** An event that failed would end the run for good, so each is first tried on a copy of the world. */
  private rehearse(plan: Plan): void {
    const { data, seed, end } = this.course;
    const [real, copy] = [this.simulation(), new Simulation(plan, data, seed, end)];
    const [before, after] = [real, copy].map((each) => shapeOf(headerOf(each.plan, each.world, 'full', end)));
    if (before !== after)
      throw new InputError(
        'this event needs state that the run was not begun with. Put it in the scenario, and run anew.',
      );
    try {
      copy.rehearse(real);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(`this event would fail: ${messageOf(error)}`);
    }
  }
}
