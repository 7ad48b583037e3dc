import type { Calendar } from '../world/clock.js';
import type { Recipe } from './jobs.js';
import type { Outcome } from './outcomes.js';
import type { Sample, Values } from './points.js';

/** One arm at one point of the design. It is run once with each seed. */
export interface Condition {
  arm: string;
  /** Its place in the grid of the other factors, from 0. */
  point: number;
  /** Its place in the sample or the table of rows, from 0. */
  row: number;
  /** Of the factors, and of what its arm sets. */
  values: Values;
  recipe: Recipe;
  /** The model that plays each role, if its minds ask. */
  models?: Record<string, string>;
}

/** A design, checked and spelt out. A sweep's file holds it. */
export interface Layout {
  name: string;
  description?: string;
  scenario: string;
  versions: { populace: string; node: string };
  /** The build of Populace that does its runs. */
  engine: string;
  seeds: string[];
  /** Without named arms, the values of the first varied factor are the arms, such as `r0=2`. */
  arms: { name: string; observed?: Record<string, number> }[];
  /** The factor whose values are the arms, if there is one. */
  armFactor?: string;
  baseline: string | null;
  /** The other factors of the grid. */
  factors: string[];
  sample?: { type: Sample['type']; factors: string[]; rows: number };
  /** When the arms part, in steps. */
  branch?: number;
  /** By point, then row, then arm. */
  conditions: Condition[];
  outcomes: Outcome[];
  calendar: Calendar;
  /** The models by role, as the gateway knows them. */
  roles: Record<string, string>;
  /** The paths that it was read from. */
  files: string[];
  /** Where the observed values come from. */
  source?: string;
}

/** Cells are numbered from 1, seed by seed, so more seeds leave the numbers as they were. */
export const cellId = ({ conditions }: Layout, seed: number, condition: number): number =>
  seed * conditions.length + condition + 1;

export const placeOfCell = ({ conditions }: Layout, id: number): { seed: number; condition: number } => ({
  seed: Math.floor((id - 1) / conditions.length),
  condition: (id - 1) % conditions.length,
});
