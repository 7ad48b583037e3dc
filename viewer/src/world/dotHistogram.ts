import { extent, scaleLinear } from 'd3';
import type { Frame } from '../../../engine/server/protocol.js';
import { formatAxis } from '../format.js';
import type { Marks, Surface } from './marks.js';

/** In CSS pixels. */
const BIN_WIDTH = 22;
const MISSING_GAP = 44;

/** Stacks one dot for each agent over its value. Missing values get a stack of their own, to the right. */
export function dotHistogramMarks({ values }: Frame, range: { min: number; max: number }, surface: Surface): Marks {
  const { ratio } = surface;
  // The listed range covers only the first and the last tick.
  const [least = range.min, most = range.max] = extent(values, (value) => value);
  const [min, max] = [Math.min(least, range.min), Math.max(most, range.max)];
  const whole = max > min + 1 && values.every((value) => value === null || Number.isInteger(value));
  const { start, step, count } = binsOver(min, max, whole, Math.ceil(surface.width / ratio / BIN_WIDTH));

  const margin = 24 * ratio;
  const missingBin = count + Math.ceil((count * MISSING_GAP * ratio) / surface.width);
  const anyMissing = values.includes(null);
  const binWidth = (surface.width - 2 * margin) / (anyMissing ? missingBin + 1 : count);
  const bins = values.map((value) =>
    value === null ? missingBin : Math.min(count - 1, Math.floor((value - start) / step)),
  );
  const heights = new Uint32Array(missingBin + 1);
  const ranks = bins.map((bin) => heights[bin]++);

  const baseline = surface.height - margin;
  const tallest = Math.max(...heights);
  const pitchAt = (columns: number) => Math.min((0.92 * binWidth) / columns, 28 * ratio);
  let columns = 1;
  while (Math.ceil(tallest / columns) * pitchAt(columns) > Math.max(baseline, 1)) columns++;
  const pitch = pitchAt(columns);

  const scale = scaleLinear([start, start + count * step], [margin, margin + count * binWidth]);
  const labels = scale
    .ticks(Math.max(2, surface.width / ratio / 100))
    .filter((value) => !whole || Number.isInteger(value))
    .map((value) => ({ x: scale(value), text: formatAxis(value) }));
  if (anyMissing) labels.push({ x: margin + (missingBin + 0.5) * binWidth, text: 'missing' });

  return {
    shape: 'dot',
    x: new Float64Array(bins).map(
      (bin, index) => margin + (bin + 0.5) * binWidth + ((ranks[index] % columns) - (columns - 1) / 2) * pitch,
    ),
    y: new Float64Array(ranks).map((rank) => baseline - (Math.floor(rank / columns) + 0.5) * pitch),
    radius: 0.45 * pitch,
    axis: { y: baseline + 2 * ratio, labels },
  };
}

/** Bins of whole numbers each span the same number of them; otherwise the stacks would show a false comb. */
function binsOver(min: number, max: number, whole: boolean, mostBins: number) {
  if (min === max) return { start: min - 0.5, step: 1, count: 1 };
  if (!whole) return { start: min, step: (max - min) / mostBins, count: mostBins };
  const step = Math.ceil((max - min + 1) / mostBins);
  return { start: min - 0.5, step, count: Math.ceil((max - min + 1) / step) };
}
