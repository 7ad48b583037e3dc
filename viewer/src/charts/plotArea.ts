import { extent, max, scaleLinear } from 'd3';
import { formatAxis } from '../format.js';
import type { Line } from './metrics.js';

export const HEIGHT = 128;
export const TOP = 8;
export const BOTTOM = HEIGHT - 20;
export const RIGHT_MARGIN = 8;

/** A generous width for one character of an axis label, in pixels. */
export const CHARACTER_WIDTH = 7;

/** The vertical axis over the whole run, so that it holds still during playback, and the left edge that it needs. */
export function valueAxis(lines: Line[], baseline: 'zero' | 'data') {
  const [least = 0, most = 1] = extent(
    lines.flatMap(({ values }) => values),
    (value) => value,
  );
  // A conserved quantity still wobbles in its last digits, which an axis must not blow up.
  const constant = most - least <= 1e-12 * Math.abs(most);
  const withZero = baseline === 'zero' || constant || (least > 0 && least < most / 3);
  const [low, high] = withZero ? [Math.min(0, least), Math.max(0, most)] : [least, most];
  const y = scaleLinear([low, high === low ? low + 1 : high], [BOTTOM, TOP]).nice(4);
  const ticks = y.ticks(4);
  const left = 8 + CHARACTER_WIDTH * Math.max(3, max(ticks, (value) => formatAxis(value).length) ?? 0);
  return { y, ticks, left };
}
