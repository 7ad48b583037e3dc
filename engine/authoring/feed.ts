import { suggest } from '../world/problems.js';
import type { Random } from '../world/random.js';

/** What a feed can read of a post. */
export interface RankedPost {
  /** A later post has a higher id. */
  readonly id: number;
  readonly type: 'post' | 'repost' | 'quote' | 'comment';
  readonly text: string;
  readonly topic: string;
  /** From -1, against, to 1, for. */
  readonly stance: number;
  /** When it was written, in seconds since the start. */
  readonly time: number;
  readonly likes: number;
  /** Those of its likes that came from users who were for. */
  readonly likes_for: number;
  readonly dislikes: number;
  readonly comments: number;
  readonly reposts: number;
  readonly reports: number;
}

/** What a feed knows of the user whom it serves. */
export interface Viewer {
  readonly stance: number;
  likes(topic: string): boolean;
}

/** The moment of ranking. `now` is in seconds since the start. */
export interface Ranking {
  readonly now: number;
  readonly random: Random;
}

/**
 * A way to fill a screen. A turn's candidates are a few posts drawn from the shortlist, and the latest of those whom
 * the user follows. So its cost depends neither on the number of users nor on that of posts.
 */
export interface Feed {
  readonly role: 'feed';
  readonly name: string;
  /** Scores each recent post, once a tick, for everyone. The best are shortlisted. `undefined` leaves a post out. */
  shortlist?(post: RankedPost, ranking: Ranking): number | undefined;
  /** Keeps a shortlist for each topic, and draws from those of the user's interests. */
  readonly topical?: boolean;
  /** How many shortlisted posts are drawn for each place on the screen. By default, one. */
  readonly draws?: number;
  /** Whether the latest posts and reposts of those whom the user follows are candidates. */
  readonly following?: boolean;
  /** Orders one user's candidates, highest first. By default it is `shortlist`. `undefined` leaves a post out. */
  score?(post: RankedPost, ranking: Ranking, viewer: Viewer): number | undefined;
}

const KEYS = ['name', 'shortlist', 'topical', 'draws', 'following', 'score'];
const MOST_DRAWS = 100;

/** Defines a feed for the `platform` mechanic. Its functions must be pure. */
export function defineFeed(feed: Omit<Feed, 'role'>): Feed {
  const { name, draws = 1 } = feed;
  const stray = Object.keys(feed).find((key) => !KEYS.includes(key));
  if (stray) throw new Error(`A feed has no key "${stray}". ${suggest(stray, KEYS)}`);
  if (!name) throw new Error('A feed needs a `name`.');
  if (!feed.shortlist && !(feed.following && feed.score))
    throw new Error('A feed needs a `shortlist` function, or else `following: true` and a `score` function.');
  if (!feed.shortlist && (feed.topical || feed.draws)) throw new Error('`topical` and `draws` need a `shortlist`.');
  if (!Number.isInteger(draws) || draws < 1 || draws > MOST_DRAWS)
    throw new Error(`\`draws\` is a whole number from 1 to ${MOST_DRAWS}.`);
  return { ...feed, role: 'feed' };
}
