import { z, type Clock } from '../../authoring/index.js';

export const MINUTE = 60;
export const HOUR = 3_600;

/** The hours from one time of day until another next comes round. */
export function hoursUntil(now: number, then: number): number {
  const hours = then - now;
  return hours >= 0 && hours < 24 ? hours : hours - 24 * Math.floor(hours / 24);
}

/** Whether a time of day lies in a span, which may run past midnight. */
export const within = (hour: number, from: number, to: number): boolean =>
  to - from === 24 || hoursUntil(from, hour) < hoursUntil(from, to);

/** 18.5 is "18:30". */
export function timeOfDay(hour: number): string {
  const minutes = Math.round(hoursUntil(0, hour) * 60) % 1_440;
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** A moment of the run as someone would say it now: "tomorrow at 18:00". */
export function spoken(clock: Clock, time: number): string {
  const hour = Math.round((clock.hour * HOUR + time - clock.time) / MINUTE) / 60;
  const days = Math.floor(hour / 24);
  return `${['yesterday', 'today', 'tomorrow'][days + 1] ?? `in ${days} days`} at ${timeOfDay(hour)}`;
}

/** The moment of a time of day, so many days after today. */
export const momentOf = (clock: Clock, days: number, hour: number): number =>
  Math.round(clock.time + (24 * days + hour - clock.hour) * HOUR);

/** The hour in "18", "18:30" or "6:30 pm". A point is refused, since 8.30 could be half past or 18 minutes past. */
export function parseTime(given: string): number | undefined {
  const [, hours, minutes = '0', half] = /^(\d\d?)(?::([0-5]\d))?\s*(?:([ap])m)?$/i.exec(given.trim()) ?? [];
  if (hours === undefined || (half && (+hours < 1 || +hours > 12))) return undefined;
  const hour = (half ? (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : +hours) + +minutes / 60;
  return hour <= 24 ? hour : undefined;
}

const parsed = <Value>(parse: (text: string) => Value | undefined, advice: string) =>
  z.union([z.string(), z.number()], { error: advice }).transform((given, context) => {
    const value = parse(String(given));
    if (value === undefined) context.addIssue({ code: 'custom', message: `cannot read "${given}". ${advice}` });
    return value ?? z.NEVER;
  });

export const time = parsed(parseTime, 'Write a time as 18:30.');

export const openingHours = parsed((text) => {
  const [opens, closes, ...rest] = text.split(/[-–—]|to/).map(parseTime);
  return opens === undefined || closes === undefined || opens === closes || rest.length > 0
    ? undefined
    : ([opens, closes] as const);
}, 'Write opening hours as 8:30-17:00, or leave them out for a place that never closes.');
