import { hcl, interpolateViridis, quantize } from 'd3';
import { theme } from './theme.svelte.js';

/** The colours of data. They live here, not in the style sheet, because a canvas needs them as values. */
export interface Palette {
  categories: string[];
  /** From low (0) to high (1). */
  ramp: (share: number) => string;
  missing: string;
  ground: string;
  tie: string;
  page: string;
  rule: string;
  /** For a map. `tint` is the colour of a place of some hue, in degrees, or of none. */
  road: string;
  tint: (hue: number | undefined, part: 'land' | 'floor' | 'wall') => string;
}

/** Each part has one lightness and chroma, so that no place outshines the agents on it. */
const tints =
  (parts: Record<Parameters<Palette['tint']>[1], [lightness: number, chroma: number]>): Palette['tint'] =>
  (hue, part) =>
    hcl(hue ?? 80, hue === undefined ? parts[part][1] / 4 : parts[part][1], parts[part][0]).formatHex();

// The categories follow Okabe and Ito's colour-blind-safe set, with lightness adjusted to each background.
// Each ramp leaves out the end of viridis that would vanish into its background.
const light: Palette = {
  categories: ['#2a7fc1', '#e69f00', '#009e73', '#cc79a7', '#c4480a', '#7cc6ee', '#3b2f80', '#cfc22a'],
  ramp: (share) => interpolateViridis(0.94 * share),
  missing: '#b4b7bb',
  ground: '#efefea',
  tie: '#4d5866',
  page: '#fbfbf9',
  rule: '#e4e4df',
  road: '#ffffff',
  tint: tints({ land: [92, 9], floor: [90, 11], wall: [73, 15] }),
};

const dark: Palette = {
  categories: ['#3f93d6', '#f0ad24', '#17b389', '#dc8fba', '#e2601e', '#a3dbf8', '#8672e0', '#f0e442'],
  ramp: (share) => interpolateViridis(0.2 + 0.8 * share),
  missing: '#666b72',
  ground: '#191d23',
  tie: '#9aa8ba',
  page: '#101317',
  rule: '#272d35',
  road: '#2e353e',
  tint: tints({ land: [15, 7], floor: [19, 8], wall: [35, 12] }),
};

/** Reactive: follows the theme. */
export const currentPalette = (): Palette => (theme.dark ? dark : light);

/** What people call the categories' hues, by index. */
const HUES = ['blue', 'orange', 'green', 'pink', 'red', undefined, 'purple', 'yellow'];

/**
 * A label that names a hue gets it, so that the "red" group is not drawn in blue. More categories than there are safe
 * hues are spread along the ramp, so that no colour is used twice in a legend.
 */
export function categoryColours(labels: readonly string[], palette: Palette): string[] {
  if (labels.length > palette.categories.length) return quantize(palette.ramp, labels.length);
  const named = labels.map((label) => HUES.indexOf(label));
  const free = palette.categories.filter((_, hue) => !named.includes(hue));
  return named.map((hue) => (hue < 0 ? free.shift()! : palette.categories[hue]));
}
