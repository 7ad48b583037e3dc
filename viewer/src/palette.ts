import { interpolateViridis, quantize } from 'd3';
import { MediaQuery } from 'svelte/reactivity';

/** The colours of data. They live here, not in the style sheet, because a canvas needs them as values. */
export interface Palette {
  categories: string[];
  /** From low (0) to high (1). */
  ramp: (share: number) => string;
  missing: string;
  ground: string;
  tie: string;
  label: string;
}

// The categories follow Okabe and Ito's colour-blind-safe set, with lightness adjusted to each background.
// Each ramp leaves out the end of viridis that would vanish into its background.
const light: Palette = {
  categories: ['#2a7fc1', '#e69f00', '#009e73', '#cc79a7', '#c4480a', '#7cc6ee', '#3b2f80', '#cfc22a'],
  ramp: (share) => interpolateViridis(0.94 * share),
  missing: '#b4b7bb',
  ground: '#f1f2ef',
  tie: '#4d5866',
  label: '#5f6771',
};

const dark: Palette = {
  categories: ['#3f93d6', '#f0ad24', '#17b389', '#dc8fba', '#e2601e', '#a3dbf8', '#8672e0', '#f0e442'],
  ramp: (share) => interpolateViridis(0.2 + 0.8 * share),
  missing: '#666b72',
  ground: '#20252c',
  tie: '#9aa8ba',
  label: '#98a1ac',
};

const prefersDark = new MediaQuery('prefers-color-scheme: dark');

/** Reactive: follows the system's colour scheme. */
export const currentPalette = (): Palette => (prefersDark.current ? dark : light);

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
