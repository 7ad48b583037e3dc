import { stripVTControlCharacters } from 'node:util';

import { tidy } from '../files/text.js';

/** A sentence, a heading or an item of a list: the unit that a model cites by number. */
export interface Passage {
  document: string;
  /** Where its paragraph starts, such as `line 12` or `page 3`. */
  place: string;
  text: string;
}

const LONGEST_PASSAGE = 600;
/** In bytes, which follow tokens across scripts better than characters do. A section fits a context of 4,096. */
export const SECTION_BYTES = 2_400;

/** A heading, an item or a table's row, each of which starts a paragraph with no blank line above it. */
const MARKER = /^\s*(?:#{1,6}\s|[-*+•]\s|\d{1,2}[.)]\s|\|)/;
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー、。，]';
const BREAK_IN_UNSPACED = new RegExp(`(?<=${UNSPACED})\n(?=${UNSPACED})`, 'gu');
const SENTENCE_END = /(?<=[.!?…؟।]["'”’»)]?) (?!\p{Ll})|(?<=[。！？][」』”）]?)(?![」』”）])/u;
/** An initial or a title, whose full stop ends no sentence. */
const ABBREVIATION = /(?:^|[\s.(])(?:\p{Lu}|Dra?|Mrs?|Ms|Mme|Sra?|St|Prof|Rev|Gen|Gov|Sen|Rep|No|Nr|vs|\d{1,2})\.$/u;
const PIECE = new RegExp(`\\S.{0,${LONGEST_PASSAGE - 1}}(?= |$)|\\S{1,${LONGEST_PASSAGE}}`, 'gu');

/** The words as a reader sees them, with no Markdown, line breaks, ligatures or invisible signs. */
const plain = (paragraph: string): string =>
  tidy(
    paragraph
      .replace(MARKER, '')
      .replace(/!?\[([^[\]]{0,300})\]\([^()\s]{0,2000}(?: "[^"]{0,300}")?\)/g, '$1')
      .replace(/\*{1,3}(?=[^\s*])|(?<=[^\s*])\*{1,3}|`|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu, '')
      .replace(/\u00ad\n?|(?<=\p{L}-)\n(?=\p{L})|[\u202a-\u202e\u2066-\u2069]/gu, '')
      .replace(BREAK_IN_UNSPACED, '')
      .replace(/[\ufb00-\ufb06\u2f00-\u2fd5]/g, (sign) => sign.normalize('NFKC')),
  ).replace(/[\s\p{Cc}]+/gu, ' ');

function sentencesOf(paragraph: string): string[] {
  const sentences: string[] = [];
  let open = '';
  for (const part of paragraph.split(SENTENCE_END)) {
    open += part;
    if (ABBREVIATION.test(part)) open += ' ';
    else [sentences[sentences.length], open] = [open, ''];
  }
  return [...sentences, open].flatMap((sentence) => sentence.trim().match(PIECE) ?? []);
}

export function passagesOf(text: string): { text: string; line: number }[] {
  const paragraphs: { lines: string[]; line: number }[] = [];
  let isOpen = false;
  stripVTControlCharacters(text)
    .split('\n')
    .forEach((whole, at) => {
      const line = whole.replace(/^[\s>]+/, '').trimEnd();
      const hasWords = /[\p{L}\p{N}]/u.test(line);
      if (hasWords && isOpen && !MARKER.test(line)) paragraphs.at(-1)!.lines.push(line);
      else if (hasWords) paragraphs.push({ lines: [line], line: at + 1 });
      isOpen = hasWords && !line.startsWith('#');
    });
  return paragraphs.flatMap(({ lines, line }) =>
    sentencesOf(plain(lines.join('\n'))).flatMap((text) => (/\p{L}/u.test(text) ? { text, line } : [])),
  );
}

/** Runs of passages from one document, each short enough for one prompt. */
export function sectionsOf(passages: readonly Passage[]): Passage[][] {
  const sections: Passage[][] = [];
  let bytes = 0;
  passages.forEach((passage, at) => {
    const size = sizeOf(passage);
    if (passage.document === passages[at - 1]?.document && (bytes += size) <= SECTION_BYTES)
      sections.at(-1)!.push(passage);
    else [sections[sections.length], bytes] = [[passage], size];
  });
  return sections;
}

/** With its number and its quotation marks. */
export const sizeOf = ({ text }: Passage): number => Buffer.byteLength(text) + 10;
