import type { Spend } from '../record/calls.js';
import type { Budget } from './budget.js';
import type { Line } from './line.js';

/** A call that waits for its turn. */
export interface Ticket {
  /** The most that it can cost. */
  most: Spend;
  /** What it counts for against a limit of tokens a minute. */
  tokens: number;
  /** When its backoff ends. */
  notBefore: number;
}

type Waiting = Ticket & { admit(line: Line): void; refuse(error: unknown): void };

/** Lets calls go, first come first served, when an endpoint of their model and the budget both have room. */
export class Dispatcher {
  private readonly queues = new Map<readonly Line[], Waiting[]>();
  private readonly resting = new Map<Waiting, NodeJS.Timeout>();
  private timer: NodeJS.Timeout | undefined;
  private halted: { error: unknown } | undefined;

  constructor(private readonly budget: Budget) {}

  /** Resolves with the line to use, on which the call has been started, and its cost held. */
  admit(lines: readonly Line[], ticket: Ticket): Promise<Line> {
    if (this.halted) throw this.halted.error;
    if (!this.queues.has(lines)) this.queues.set(lines, []);
    return new Promise((admit, refuse) => {
      const waiting = { ...ticket, admit, refuse };
      const join = () => {
        this.resting.delete(waiting);
        this.queues.get(lines)!.push(waiting);
        this.pump();
      };
      const rest = ticket.notBefore - performance.now();
      if (rest > 0) this.resting.set(waiting, setTimeout(join, rest));
      else join();
    });
  }

  /** Refuses all who wait, and all who come. Calls in flight go on. */
  halt(error: unknown): void {
    this.halted ??= { error };
    for (const timer of [this.timer, ...this.resting.values()]) clearTimeout(timer);
    for (const waiting of [...this.resting.keys(), ...[...this.queues.values()].flat()])
      waiting.refuse(this.halted.error);
    this.resting.clear();
    this.queues.clear();
  }

  /** To be called whenever room may have been made. */
  pump(): void {
    clearTimeout(this.timer);
    const now = performance.now();
    try {
      const next = Math.min(...[...this.queues].map(([lines, queue]) => this.drain(lines, queue, now)));
      if (next < Infinity) this.timer = setTimeout(() => this.pump(), Math.min(next - now, 60_000));
    } catch (error) {
      this.halt(error);
    }
  }

  /** Returns when to try again. */
  private drain(lines: readonly Line[], queue: Waiting[], now: number): number {
    // An endpoint that is failing gets a call only when the others have no room.
    const load = ({ throttle }: Line) => throttle.failuresInARow + throttle.inFlight / throttle.window;
    while (queue.length > 0) {
      const [line] = lines.filter(({ throttle }) => throttle.readyAt <= now).sort((a, b) => load(a) - load(b));
      if (!line) return Math.min(...lines.map(({ throttle }) => throttle.readyAt));
      if (!this.budget.hold(queue[0].most)) break;
      line.throttle.start(queue[0].tokens, now);
      queue.shift()!.admit(line);
    }
    return Infinity;
  }
}
