import { clipped } from './templates.js';

/** Such as `<|im_end|>`, `</s>`, `<start_of_turn>` and `[INST]`, which a server reads as the end of a message. */
const CONTROL_TOKEN = /<([^\s<>]{1,40})>|\[(\/?[A-Z_]{3,20})\]/g;

/** Text that can neither begin a section of a prompt nor, by a model's control token, end the message. */
export const oneLine = (words: string): string =>
  words
    .replace(/\s\s+|[^\S ]/g, (space) => (/[\n\v\f\r\u2028\u2029]/.test(space) ? ' ' : space))
    .replaceAll('\x85', ' ')
    .replace(CONTROL_TOKEN, '‹$1$2›');

/** All that `inert` could change. Most text has none of it. */
const SUSPECT = /[^\S ]| {2}|[\x85<["“”„‟＂]/;

/** As `oneLine`, with no double quotes, so that it cannot close a quotation either. */
export const inert = (words: string): string =>
  SUSPECT.test(words) ? oneLine(words).replace(/["“”„‟＂]/g, "'") : words;

/** Someone's words, marked as data for a model to read. */
export const quote = (words: string): string => `"${inert(words)}"`;

/** One common word, such as `home` or `You`, instructs nobody, and is likely to be among the mechanic's own. */
const PLAIN_WORD = /^([a-z'-]{0,15}|\w{1,3})$/;
/** A text is known by this many characters, so that it is found even where its end was cut off. */
const OPENING = 24;

/** Quotes each of these inert texts wherever a description holds it outside quotation marks. */
export function withQuotes(description: string, given: readonly string[]): string {
  const texts = given.map((text) => text.trim()).filter((text) => !PLAIN_WORD.test(text) && /\p{L}/u.test(text));
  if (texts.length === 0) return description;
  const marks = /"[^"\n]*"|“[^”\n]*”/g;
  const quoted = [...description.matchAll(marks)].map(({ 0: whole, index }) => [index, index + whole.length]);
  const spans = [...new Set(texts)].flatMap((text) => spansOf(text, description, quoted)).sort(([a], [b]) => a - b);
  // Spans that overlap are joined, or one agent's words could shield another's from being found.
  let [result, at] = ['', 0];
  for (const [from, to] of spans) {
    if (from >= at) result += `${description.slice(at, from)}"${description.slice(from, to)}"`;
    else if (to > at) result = `${result.slice(0, -1)}${description.slice(at, to)}"`;
    at = Math.max(at, to);
  }
  return result + description.slice(at);
}

/** Where a description holds a text, or its beginning, clear of the stretches that are `quoted`. */
function spansOf(text: string, description: string, quoted: readonly number[][]): [from: number, to: number][] {
  const opening = text.slice(0, OPENING);
  const isClear = (from: number, to: number) => !quoted.some((stretch) => from < stretch[1] && to > stretch[0]);
  const spans: [number, number][] = [];
  for (let from = description.indexOf(opening); from >= 0; from = description.indexOf(opening, from + 1)) {
    if (!isClear(from, from + opening.length)) continue;
    let length = opening.length;
    while (length < text.length && description[from + length] === text[length]) length++;
    if (isClear(from, from + length)) spans.push([from, from + length]);
  }
  return spans;
}

/** As `clipped`, and closes a quotation that the cut falls in: else all later ones would be read inside out. */
export function clippedQuoting(words: string, most: number): string {
  const kept = clipped(words, most);
  return kept !== words && kept.split('"').length % 2 === 0 ? `${kept}"` : kept;
}
