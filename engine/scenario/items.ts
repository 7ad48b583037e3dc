import { meant } from '../authoring/prompts/form.js';
import type { Scalar } from '../expressions/vocabulary.js';
import type { Placed } from './report.js';
import type { Path } from './source.js';

/** One question of a survey, checked. */
export interface Item {
  name: string;
  ask: string;
  type: 'choice' | 'scale' | 'number' | 'text';
  /** A choice's options, or a scale's steps from low to high. */
  options: string[];
  /** The lowest and the highest score. */
  min?: number;
  max?: number;
  /** What a scale's ends mean. */
  low?: string;
  high?: string;
  reversed: boolean;
  dimension?: string;
  shuffle: boolean;
  rule?: Placed;
  real?: string;
  retest?: string;
  path: Path;
}

/** An answer as it was given, and for a scale or a number its score, reversed if the item is. */
export interface Scored {
  answer: string;
  value: number | null;
}

/** Reads an answer in an item's own terms: an option in any case, a step's number, or a number. Undefined if it is none. */
export function scored(item: Item, given: Scalar): Scored | undefined {
  const { type, options, min = -Infinity, max = Infinity } = item;
  const score = (answer: string, value: number) => ({ answer, value: item.reversed ? min + max - value : value });
  const text = String(given).trim();
  if (text === '') return undefined;
  if (type === 'text') return { answer: text, value: null };
  if (type === 'number') {
    const value = Number(text);
    return Number.isFinite(value) && value >= min && value <= max ? score(`${value}`, value) : undefined;
  }
  const option =
    meant(text, options) ?? (typeof given === 'boolean' ? meant(given ? 'yes' : 'no', options) : undefined);
  if (type === 'choice') return option === undefined ? undefined : { answer: option, value: null };
  const step = option === undefined ? Number(text) - min : options.indexOf(option);
  return step in options ? score(options[step], min + step) : undefined;
}

/** As `scored`, for a rule's value. A scale takes the nearest step, and a condition picks the first of two options. */
export function ruled(item: Item, value: number | string): Scored | undefined {
  const { type, options, rule } = item;
  if (typeof value === 'string') return scored(item, value);
  if (type === 'scale') return scored(item, options[Math.round(value) - item.min!] ?? '');
  if (type !== 'choice' || rule!.type !== 'flag') return scored(item, value);
  return scored(item, value === 1) ?? scored(item, options[value === 1 ? 0 : 1]);
}

/** What an item takes, for a message. */
export function takesInWords({ type, options, min, max }: Item): string {
  if (type !== 'number') return `one of ${options.map((option) => JSON.stringify(option)).join(', ')}`;
  return `a number${min === undefined ? '' : ` from ${min}`}${max === undefined ? '' : ` up to ${max}`}`;
}
