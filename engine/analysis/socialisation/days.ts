import { dot, sumOf } from './words.js';
import type { Writing } from './writings.js';

/** The language of one day. A value that its texts cannot give is null. */
export interface DayOfWriting {
  day: number;
  texts: number;
  /** Pairs of adjacent words that are used for the first time, and for the last. The final day can tell no deaths. */
  births: number;
  deaths: number | null;
  /** The cosine between the day's centroid and the day before's. */
  centroid: number | null;
  /** The mean cosine between two of the day's texts. */
  pairwise: number | null;
}

export function describeDays(days: readonly (readonly Writing[])[]): DayOfWriting[] {
  const lives = new Map<string, { first: number; last: number }>();
  days.forEach((writings, day) => {
    for (const { words } of new Set(writings.map(({ vector }) => vector))) {
      for (let at = 1; at < words.length; at++) {
        const pair = `${words[at - 1]} ${words[at]}`;
        lives.set(pair, { first: lives.get(pair)?.first ?? day, last: day });
      }
    }
  });
  const [births, deaths] = [days.map(() => 0), days.map(() => 0)];
  for (const { first, last } of lives.values()) {
    births[first]++;
    deaths[last]++;
  }
  const worded = days.map((writings) => writings.map(({ vector }) => vector.weights).filter(({ size }) => size > 0));
  const sums = worded.map(sumOf);
  const squares = sums.map((sum) => dot(sum, sum));
  return worded.map(({ length: count }, day) => ({
    day,
    texts: days[day].length,
    births: births[day],
    deaths: day === days.length - 1 ? null : deaths[day],
    centroid:
      day > 0 && squares[day] * squares[day - 1] > 0
        ? dot(sums[day], sums[day - 1]) / Math.sqrt(squares[day] * squares[day - 1])
        : null,
    pairwise: count > 1 ? (squares[day] - count) / (count * (count - 1)) : null,
  }));
}
