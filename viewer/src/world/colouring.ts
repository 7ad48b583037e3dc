import { quantize } from 'd3';
import type { FieldListing } from '../../../engine/server/protocol.js';
import { formatValue } from '../format.js';
import { categoryColours, type Palette } from '../palette.js';

const RAMP_STEPS = 128;

/** A short table of colours, so that painting an agent is a look-up. */
export interface Colouring {
  colours: string[];
  indexOf: (value: number | null) => number;
}

export function colouringOf(field: FieldListing | undefined, palette: Palette): Colouring {
  if (!field) return { colours: [palette.categories[0]], indexOf: () => 0 };
  if (field.type === 'category') {
    const count = field.labels.length;
    return {
      colours: [...categoryColours(field.labels, palette), palette.missing],
      indexOf: (value) => (value !== null && value >= 0 && value < count ? value : count),
    };
  }
  const { min, max } = field;
  const stepOf = (value: number) =>
    Math.floor(RAMP_STEPS * (max > min ? (value - min) / (max - min) : 0.5 + Math.sign(value - min)));
  return {
    colours: [...quantize(palette.ramp, RAMP_STEPS), palette.missing],
    indexOf: (value) => (value === null ? RAMP_STEPS : Math.max(0, Math.min(RAMP_STEPS - 1, stepOf(value)))),
  };
}

export function describeValue(field: FieldListing, value: number | null): string {
  if (value === null) return 'missing';
  return field.type === 'category' ? (field.labels[value] ?? 'missing') : formatValue(value);
}
