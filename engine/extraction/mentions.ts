import { tidy } from '../files/text.js';

/** Letters of scripts that set words apart by spaces, and do not join particles to a name. */
const SPACED = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{Nd}]/u;

/** Text as it is compared. Each character keeps its place, so a match can be cut from the original. */
export const folded = (text: string): string =>
  text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(/[’‘ʼ"“”]/g, "'")
    .replace(/[‐‑–]/g, '-')
    .replaceAll('ς', 'σ');

/** Where a folded phrase stands in a folded text, other than inside a longer word. */
export function placesOf(phrase: string, text: string): number[] {
  const joins = (own: string, other = '') => SPACED.test(own) && SPACED.test(other);
  const places: number[] = [];
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1))
    if (!joins(phrase[0], text[at - 1]) && !joins(phrase.at(-1)!, text[at + phrase.length])) places.push(at);
  return places;
}

/** What a model gave, as the text itself spells it. Undefined if it is not there. */
export function spelling(given: string, text: string): string | undefined {
  const phrase = folded(tidy(given).replace(/\s+/g, ' ')).replace(/^'(.*)'$/, '$1');
  const [at] = placesOf(phrase, folded(text));
  return at === undefined ? undefined : text.slice(at, at + phrase.length);
}

export const wordsOf = (text: string): string[] => folded(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

const LONGEST_PHRASE = 80;
const MOST_WORDS = 8;

/** Whether it is short and plain enough to stand in a prompt unquoted, as a name or a topic does. */
export const isPhrase = (text: string): boolean =>
  text.length <= LONGEST_PHRASE &&
  wordsOf(text).length <= MOST_WORDS &&
  /^[\p{L}\p{N}@][^<>[\]{}|$:;!?"“”。]*$/u.test(text) &&
  /\p{L}/u.test(text);
