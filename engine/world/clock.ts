/** Simulated time. It has no time zone, and every day has 24 hours. */
export interface Clock {
  /** Ticks completed so far. */
  readonly tick: number;
  /** Seconds since the start. Where the scenario gives no step, a step is 1. */
  readonly time: number;
  /** The length of a step, in seconds. */
  readonly step: number;
  /** Whether a step is a length of time. If not, `hour` and `day` mean nothing. */
  readonly timed: boolean;
  /** The hour of the day, from 0 to below 24, with its fraction. */
  readonly hour: number;
  /** Midnights passed since the start. */
  readonly day: number;
}

export interface Calendar {
  step: number;
  /** Whether the step is a length of time, and not just a count. */
  timed: boolean;
  /** The date of the start, in seconds since 1970. */
  start?: number;
}

const UNITS: Record<string, number> = { w: 604_800, d: 86_400, h: 3_600, m: 60, s: 1 };
const DURATION = /(\d+(?:\.\d+)?)\s*([wdhms])\s*/g;

export class WorldClock implements Clock {
  tick = 0;
  time = 0;
  readonly step: number;
  readonly timed: boolean;
  private readonly sinceMidnight: number;

  constructor({ step, timed, start = 0 }: Calendar) {
    this.timed = timed;
    this.step = step;
    this.sinceMidnight = ((start % UNITS.d) + UNITS.d) % UNITS.d;
  }

  get hour(): number {
    // Not `%`, which on a float is a call into C.
    return (this.sinceMidnight + this.time - this.day * UNITS.d) / UNITS.h;
  }

  get day(): number {
    return Math.floor((this.sinceMidnight + this.time) / UNITS.d);
  }
}

/** The seconds in a length of time such as `10m` or `1d 9h`. */
export function parseDuration(text: string): number | undefined {
  if (text.trim() === '' || text.replace(DURATION, '').trim() !== '') return undefined;
  const seconds = [...text.matchAll(DURATION)].reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit], 0);
  // In binary, 1.1 hours come to a little over 3,960 seconds.
  return +seconds.toPrecision(15);
}

/** The seconds since 1970 of a date such as `2027-02-13` or `2027-02-13T06:00`. */
export function parseDate(text: string): number | undefined {
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${time}Z`);
  // Date reads 30 February as a day in March.
  return date.toJSON()?.startsWith(day) ? date.getTime() / 1000 : undefined;
}

/** A moment as people read it: a date, the time since the start, or nothing where ticks are all there is. */
export function formatTime({ timed, start }: Calendar, time: number): string | undefined {
  if (start !== undefined) return new Date((start + time) * 1000).toISOString().slice(0, 19);
  if (!timed) return undefined;
  const parts = [];
  for (const unit of 'dhms') {
    if (time >= UNITS[unit]) parts.push(`${Math.floor(time / UNITS[unit])}${unit}`);
    time %= UNITS[unit];
  }
  return parts.join(' ') || '0s';
}
