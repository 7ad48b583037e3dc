import { defineFeed, type Feed, type RankedPost, type Ranking } from '../../authoring/index.js';

const HOUR = 3_600;

/** Reddit's rank: ten times the score is worth twelve and a half hours. */
function hotness({ likes, dislikes, time }: RankedPost): number {
  const score = likes - dislikes;
  return Math.sign(score) * Math.log10(Math.max(Math.abs(score), 1)) + time / 45_000;
}

/** 1 when new, a half after six hours. */
const recency = ({ time }: RankedPost, { now }: Ranking): number => 1 / (1 + (now - time) / (6 * HOUR));

export const hot = defineFeed({ name: 'hot', shortlist: hotness });

export const feeds: readonly Feed[] = [
  defineFeed({ name: 'chronological', following: true, score: ({ id }) => id }),
  defineFeed({ name: 'newest', shortlist: ({ id }) => id }),
  hot,
  defineFeed({
    name: 'interest',
    shortlist: ({ id }) => id,
    topical: true,
    following: true,
    score: (post, ranking, viewer) => (viewer.likes(post.topic) ? 1 : 0.25) * recency(post, ranking),
  }),
  defineFeed({
    name: 'engagement',
    draws: 2,
    shortlist: (post, ranking) =>
      (1 + post.likes + post.dislikes + 2 * (post.comments + post.reposts)) * recency(post, ranking),
  }),
  defineFeed({
    name: 'bridging',
    draws: 2,
    shortlist: (post, ranking) => (1 + Math.min(post.likes_for, post.likes - post.likes_for)) * recency(post, ranking),
  }),
  defineFeed({ name: 'random', shortlist: (_, { random }) => random.next() }),
];
