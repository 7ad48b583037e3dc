import { Best } from './best.js';
import { isVisible } from './serving.js';
import type { Settings } from './settings.js';
import { listed, TRENDING } from './shortlists.js';
import { firstRecent, hasMuted, NONE, type Looking, type Post, type Reader, type User } from './state.js';

/** What one search, or one walk along comments or a user's posts, looks through at most. */
const SEARCHED_POSTS = 5_000;
const SEARCHED_USERS = 20_000;
const SEARCHED_LINKS = 50;
const COMPARED_USERS = 5;

const has = (text: string, query: string): boolean => text.toLowerCase().includes(query.toLowerCase());

export const profileOf = ({ settings }: Reader, user: Readonly<User>): string =>
  settings.profile.flatMap((field) => field.of(user) ?? []).join('; ');

export const trending = (context: Looking): number[] =>
  listed(context, TRENDING).filter((id) => isProminent(context, context.tables.posts.at(id)));

const isProminent = (context: Looking, post: Post): boolean => post.status !== 'downranked' && isVisible(context, post);

/** The newest that have the words. */
export function searchPosts(context: Looking, query: string): number[] {
  const { tables, settings } = context;
  const found: number[] = [];
  const first = Math.max(firstRecent(context), tables.posts.size - SEARCHED_POSTS);
  for (let id = tables.posts.size - 1; id >= first && found.length < settings.size; id--) {
    const post = tables.posts.at(id);
    if (post.type !== 'repost' && has(post.text, query) && isVisible(context, post)) found.push(id);
  }
  return found;
}

export function searchUsers(context: Looking, query: string): User[] {
  const { agents, random, settings, me } = context;
  const found: User[] = [];
  const first = agents.size > SEARCHED_USERS ? random.below(agents.size) : 0;
  for (let at = 0; at < Math.min(agents.size, SEARCHED_USERS) && found.length < settings.size; at++) {
    const user = agents.at((first + at) % agents.size);
    if (!user.is(me) && user.standing !== 'banned' && has(profileOf(context, user), query)) found.push(user);
  }
  return found;
}

/** Up to `most` of the comments under a post, the newest first, each followed by those that answer it. */
export function commentsOn(context: Looking, post: Post, most: number, into: number[]): void {
  const end = into.length + most;
  for (let id = post.last_comment, left = SEARCHED_LINKS; id !== NONE && into.length < end && left > 0; left--) {
    const comment = context.tables.posts.at(id);
    id = comment.earlier;
    if (!isProminent(context, comment)) continue;
    into.push(comment.id);
    commentsOn(context, comment, (end - into.length + 1) >> 1, into);
  }
}

/** Who to follow: one account that the user does not follow yet, if the draw finds one. */
export function suggestion(context: Looking): User | undefined {
  const { me, network, settings } = context;
  const user = settings.suggest === 'none' ? undefined : candidateOf(context, settings.suggest);
  if (user?.standing !== 'good' || user.is(me)) return undefined;
  return network.tied(me, user) || hasMuted(context, me, user) ? undefined : user;
}

function candidateOf(context: Looking, how: Exclude<Settings['suggest'], 'none'>): User | undefined {
  const { me, network, agents, random, tables } = context;
  switch (how) {
    case 'random':
      return agents.pick(random);
    case 'friends': {
      const friend = network.of(me).pick(random);
      return friend && network.of(friend).pick(random);
    }
    case 'popular': {
      const post = random.pick(trending(context));
      return post === undefined ? undefined : tables.posts.at(post).author;
    }
    case 'similar': {
      const nearest = new Best(1);
      for (let left = COMPARED_USERS; left > 0; left--) {
        const at = random.below(agents.size);
        nearest.offer(at, -Math.abs(agents.at(at).stance - me.stance));
      }
      return agents.at(nearest.at(0));
    }
  }
}

/** A user's latest posts and quotes. */
export function latestOf({ tables }: Reader, user: Readonly<User>, most: number): Post[] {
  const found: Post[] = [];
  for (let id = user.last_post, left = SEARCHED_LINKS; id !== NONE && found.length < most && left > 0; left--) {
    const post = tables.posts.at(id);
    if (post.type !== 'repost') found.push(post);
    id = post.earlier;
  }
  return found;
}
