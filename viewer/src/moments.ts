import { bisectLeft, scaleLinear, scaleUtc, utcFormat } from 'd3';
import type { RunDetail } from '../../engine/server/protocol.js';
import { formatAxis, formatCount } from './format.js';

const DAY = 86_400;
const dateOf = ({ start = 0 }: RunDetail['calendar'], time: number) => new Date(1000 * (start + time));

/** The simulated date, or the day and hour since the start. Nothing where ticks are all there is. */
export function formatMoment({ calendar, times }: RunDetail, time: number): string | undefined {
  if (!calendar.timed && calendar.start === undefined) return undefined;
  const anyWithin = (unit: number) => times.some((each) => (each + (calendar.start ?? 0)) % unit !== 0);
  const hour = anyWithin(60) ? ', %H:%M:%S' : anyWithin(DAY) ? ', %H:%M' : '';
  const day = calendar.start === undefined ? `Day ${formatCount(Math.floor(time / DAY))}` : '%a %-d %b %Y';
  return utcFormat(day + hour)(dateOf(calendar, time));
}

type When = { tick: number; time: number };

export const formatWhen = (run: RunDetail, { tick, time }: When): string =>
  [formatMoment(run, time), `Tick ${formatCount(tick)}`].filter(Boolean).join(' · ');

/** A list gives the day once, and then each line its hour. Where a day has no hours, each line has its tick. */
export const formatDay = (run: RunDetail, time: number) => formatMoment(run, time)?.split(', ')[0];
export const formatBriefly = (run: RunDetail, { tick, time }: When): string =>
  formatMoment(run, time)?.split(', ')[1]?.slice(0, 5) ?? formatCount(tick);

/** About `count` round moments to label an axis of ticks with. */
export function timeLabels(run: RunDetail, count: number): { tick: number; text: string }[] {
  const { calendar, times, sampled } = run;
  const end = times.at(-1)!;
  const round = (last: number) => scaleLinear([0, last], [0, 1]).ticks(count).filter(Number.isInteger);
  if (end === 0 || (!calendar.timed && calendar.start === undefined))
    return round(run.ticks).map((tick) => ({ tick, text: formatAxis(tick) }));

  const tickAt = (time: number) => {
    const after = Math.max(1, bisectLeft(times, time));
    return scaleLinear([times[after - 1], times[after]], [sampled[after - 1], sampled[after]])(time);
  };
  if (calendar.start === undefined && end / DAY >= count)
    return round(end / DAY).map((day) => ({ tick: tickAt(day * DAY), text: `day ${formatAxis(day)}` }));
  const dates = scaleUtc([dateOf(calendar, 0), dateOf(calendar, end)], [0, 1]).ticks(count);
  return dates.map((date) => {
    const time = date.getTime() / 1000 - (calendar.start ?? 0);
    const day = calendar.start === undefined ? `day ${time / DAY}` : end > 365 * DAY ? '%b %Y' : '%-d %b';
    const pattern = date.getUTCSeconds() ? '%H:%M:%S' : date.getTime() % (1000 * DAY) ? '%H:%M' : day;
    return { tick: tickAt(time), text: utcFormat(pattern)(date) };
  });
}
