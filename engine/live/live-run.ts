import { EventEmitter, once } from 'node:events';

import type { Question } from '../authoring/mind.js';
import type { SeatReply, SeatRequest } from '../authoring/seat.js';
import type { Attendance } from '../conduct/attendance.js';
import type { RunOptions, RunResult } from '../conduct/options.js';
import { MOST_SEATS, type Seated } from '../conduct/seating.js';
import { Stopped } from '../master/failure.js';
import type { Injection } from '../record/format.js';
import { isMapping, type Mapping } from '../scenario/source.js';
import { InputError, messageOf } from '../world/problems.js';
import { Seat } from './seat.js';

export interface LiveOptions {
  /** The seconds that a seat has for a turn; by default, 300. With 0 it has as long as it likes. */
  turnTime?: number;
  /** Whether the run waits for `play`. By default it does if nobody has a seat. */
  paused?: boolean;
  /** The least seconds that a tick takes. By default 0, or 0.2 if nobody has a seat. */
  pace?: number;
}

const USUAL_TURN_TIME = 300;
/** Slow enough to be watched, where no seat holds the run up. */
const WATCHED_PACE = 0.2;
/** A week. Timers overflow at 24 days. */
const MOST_SECONDS = 604_800;

function checkSeconds(name: string, seconds = 0): void {
  if (!(typeof seconds === 'number' && seconds >= 0 && seconds <= MOST_SECONDS))
    throw new InputError(`the ${name} is in seconds, from 0 to ${MOST_SECONDS}, and not ${seconds}.`);
}

/** A run that is under way, with its seats and the operator's controls. */
export class LiveRun {
  /** As `simulate` gives it. */
  readonly result: Promise<RunResult>;
  /** @internal Settles when the run has begun, or was refused. */
  readonly begun: Promise<unknown>;
  private readonly byAgent = new Map<number, Seat>();
  private readonly news = new EventEmitter<{ begin: []; control: []; seat: [Seat] }>();
  private readonly stopping = new AbortController();
  private attendance!: Attendance;
  private isPaused = false;
  private isOver = false;
  /** The ticks that may still begin while it is paused. */
  private steps = 0;
  private seconds = 0;
  private lastTickAt = -Infinity;

  /** @internal */
  constructor(
    private readonly options: LiveOptions & Pick<RunOptions, 'signal'>,
    start: (options: Pick<RunOptions, 'signal' | 'attendant'>) => Promise<RunResult>,
  ) {
    const { signal } = options;
    checkSeconds('turn time', options.turnTime);
    checkSeconds('pace', options.pace);
    const stop = () => this.stop(messageOf(signal!.reason));
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    const begun = once(this.news, 'begin');
    this.result = start({
      signal: this.stopping.signal,
      attendant: { begin: (run) => this.begin(run), ask: (question) => this.ask(question), hold: () => this.hold() },
    })
      .then((result) => {
        if (result.status === 'done') this.conclude();
        return result;
      })
      .finally(() => {
        signal?.removeEventListener('abort', stop);
        this.stop('it has ended');
      });
    this.begun = Promise.race([begun, this.result]);
  }

  /** The run file, if one is written. */
  get run(): string | null {
    return this.attendance.file;
  }

  /** The last tick that has ended. */
  get tick(): number {
    return this.attendance.tick;
  }

  get status(): 'playing' | 'paused' | 'ended' {
    return this.isOver ? 'ended' : this.isPaused ? 'paused' : 'playing';
  }

  /** The least seconds that a tick takes. */
  get pace(): number {
    return this.seconds;
  }

  set pace(seconds: number) {
    checkSeconds('pace', seconds);
    this.seconds = seconds;
    this.news.emit('control');
  }

  /** An agent who comes by a seat in mid-run is added at its first turn. */
  get seats(): Seat[] {
    return [...this.byAgent.values()];
  }

  /** The events that have been injected, also before a resume. */
  get injected(): readonly Injection[] {
    return this.attendance.injected;
  }

  /** Calls `listener` with each seat: those that there are, and those to come. */
  onSeat(listener: (seat: Seat) => void): void {
    this.seats.forEach((seat) => listener(seat));
    this.news.on('seat', listener);
  }

  /** No further tick begins, and the seats' clocks stand still. An open turn can still be answered. */
  pause(): void {
    this.control(true);
  }

  play(): void {
    this.control(false);
  }

  /** Pauses, but lets one more tick begin. */
  step(): void {
    this.control(true, this.isPaused ? this.steps + 1 : 1);
  }

  /**
   * Adds events, written as in a scenario. One that gives no `at` happens before the next tick that begins. They are on
   * record when this returns. If one is at fault, it throws an InputError and adds none.
   */
  inject(events: Mapping | readonly Mapping[]): Injection[] {
    if (this.isOver) throw new InputError('the run has ended. Fork it with --events instead.');
    const list: unknown[] = [events].flat();
    if (!list.every(isMapping))
      throw new InputError("write each event as in a scenario's `events`, such as: { share: 0.1, remove: true }");
    // The run must use just what its file can hold.
    return this.attendance.inject(JSON.parse(JSON.stringify(list)) as Mapping[]);
  }

  /** Stops the run, which can be resumed. The tick that is under way is dropped, and its answers are kept. */
  stop(reason = 'the operator stopped it'): void {
    this.isOver = true;
    this.stopping.abort(reason);
    this.control(false);
  }

  private control(paused: boolean, steps = 0): void {
    [this.isPaused, this.steps] = [paused, steps];
    for (const seat of this.byAgent.values()) this.inform(seat);
    this.news.emit('control');
  }

  private inform(seat: Seat): void {
    if (this.isOver) seat.end({ ending: 'stopped' }, new Stopped(messageOf(this.stopping.signal.reason)));
    else seat.setState(this.isPaused ? 'paused' : 'waiting');
  }

  private begin(attendance: Attendance): void {
    this.attendance = attendance;
    const seated = attendance.seated();
    const { paused = seated.length === 0, pace = seated.length === 0 ? WATCHED_PACE : 0 } = this.options;
    [this.isPaused, this.seconds] = [paused, pace];
    for (const each of seated) this.seat(each);
    this.news.emit('begin');
  }

  private seat({ agent, name }: Seated): Seat {
    if (this.byAgent.size === MOST_SEATS) throw new Stopped(`it would need more than ${MOST_SEATS} seats`);
    const seat = new Seat(agent, name, this.options.turnTime ?? USUAL_TURN_TIME);
    this.byAgent.set(agent, seat);
    this.inform(seat);
    this.news.emit('seat', seat);
    return seat;
  }

  private ask({ agent, content }: Question): Promise<SeatReply> {
    const nameOf = () => this.attendance.seated().find((each) => each.agent === agent)?.name;
    const seat = this.byAgent.get(agent!) ?? this.seat({ agent: agent!, name: nameOf() });
    return seat.ask(content as unknown as SeatRequest);
  }

  private dismissRemoved(): void {
    for (const seat of this.byAgent.values())
      if (!seat.hasEnded && !this.attendance.isAlive(seat.agent)) seat.end({ ending: 'removed' });
  }

  /** A run can end before its agents' next turns, in which they would have learnt how it came out. */
  private conclude(): void {
    this.dismissRemoved();
    for (const seat of this.byAgent.values())
      if (!seat.hasEnded) seat.end({ ending: 'done', closing: this.attendance.knowledgeOf(seat.agent) });
  }

  private hold(): Promise<void> | undefined {
    this.dismissRemoved();
    return this.release() ? undefined : this.held();
  }

  private async held(): Promise<void> {
    do {
      const timer = this.isPaused ? undefined : setTimeout(() => this.news.emit('control'), this.earliness());
      await once(this.news, 'control');
      clearTimeout(timer);
    } while (!this.release());
  }

  /** In milliseconds. */
  private earliness(): number {
    return this.lastTickAt + this.seconds * 1_000 - performance.now();
  }

  /** Lets a tick begin, if one may. */
  private release(): boolean {
    if (!this.isOver && (this.isPaused ? this.steps === 0 : this.earliness() > 0)) return false;
    if (this.isPaused) this.steps--;
    this.lastTickAt = performance.now();
    return true;
  }
}
