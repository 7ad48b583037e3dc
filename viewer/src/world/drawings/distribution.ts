import { area, cross, max, range, rgb, scaleLinear, ticks } from 'd3';
import type { Distribution, Frame, Range, RunDetail } from '../../../../engine/server/protocol.js';
import { scaled, unscaled } from '../../../../engine/server/wire.js';
import { formatAxis } from '../../format.js';
import { timeLabels } from '../../moments.js';
import { coloursOf, kneeOf, shader, type Colouring, type Shades } from '../colouring.js';
import { boxOn, type Box, type Marks, type Size } from '../marks.js';
import type { Backdrop, Label } from './drawing.js';

/**
 * The whole run on the left, with time running across; on the right, a dot for each agent now. The two share their
 * vertical axis: a number's value, or a category's share. The units are CSS pixels before any zoom.
 */
export interface Plot {
  whole: Box;
  past: Box;
  now: Box;
  /** On the number's scale. */
  range: [number, number];
}

/** The least opacity of a bin that holds anybody. */
const FAINTEST = 0.2;
const LARGEST_PITCH = 22;

/** Whether the axis runs in whole steps. */
const isStepped = ({ whole, knee }: Range) => whole && !knee;

export function plotOf({ width, height }: Size, field: Colouring | undefined, history?: Distribution): Plot {
  const [left, right, gap] = [52, width < 500 ? 14 : 54, 16];
  // A narrow stage has its zoom buttons at the top.
  const top = width < 560 ? 62 : 32;
  const band = { y: top, height: Math.max(1, height - top - 32) };
  const inner = Math.max(2, width - left - right - gap);
  const past = { ...band, x: left, width: field ? 0.66 * inner : 0 };
  const pad = field?.type === 'number' && (isStepped(field) || field.min === field.max) ? 0.5 : 0;
  // The field's own range covers that of a run set beside this one, so that both have the same axis.
  const ends =
    field?.type === 'number'
      ? [scaled(field, field.min) - pad, scaled(field, field.max) + pad, ...(history?.range ?? [])]
      : [0, 1];
  return {
    whole: { x: 0, y: 0, width, height },
    past,
    now: { ...band, x: left + past.width + gap, width: inner - past.width },
    range: [Math.min(...ends), Math.max(...ends)],
  };
}

/** Agents fill rows from the bottom, label by label, so that each label's band is as high as its share. */
function bandMarks({ ids }: Frame, { shades, counts }: Shades, now: Box): Marks {
  const columns = Math.max(1, Math.floor(Math.sqrt((ids.length * now.width) / now.height)));
  const rise = now.height / Math.max(1, Math.ceil(ids.length / columns));
  const pitch = Math.min(now.width / columns, 1.1 * rise);
  let total = 0;
  const next = counts.map((count) => (total += count) - count);
  const [x, y] = [new Float32Array(ids.length), new Float32Array(ids.length)];
  for (let index = 0; index < ids.length; index++) {
    const seat = next[shades[index]]++;
    const row = (seat / columns) | 0;
    x[index] = now.x + (seat - row * columns + 0.5) * pitch;
    y[index] = now.y + now.height - (row + 0.5) * rise;
  }
  return { shape: 'dot', ids, x, y, radius: (rise < 3 ? 0.7 : 0.42) * Math.min(pitch, rise) };
}

/** Agents queue to the right of their value. Those with none queue under the axis. */
function stackMarks({ ids, values }: Frame, field: Range, { now, range: [low, high] }: Plot): Marks {
  const whole = isStepped(field);
  // Wider bins than a dot would set it visibly off its value.
  const fewest = Math.max(12, now.height / LARGEST_PITCH);
  const wanted = Math.round(Math.max(fewest, Math.min(now.height / 9, 1.5 * Math.sqrt(ids.length))));
  // Bins of whole numbers each span the same number of them; otherwise the stacks would show a false comb.
  const step = whole ? Math.ceil((high - low) / wanted) : (high - low) / wanted;
  const count = whole ? Math.ceil((high - low) / step) : wanted;
  const depth = (now.height * step) / (high - low);
  const [bins, sizes] = [new Int32Array(ids.length), new Int32Array(count + 1)];
  for (let index = 0; index < ids.length; index++) {
    const value = scaled(field, values![index]);
    sizes[(bins[index] = Number.isNaN(value) ? count : Math.max(0, Math.min(count - 1, (value - low) / step)) | 0)]++;
  }
  const longest = max(sizes)! || 1;
  const thickness = 0.9 * (sizes[count] > 0 ? Math.min(depth, 24) : depth);
  const abreast = Math.max(1, Math.round(Math.sqrt((longest * thickness) / now.width)));
  const pitch = Math.min(LARGEST_PITCH, thickness / abreast, now.width / Math.ceil(longest / abreast));
  const [x, y] = [new Float32Array(ids.length), new Float32Array(ids.length)];
  sizes.fill(0);
  for (let index = 0; index < ids.length; index++) {
    const seat = sizes[bins[index]]++;
    const place = (seat / abreast) | 0;
    const middle = now.y + now.height - (bins[index] === count ? -16 : (bins[index] + 0.5) * depth);
    x[index] = now.x + (place + 0.5) * pitch;
    y[index] = middle + (seat - place * abreast - (abreast - 1) / 2) * pitch;
  }
  const glide = ids.length <= 3000 ? Infinity : undefined;
  return { shape: 'dot', ids, x, y, radius: (pitch < 3 ? 0.65 : 0.45) * pitch, glide };
}

export const distributionMarks = (frame: Frame, field: Colouring | undefined, shades: Shades, plot: Plot): Marks =>
  field?.type === 'number' ? stackMarks(frame, field, plot) : bandMarks(frame, shades, plot.now);

/** A column for each tick and a row for each bin, in the bin's colour, the stronger the nearer it is to the column's fullest. */
function heatOf(
  { ticks, bins, range: [low, high], shares }: Distribution,
  field: Colouring & Range,
  colours: string[],
) {
  const image = new ImageData(ticks.length, bins);
  const shadeOf = shader(field);
  const fullest = ticks.map((_, column) => max(shares.subarray(column * bins, (column + 1) * bins)) || 1);
  for (let bin = 0; bin < bins; bin++) {
    const { r, g, b } = rgb(colours[shadeOf(unscaled(field, low + ((bin + 0.5) * (high - low)) / bins))]);
    ticks.forEach((_, column) => {
      const share = shares[column * bins + bin] / fullest[column];
      const opacity = share && 255 * (FAINTEST + (1 - FAINTEST) * share ** 0.6);
      image.data.set([r, g, b, opacity], 4 * ((bins - 1 - bin) * ticks.length + column));
    });
  }
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  return canvas;
}

/** About `count` round values to rule the axis at, each with its place on the scale. */
function levelsOf(field: Colouring, [low, high]: Plot['range'], count: number): { place: number; text: string }[] {
  if (field.type === 'category')
    return ticks(low, high, count).map((place) => ({ place, text: `${formatAxis(100 * place)}%` }));
  const { knee, whole } = field;
  const powers = knee ? range(Math.log10(knee), Math.log10(unscaled(field, high))) : [];
  const leads = count > 2 * powers.length ? [1, 2, 5] : count > 1.5 * powers.length ? [1, 3] : [1];
  const values = knee
    ? [0, ...cross(powers, leads, (power, lead) => lead * 10 ** power)]
    : ticks(low, high, count).filter((value) => !whole || Number.isInteger(value));
  return values
    .map((value) => ({ place: scaled(field, value), text: formatAxis(value) }))
    .filter(({ place }) => place >= low && place <= high);
}

export function distributionBackdrop(
  run: RunDetail,
  field: Colouring | undefined,
  plot: Plot,
  history?: Distribution,
): Backdrop {
  const scalesOf = (past: Box) => ({
    x: scaleLinear([0, run.ticks || 1], [past.x, past.x + past.width]),
    y: scaleLinear(plot.range, [past.y + past.height, past.y]),
  });
  const levelsIn = (past: Box) => levelsOf(field!, plot.range, Math.min(200, past.height / 70));
  return {
    box: plot.whole,
    paint(context, view, palette) {
      if (!field) return;
      const [past, now] = [boxOn(plot.past, view), boxOn(plot.now, view)];
      const { x, y } = scalesOf(past);
      context.fillStyle = palette.rule;
      for (const { place } of levelsIn(past))
        context.fillRect(past.x, Math.round(y(place)), now.x + now.width - past.x, 1);
      if (!history) return;
      const { ticks, bins, shares } = history;
      const colours = coloursOf(field, palette);
      if (field.type === 'number') {
        const heat = heatOf(history, field, colours);
        const edge = (before: number) => Math.round(x(((ticks[before] ?? 0) + (ticks[before + 1] ?? run.ticks)) / 2));
        const [bottom, top] = history.range.map(y);
        context.imageSmoothingEnabled = false;
        ticks.forEach((_, at) =>
          context.drawImage(heat, at, 0, 1, bins, edge(at - 1), top, edge(at) - edge(at - 1), bottom - top),
        );
        return;
      }
      const floor = new Float32Array(ticks.length);
      for (let bin = 0; bin < bins; bin++) {
        const band = area<number>(
          (at) => x(ticks[at]),
          (at) => y(floor[at]),
          (at) => y(floor[at] + shares[at * bins + bin]),
        );
        context.beginPath();
        band.context(context)(range(ticks.length));
        context.fillStyle = colours[bin];
        context.fill();
        ticks.forEach((_, at) => (floor[at] += shares[at * bins + bin]));
      }
    },
    labels(view) {
      if (!field) return [];
      const [past, now] = [boxOn(plot.past, view), boxOn(plot.now, view)];
      const { x, y } = scalesOf(past);
      const label = (x: number, y: number, text: string, anchor: Label['anchor']): Label => ({
        x,
        y,
        text,
        anchor,
        style: 'axis',
      });
      const foot = Math.min(view.height - 6, past.y + past.height + 17);
      return [
        label(past.x, past.y - 11, kneeOf(field) ? 'Over time, on a log scale' : 'Over time', 'start'),
        label(now.x, now.y - 11, 'Each agent now', 'start'),
        ...levelsIn(past).map(({ place, text }) => label(Math.max(40, past.x - 8), y(place) + 4, text, 'end')),
        ...timeLabels(run, Math.min(200, Math.max(2, past.width / 100))).map(({ tick, text }) =>
          label(x(tick), foot, text, 'middle'),
        ),
      ];
    },
  };
}
