import type { Feed, Random } from '../../authoring/index.js';
import { Best } from './best.js';
import { hot } from './feeds.js';
import { actionsOf, type Settings } from './settings.js';
import { firstRecent, type Context, type Reader } from './state.js';

/** The feeds of a mix, in the order in which they take places. */
export const turnsOf = ({ feed }: Pick<Settings, 'feed'>): Feed[] => [feed].flat().map(({ value }) => value);

export const distinctFeeds = (settings: Pick<Settings, 'feed'>): Feed[] => [...new Set(turnsOf(settings))];

/** The trending posts are the first list. Then each feed has one for each topic, or uses the first of those for all. */
export const TRENDING = 0;
export const listOf = ({ topics }: Pick<Settings, 'topics'>, feed: number, topic: number): number =>
  1 + feed * topics.length + topic;

export function checked(score: number | undefined, { name }: Feed): number | undefined {
  if (score === undefined || (typeof score === 'number' && score === score)) return score;
  throw new Error(`The feed "${name}" gave a post the score ${String(score)}. Return a number, or undefined.`);
}

/** Ranks the posts of the window anew. Turns then only draw from the lists, under any schedule. */
export function rank(context: Context & { readonly random: Random }): void {
  const { settings, tables } = context;
  const { topics, pool, forums, size, suggest } = settings;
  const trends = actionsOf(settings).includes('trend') || suggest === 'popular';
  const lists = [
    trends ? shortlist(context, hot, 1, size)[0] : [],
    ...distinctFeeds(settings).flatMap((feed) => {
      const made = feed.shortlist ? shortlist(context, feed, forums || feed.topical ? topics.length : 1, pool) : [];
      return topics.map((_, topic) => made[topic] ?? []);
    }),
  ];
  const all = lists.flat();
  tables.lists.addMany(Math.max(0, lists.length - tables.lists.size));
  tables.listed.addMany(Math.max(0, all.length - tables.listed.size));
  all.forEach((entry, at) => Object.assign(tables.listed.at(at), entry));
  for (let at = 0, start = 0; at < tables.lists.size; start += lists[at++]?.length ?? 0)
    Object.assign(tables.lists.at(at), { start, size: lists[at]?.length ?? 0 });
}

function shortlist(context: Reader & { readonly random: Random }, feed: Feed, count: number, most: number) {
  const { tables, settings, clock, random } = context;
  const ranking = { now: clock.time, random };
  const lists = Array.from({ length: count }, () => new Best(most));
  // Newest first, since newer posts mostly rank higher, and one that misses the list costs a single comparison.
  for (let id = tables.posts.size - 1, first = firstRecent(context); id >= first; id--) {
    const post = tables.posts.at(id);
    const { type } = post;
    if (type === 'comment' || type === 'repost' || post.status === 'removed') continue;
    const score = checked(feed.shortlist!(post, ranking), feed);
    if (score !== undefined) lists[count === 1 ? 0 : settings.topics.indexOf(post.topic)].offer(id, score);
  }
  return lists.map((list) => list.toArray().map((post, at) => ({ post, score: list.scoreAt(at) })));
}

export function listed({ tables }: Reader, list: number): number[] {
  const { start, size } = tables.lists.at(list);
  return Array.from({ length: size }, (_, at) => tables.listed.at(start + at).post);
}
