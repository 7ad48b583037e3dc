import type { Endpoint } from './endpoints.js';

/** Each quick reply adds this many calls in flight, until the server first pushes back. */
const EARLY_GROWTH = 3;
const CUT = 0.7;
/** Failures in a row that are taken for the server's trouble, and no longer for one call's. */
const STREAK = 3;
const LONGEST_BACKOFF_MS = 15_000;

/** Doubles from a tenth of a second. The spread keeps calls that failed together from returning together. */
export const backoff = (failures: number): number =>
  Math.min(LONGEST_BACKOFF_MS, 50 * 2 ** failures) * (0.75 + Math.random() / 4);

/** Spaces amounts evenly, since providers enforce a minute's limit over seconds. */
class Rate {
  /** When all that has been taken is paid for. */
  clearAt = 0;

  constructor(private readonly perMinute = Infinity) {}

  /** A negative amount gives back. */
  take(amount: number, now: number): void {
    this.clearAt = (amount > 0 ? Math.max(this.clearAt, now) : this.clearAt) + (amount * 60_000) / this.perMinute;
  }
}

/** Decides when one endpoint takes another call. Times are in milliseconds. */
export class Throttle {
  /** The first call goes alone: it shows whether the key is right, and what kind of server this is. */
  window = 1;
  inFlight = 0;
  failuresInARow = 0;
  private restUntil = 0;
  private cutAt = -Infinity;
  private quickest = Infinity;
  private readonly requests: Rate;
  private readonly tokens: Rate;

  constructor(private readonly pace: Pick<Endpoint, 'concurrency' | 'timeout' | `${'requests' | 'tokens'}PerMinute`>) {
    this.requests = new Rate(pace.requestsPerMinute);
    this.tokens = new Rate(pace.tokensPerMinute);
  }

  /** Infinity means not before a call in flight has ended. */
  get readyAt(): number {
    if (this.inFlight + 1 > this.window) return Infinity;
    return Math.max(this.restUntil, this.requests.clearAt, this.tokens.clearAt);
  }

  start(tokens: number, now: number): void {
    this.inFlight++;
    this.requests.take(1, now);
    this.tokens.take(tokens, now);
  }

  /** `tokens` corrects the number that the call started with. */
  end(tokens: number, now: number): void {
    this.inFlight--;
    this.tokens.take(tokens, now);
  }

  /**
   * A server that queues never refuses, so slow replies are the only sign that it has enough. A prompt that was turned
   * away unread, as too long, says nothing of how long a reply takes.
   */
  answered(started: number, now: number, wasRead: boolean): void {
    const took = now - started;
    this.failuresInARow = 0;
    if (wasRead) this.quickest = Math.min(this.quickest, took);
    if (took > this.pace.timeout * 500) return this.cut(started, now);
    if (took > Math.max(1_000, 4 * this.quickest)) return;
    const growth = this.cutAt === -Infinity ? EARLY_GROWTH : 1 / Math.sqrt(this.window);
    this.window = Math.min(this.pace.concurrency, this.window + growth);
  }

  failed(started: number, now: number, { overloaded, retryAfter }: { overloaded: boolean; retryAfter?: number }): void {
    // Calls that were in flight together fail together, and count once.
    if (started >= this.cutAt) this.failuresInARow++;
    const isDown = this.failuresInARow >= STREAK;
    if (overloaded || isDown) this.cut(started, now, isDown ? CUT * CUT : CUT);
    const rest = retryAfter ?? (isDown ? backoff(this.failuresInARow - STREAK) : 0);
    this.restUntil = Math.max(this.restUntil, now + rest);
  }

  private cut(started: number, now: number, factor = CUT): void {
    if (started < this.cutAt) return;
    this.window = Math.max(1, Math.min(this.window, this.inFlight + 1 + this.window / 2) * factor);
    this.cutAt = now;
  }
}
