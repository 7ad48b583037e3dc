import { cosine } from './embeddings.js';
import type { Memory, Settings } from './state.js';
import { termsOf } from './terms.js';

/** Words that memories are sought by. */
export interface Cue {
  text: string;
  weight: number;
}

export interface Search {
  cues: readonly Cue[];
  /** The embedding of the cues, and those of the stream's first memories. The rest are matched by their words. */
  meaning?: { query: Float32Array; memories: readonly Float32Array[] };
  /** Texts that the prompt holds already. */
  known: Iterable<string>;
  most: number;
  /** The clock's seconds, and how many of them count as an hour. */
  now: number;
  hour: number;
  weights: Pick<Settings, 'recency' | 'importance' | 'relevance' | 'decay'>;
}

export interface Found {
  memory: Memory;
  /** From 0 to 1. */
  relevance: number;
}

/** The share of their terms at which two memories say much the same, and how many candidates are kept for each place. */
const ALIKE = 0.6;
const SPARE = 4;
/** The relevance that a term must add to be counted. The commonest add less, and would take most of the time. */
const NEGLIGIBLE = 0.005;

/** One agent's memories, oldest first, with an inverted index. */
export class Stream {
  readonly memories: Memory[] = [];
  /** The unpacked embeddings of the first so many. */
  readonly vectors: Float32Array[] = [];
  private readonly postings = new Map<string, number[]>();
  private readonly sizes: number[] = [];
  /** From 0 to 1. */
  private readonly importances: number[] = [];
  /** Each memory's terms, for which their postings stand. */
  private readonly contents: number[][][] = [];
  private terms = 0;
  /** The last place of each text. Its earlier copies are never retrieved. */
  private readonly places = new Map<string, number>();
  private readonly repeats: number[] = [];

  add(memory: Memory): this {
    const { text } = memory;
    const place = this.memories.push(memory) - 1;
    const terms = termsOf(text);
    for (const term of terms) if (!this.postings.get(term)?.push(place)) this.postings.set(term, [place]);
    this.contents.push([...terms].map((term) => this.postings.get(term)!));
    this.sizes.push(terms.size);
    this.importances.push((memory.importance - 1) / 9);
    this.terms += terms.size;
    if (this.places.has(text)) this.repeats.push(this.places.get(text)!);
    this.places.set(text, place);
    return this;
  }

  lastOf(text: string): Memory | undefined {
    return this.memories[this.places.get(text) ?? -1];
  }

  /** The best first, by a weighted sum of recency, importance and relevance, each from 0 to 1. */
  search({ cues, meaning, known, most, now, hour, weights }: Search): Found[] {
    const { memories, importances } = this;
    const { length } = memories;
    if (most === 0) return [];
    const barred = new Uint8Array(length);
    for (const place of this.repeats) barred[place] = 1;
    for (const text of known) if (this.places.has(text)) barred[this.places.get(text)!] = 1;
    const relevance = this.byWords(cues, barred);
    if (meaning) relevance.set(byMeaning(meaning, barred, relevance));

    const rate = Math.log(weights.decay) / hour;
    const freshness = new Float64Array(length);
    for (let at = 0; at < length; at++) freshness[at] = Math.exp(rate * (now - memories[at].used));
    stretch(freshness, barred);

    const { recency: byRecency, importance: byImportance, relevance: byRelevance } = weights;
    const best: { at: number; score: number }[] = [];
    let bar = -1;
    for (let at = length - 1; at >= 0; at--) {
      const score = byRecency * freshness[at] + byImportance * importances[at] + byRelevance * relevance[at];
      if (score <= bar || barred[at]) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { at, score });
      if (best.length > SPARE * most) best.pop();
      if (best.length === SPARE * most) bar = best.at(-1)!.score;
    }
    const places = best.map(({ at }) => at);
    return this.varied(places, most).map((at) => ({ memory: memories[at], relevance: relevance[at] }));
  }

  /** The first so many. One that says much the same as a better one goes to the back, or routine would fill a prompt. */
  private varied(places: readonly number[], most: number): number[] {
    const [distinct, echoes] = [[], []] as number[][];
    const taken: Set<object>[] = [];
    for (const at of places) {
      if (distinct.length === most) break;
      const terms = this.contents[at];
      const isEcho = taken.some((other) => {
        const shared = terms.reduce((count, term) => count + +other.has(term), 0);
        return shared > ALIKE * (terms.length + other.size - shared);
      });
      (isEcho ? echoes : distinct).push(at);
      if (!isEcho) taken.push(new Set(terms));
    }
    return [...distinct, ...echoes].slice(0, most);
  }

  /** BM25 with each term's rarity squared, so that one telling word outweighs the stock phrases of a description. */
  private byWords(cues: readonly Cue[], barred: Uint8Array): Float64Array {
    const { sizes, postings } = this;
    const { length } = sizes;
    const worth = (holders: number) => {
      const rarity = Math.log(1 + (length - holders + 0.5) / (holders + 0.5));
      return rarity * rarity;
    };
    const wanted = new Map<string, number>();
    for (const { text, weight } of cues)
      for (const term of termsOf(text)) wanted.set(term, Math.max(weight, wanted.get(term) ?? 0));
    // Where nothing matches as well as one rare word would, the best of a poor lot is not made to look relevant.
    let top = 2 * worth(1);
    const scores = new Float64Array(length);
    for (const [term, weight] of wanted) {
      const places = postings.get(term);
      if (!places) continue;
      const gain = weight * worth(places.length);
      if (gain < NEGLIGIBLE * top) continue;
      for (let at = 0; at < places.length; at++) scores[places[at]] += gain;
    }
    const usualSize = this.terms / length || 1;
    for (let at = 0; at < length; at++) {
      scores[at] *= 2.2 / (1.3 + (0.9 * sizes[at]) / usualSize);
      if (scores[at] > top && !barred[at]) top = scores[at];
    }
    for (let at = 0; at < length; at++) scores[at] /= top;
    return scores;
  }
}

/** A vector of another length is another model's, from before a fork, and cannot be compared. */
function byMeaning({ query, memories }: NonNullable<Search['meaning']>, barred: Uint8Array, byWords: Float64Array) {
  const foreign = (at: number) => memories[at].length !== query.length;
  const scores = Float64Array.from(memories, (vector, at) => (foreign(at) ? 0 : cosine(query, vector)));
  stretch(
    scores,
    barred.subarray(0, scores.length).map((bar, at) => bar | +foreign(at)),
  );
  return scores.map((score, at) => (foreign(at) ? byWords[at] : score));
}

/** Rescales values so that those not barred run from 0 to 1. */
function stretch(values: Float64Array, barred: Uint8Array): void {
  let [least, most] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (barred[at]) continue;
    if (values[at] < least) least = values[at];
    if (values[at] > most) most = values[at];
  }
  for (let at = 0; at < values.length; at++) values[at] = most > least ? (values[at] - least) / (most - least) : 0;
}
