import type { DataTable } from '../files/table.js';
import { countOf, quoted } from '../files/text.js';

/** Someone whom a row names. `to` is their row, if they have one. */
export interface Mention {
  from: number;
  to: number | undefined;
  written: string;
}

/**
 * The ties among a table's rows, with a note for each kind of mention that makes none. A `follow` goes one way.
 * A `relationship` goes both ways, and is one tie even if both sides name it.
 */
export function rowTies(
  mentions: Mention[],
  noun: 'follow' | 'relationship',
  file: string,
  notes: string[],
): DataTable['ties'] {
  const directed = noun === 'follow';
  const seen = new Set<string>();
  const [from, to]: number[][] = [[], []];
  const [unknown, own, repeated]: Mention[][] = [[], [], []];
  for (const mention of mentions) {
    const pair = `${mention.from} ${mention.to}`;
    if (mention.to === undefined) unknown.push(mention);
    else if (mention.to === mention.from) own.push(mention);
    else if (seen.has(pair)) repeated.push(mention);
    else if (directed || !seen.has(`${mention.to} ${mention.from}`)) {
      from.push(mention.from);
      to.push(mention.to);
    }
    seen.add(pair);
  }
  const report = (left: Mention[], what: string, why = '') => {
    if (left.length > 0)
      notes.push(`${file}: made no tie of ${countOf(left.length, what)}${why}, first ${quoted(left[0].written)}.`);
  };
  report(unknown, noun, ' naming no single person here');
  report(own, `self-${noun}`);
  report(repeated, `repeated ${noun}`);
  return { from: Int32Array.from(from), to: Int32Array.from(to), directed };
}
