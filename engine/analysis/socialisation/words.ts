/** A text as its words in order, and their weights, whose squares sum to 1. */
export interface WordVector {
  words: readonly string[];
  weights: ReadonlyMap<string, number>;
}

/** TF-IDF vectors. Equal texts share one. */
export function wordVectors(texts: readonly string[]): WordVector[] {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  const wordsOf = new Map<string, string[]>();
  const holders = new Map<string, number>();
  for (const text of new Set(texts)) {
    const segments = [...segmenter.segment(text.toLowerCase())];
    const words = segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
    wordsOf.set(text, words);
    for (const word of new Set(words)) holders.set(word, (holders.get(word) ?? 0) + 1);
  }
  const vectors = new Map<string, WordVector>();
  for (const [text, words] of wordsOf) {
    const weights = sumOf(words.map((word) => new Map([[word, Math.log((1 + wordsOf.size) / holders.get(word)!)]])));
    const length = Math.sqrt(dot(weights, weights));
    vectors.set(text, { words, weights: new Map([...weights].map(([word, weight]) => [word, weight / length])) });
  }
  return texts.map((text) => vectors.get(text)!);
}

export function sumOf(all: Iterable<WordVector['weights']>): Map<string, number> {
  const sum = new Map<string, number>();
  for (const weights of all) for (const [word, weight] of weights) sum.set(word, (sum.get(word) ?? 0) + weight);
  return sum;
}

export function dot(a: WordVector['weights'], b: WordVector['weights']): number {
  let sum = 0;
  for (const [word, weight] of a) sum += weight * (b.get(word) ?? 0);
  return sum;
}
