import { parseDate, parseDuration, type Calendar } from '../world/clock.js';
import { limits } from '../world/limits.js';
import { counted } from '../world/problems.js';
import type { Plan } from './plan.js';
import type { Report } from './report.js';
import * as schema from './schema.js';
import type { Path } from './source.js';

const USUAL_TICKS = 100;

export function planClock(report: Report, given: unknown): Pick<Plan, 'calendar' | 'end'> {
  const { start, step, run = USUAL_TICKS } = report.parse(schema.clock, given ?? {}, ['clock']) ?? {};
  const calendar: Calendar = { step: 1, timed: step !== undefined };
  if (step !== undefined) {
    const seconds = parseDuration(step) ?? 0;
    if (seconds >= 1 && Number.isInteger(seconds)) calendar.step = seconds;
    else
      report.add(['clock', 'step'], `"${step}" is not a step. Write whole seconds or more, as 30s, 10m, 1h, 1d or 1w.`);
  }
  if (start !== undefined) {
    calendar.start = parseDate(start);
    if (calendar.start === undefined)
      report.add(['clock', 'start'], `"${start}" is not a date. Write it as 2027-02-13T06:00, with no zone.`);
    else if (step === undefined)
      report.add(['clock', 'start'], 'a clock that starts on a date needs a `step`, such as 1h.');
  }
  if (typeof run === 'string') return { calendar, end: { time: planTime(report, calendar, run, ['clock', 'run']) } };
  if (run > limits.ticks) report.add(['clock', 'run'], `a run can have at most ${counted(limits.ticks)} ticks.`);
  return { calendar, end: { ticks: run } };
}

/** Seconds since the start, from a number of steps, a length of time or a date. */
export function planTime(
  report: Report,
  { step, timed, start }: Calendar,
  given: string | number,
  path: Path,
): number | undefined {
  if (typeof given === 'number') return given * step;
  const [length, date] = [parseDuration(given), parseDate(given)];
  if (length !== undefined) {
    return timed
      ? length
      : report.add(path, `"${given}" needs a clock with a step. Add clock: { step: 1h }, or give a number of ticks.`);
  }
  if (date === undefined)
    return report.add(path, `"${given}" is not a time. Write a number of ticks, 1d 9h, or 2027-02-13T06:00.`);
  if (start === undefined) return report.add(path, 'a date needs a clock with a `start`.');
  return date >= start ? date - start : report.add(path, `${given} is before the clock's start.`);
}
