import { formatTime, parseDate, parseDuration } from '../world/clock.js';
import { InputError } from '../world/problems.js';
import type { RunReader } from './reader.js';

/** A moment of a run: a tick, the time since the start (`1d 9h`), or a date on its clock (`2027-02-13T06:00`). */
export type Moment = number | string;

/** Finds a moment in a run: its time in seconds since the start, and the last tick at or before it. */
export function findMoment(reader: RunReader, moment: Moment): { tick: number; time: number } {
  if (typeof moment === 'number' || /^\s*\d+\s*$/.test(moment)) {
    const { tick, time } = reader.tick(Number(moment));
    return { tick, time };
  }
  const { file, header, database, lastTick } = reader;
  const { calendar } = header;
  const [length, date] = [parseDuration(moment), parseDate(moment)];
  if (length === undefined && date === undefined) {
    throw new InputError(`"${moment}" is not a tick or a time. Write it as 40, as 1d 9h, or as 2027-02-13T06:00.`);
  }
  const ticks = `Give a tick from 0 to ${lastTick}`;
  if (!calendar.timed)
    throw new InputError(`the clock of ${file} counts only ticks, so it has no ${moment}. ${ticks}.`);
  if (length === undefined && calendar.start === undefined) {
    throw new InputError(`the clock of ${file} has no dates. ${ticks}, or the time since the start, such as 1d 9h.`);
  }
  const time = length ?? date! - calendar.start!;
  const end = reader.tick(lastTick).time;
  if (time < 0 || time > end) {
    const span = `${formatTime(calendar, 0)} to ${formatTime(calendar, end)}`;
    throw new InputError(`${moment} is outside ${file}, which goes from ${span}.`);
  }
  return { tick: database.prepare('SELECT max(tick) FROM ticks WHERE time <= ?').pluck().get(time) as number, time };
}
