/** What a model may write for itself in an account: plain English with no figure and no quotation. */

const NUMBERS = `zero nil one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
  trillion dozen`;
const AMOUNTS = `second third fifth eighth ninth twelfth \\w+tieth half halves halve halving quarter twice thrice double doubling
  triple tripling treble quadruple quadrupling quintuple percent percentage percentile cent pct fortnight decade`;
const anyOf = (words: string): string => words.split(/\s+/).join('|');
const NUMBER_WORD = new RegExp(`\\b(?:(?:${anyOf(NUMBERS)})+(?:th|fold)?s?|(?:${anyOf(AMOUNTS)})[sd]?)\\b`, 'i');

/** An apostrophe follows a letter, and a mark that opens a quotation does not. */
const QUOTATION = /["“”„‟«»‹›「」『』`‘]|(?<![a-z])['’]|['’,]{2}/i;

const RULES: readonly [RegExp, string][] = [
  [/\p{N}|%|\b(?=[IVXLCDM]{2})M*(?:C[MD]|D?C*)(?:X[CL]|L?X*)(?:I[XV]|V?I*)\b/u, 'it has digits'],
  [NUMBER_WORD, 'it has a number word'],
  [QUOTATION, 'it has quotation marks'],
  [/:|\bI\b|\b(?:[Mm]y|[Mm]e|[Ww]e|[Oo]urs?|us)\b/, 'it has a colon or the first person, as a quotation would'],
  // Else a figure could come in another script, or with an invisible sign inside its word.
  [/[^a-zA-Z\s.,;!?()'’–—-]|[^\S \n]/, 'it has signs other than English letters and plain punctuation'],
];

const REPORTED_SPEECH =
  /\b(?:said|says?|saying|wrote|writes?|told|tells?|(?:stat|declar|argu)(?:e[sd]|ing)|(?:claim|complain|warn|insist)(?:s|ed|ing))\b(?: [\w'’]+){0,2} that\b/i;

/** Why a text cannot stand, if it cannot. Reported speech needs a real quote under it, which a reader can hold it to. */
export function faultIn(text: string, citesQuote = false): string | undefined {
  if (!citesQuote && REPORTED_SPEECH.test(text)) return 'it reports what was said, and its evidence has no quote';
  return RULES.find(([pattern]) => pattern.test(text))?.[1];
}

/** The sentences that can stand, and how many cannot. All from a quotation mark on goes, since a quotation can span several. */
export function withoutFaults(text: string, citesQuote: boolean): { text: string; removed: number } {
  const sentences = text
    .trim()
    .split(/(?<=[.!?])\s+/)
    .filter(Boolean);
  const quoting = sentences.findIndex((sentence) => QUOTATION.test(sentence) || sentence.includes(':'));
  const kept = sentences
    .slice(0, quoting < 0 ? undefined : quoting)
    .filter((sentence) => !faultIn(sentence, citesQuote));
  return { text: kept.join(' '), removed: sentences.length - kept.length };
}
