/** Scripts that put no space between words, or join particles to them. */
const UNSPACED = '\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}';
const LETTER = '[\\p{L}\\p{M}\\p{N}]';
const RUN = new RegExp(`((?:(?=${LETTER})[${UNSPACED}])+)|(?:(?![${UNSPACED}])${LETTER})+`, 'gu');
const HAN = /\p{sc=Han}/u;
/** Accents, and the vowel marks that Hebrew and Arabic mostly leave out. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u05b0-\u05bc]|[\u064b-\u0652]/g;

const STEM = 4;

/**
 * What a text is matched by, in any language and with no dictionary: each word and its first letters, which most
 * inflections share; and, where words are not spaced, each pair of characters.
 */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  const plain = text.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize().toLowerCase();
  for (const [word, unspaced] of plain.matchAll(RUN)) {
    if (unspaced) {
      [...word].forEach((character, at, all) => {
        if (all.length === 1 || HAN.test(character)) terms.add(character);
        if (at > 0) terms.add(all[at - 1] + character);
      });
    } else terms.add(word).add(`${word.replace(/(?<=...)s$/, '').slice(0, STEM)}-`);
  }
  return terms;
}
