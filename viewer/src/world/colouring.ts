import { quantize } from 'd3';
import type { FieldListing, Frame, Range } from '../../../engine/server/protocol.js';
import { scaled } from '../../../engine/server/wire.js';
import { formatValue } from '../format.js';
import { categoryColours, type Palette } from '../palette.js';

const RAMP_STEPS = 128;

/** A field as it is drawn: a number has its range. */
export type Colouring =
  Extract<FieldListing, { type: 'category' }> | (Extract<FieldListing, { type: 'number' }> & Range);

export const kneeOf = (field?: Colouring): number | undefined => (field?.type === 'number' ? field.knee : undefined);

/** A short table of colours, so that painting an agent is a look-up. The last is for a missing value. */
export function coloursOf(field: FieldListing | undefined, palette: Palette): string[] {
  if (!field) return [palette.categories[0]];
  const present =
    field.type === 'category' ? categoryColours(field.labels, palette) : quantize(palette.ramp, RAMP_STEPS);
  return [...present, palette.missing];
}

/** The entry of that table for a value. */
export function shader(field: Colouring): (value: number) => number {
  if (field.type === 'category') {
    const count = field.labels.length;
    return (value) => (value < count ? value : count);
  }
  const [low, high] = [scaled(field, field.min), scaled(field, field.max)];
  const [min, span] = high > low ? [low, high - low] : [low - 0.5, 1];
  const scale = RAMP_STEPS / span;
  return (value) =>
    Number.isNaN(value) ? RAMP_STEPS : Math.max(0, Math.min(RAMP_STEPS - 1, (scaled(field, value) - min) * scale)) | 0;
}

export interface Shades {
  /** Each agent's entry in the table of colours. */
  shades: Int32Array;
  /** How many agents have each entry. */
  counts: Int32Array;
  /** Whether any value lies below, or above, the field's listed range. */
  under: boolean;
  over: boolean;
}

export function shadesOf({ ids, values }: Frame, field: Colouring | undefined): Shades {
  const shades = new Int32Array(ids.length);
  if (!field || !values) return { shades, counts: Int32Array.of(ids.length), under: false, over: false };
  const shadeOf = shader(field);
  const counts = new Int32Array(shadeOf(NaN) + 1);
  const { min, max } = field.type === 'number' ? field : { min: 0, max: Infinity };
  let [under, over] = [false, false];
  for (let index = 0; index < ids.length; index++) {
    counts[(shades[index] = shadeOf(values[index]))]++;
    if (values[index] < min) under = true;
    if (values[index] > max) over = true;
  }
  return { shades, counts, under, over };
}

export function describeValue(field: FieldListing, value: number): string {
  if (Number.isNaN(value)) return 'missing';
  return field.type === 'category' ? (field.labels[value] ?? 'missing') : formatValue(value);
}
