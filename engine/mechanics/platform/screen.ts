import { category, flag, integer, list, reference, text } from '../../authoring/index.js';
import { Item, itemFields } from './item.js';
import { commentsOn, latestOf, profileOf, searchPosts, searchUsers, suggestion, trending } from './pages.js';
import { isVisible, server } from './serving.js';
import { actionsOf, type Settings } from './settings.js';
import { MOST_GROUPS } from './social-actions.js';
import {
  chain,
  hasMuted,
  membershipsOf,
  NONE,
  PAGES,
  stance,
  type ChatGroup,
  type Looking,
  type Message,
  type Post,
  type User,
} from './state.js';

/** These bound the rest of a screen. */
const MOST_MESSAGES = 3;
const MOST_MUTED = 2;
const MOST_CLAIMS = 3;
const OFFERED_GROUPS = 2;
const THREAD_COMMENTS = 8;

const NOTHING: readonly never[] = [];

/**
 * A class, since V8 can take an object literal for long-lived if it collects garbage in the first turns. Every later
 * screen then outlives its turn, which made most runs half as slow again.
 */
export class Seen {
  own: readonly { text: string; topic: string; score: number }[] = NOTHING;
  accounts: readonly { user: User; profile: string; stance: number }[] = NOTHING;
  muted: readonly User[] = NOTHING;
  messages: readonly { sender: User | undefined; text: string; direct: boolean }[] = NOTHING;
  groups: readonly { group: ChatGroup; members: number; joined: boolean }[] = NOTHING;
  claims: readonly { claim: number; text: string }[] = NOTHING;

  constructor(
    readonly page: (typeof PAGES)[number],
    readonly posts: readonly Item[],
    readonly may_post: boolean,
  ) {}
}

export type Observing = Looking & {
  readonly happen: {
    shown(given: { post: Post; position: number }): void;
    opened(given: { page: Seen['page'] }): void;
    read(given: { message: Message }): void;
  };
};

export const seesOf = ({ topics, size, replies, own }: Settings) => ({
  page: category(PAGES),
  posts: list(itemFields(topics), Math.max(size + replies, 1 + THREAD_COMMENTS)),
  own: list({ text: text(), topic: category(topics), score: integer() }, own),
  accounts: list({ user: reference(), profile: text(), stance }, size),
  muted: list(reference(), MOST_MUTED),
  messages: list({ sender: reference('agents', { optional: true }), text: text(), direct: flag() }, 2 * MOST_MESSAGES),
  groups: list({ group: reference('groups'), members: integer(), joined: flag() }, MOST_GROUPS + OFFERED_GROUPS),
  claims: list({ claim: integer(), text: text() }, MOST_CLAIMS),
  may_post: flag(),
});

/** Gives the function that puts a user's screen together, and records an impression of each post on it. */
export function observer(settings: Settings): (context: Observing) => Seen | undefined {
  const { own, carry, replies } = settings;
  const serve = server(settings);
  const actions = actionsOf(settings);
  const [unmutes, joins] = [actions.includes('unmute'), actions.includes('join_group')];

  function postsOn(context: Looking, page: Seen['page'], about: number, query: string): readonly number[] {
    if (page === 'feed') return replies === 0 ? serve(context) : withComments(context, serve(context), replies);
    if (page === 'trend') return trending(context);
    if (page === 'posts') return searchPosts(context, query);
    if (page !== 'thread' || !isVisible(context, context.tables.posts.at(about))) return NOTHING;
    return withComments(context, [about], THREAD_COMMENTS);
  }

  return (context) => {
    const { me, tables, happen, clock } = context;
    if (me.standing === 'banned') return undefined;
    const opened = me.page === NONE ? undefined : tables.pages.at(me.page);
    const page = opened?.type ?? 'feed';
    if (page !== 'feed') happen.opened({ page });
    const ids = postsOn(context, page, opened?.about ?? NONE, opened?.query ?? '');
    const posts = ids.map((id) => new Item(context, tables.posts.at(id), ids));
    for (let at = 0; at < posts.length; at++) happen.shown({ post: posts[at].post, position: at + 1 });
    const seen = new Seen(page, posts, clock.time >= me.next_post);
    if (own > 0) seen.own = latestOf(context, me, own).map(summaryOf);
    seen.accounts = accountsOf(context, page === 'users' ? opened!.query : undefined);
    if (unmutes && me.last_mute !== NONE) seen.muted = mutedBy(context);
    if (page === 'group' || me.last_message !== me.read)
      seen.messages = messagesOf(context, page === 'group' ? opened!.about : NONE);
    if (tables.groups.size > 0) seen.groups = groupsOf(context, joins);
    if (carry) seen.claims = claimsOf(context);
    return seen;
  };
}

/** Each post, followed by its share of the comments that are left. */
function withComments(context: Looking, ids: readonly number[], most: number): number[] {
  const { posts } = context.tables;
  const all: number[] = [];
  for (let at = 0; at < ids.length; at++) {
    const left = most - (all.length - at);
    all.push(ids[at]);
    commentsOn(context, posts.at(posts.at(ids[at]).source), Math.ceil(left / (ids.length - at)), all);
  }
  return all;
}

const summaryOf = ({ text, topic, likes, dislikes }: Post) => ({ text, topic, score: likes - dislikes });

function accountsOf(context: Looking, query: string | undefined): Seen['accounts'] {
  if (query !== undefined) return searchUsers(context, query).map((user) => accountOf(context, user));
  const user = suggestion(context);
  return user ? [accountOf(context, user)] : NOTHING;
}

const accountOf = (context: Looking, user: User) => ({ user, profile: profileOf(context, user), stance: user.stance });

const mutedBy = ({ me, tables }: Looking): User[] =>
  chain(tables.mutes, me.last_mute)
    .flatMap(({ active, muted }) => (active && muted) || [])
    .slice(0, MOST_MUTED);

/** The oldest unread direct messages, so that none is passed over, and the latest of a group that is open. */
function messagesOf(context: Observing, group: number): Seen['messages'] {
  const { me, tables, happen } = context;
  const unread: Message[] = [];
  for (let id = me.last_message; id > me.read; id = tables.messages.at(id).earlier) unread.push(tables.messages.at(id));
  const chat = group === NONE ? [] : chain(tables.messages, tables.groups.at(group).last_message, MOST_MESSAGES);
  return [...unread.slice(-MOST_MESSAGES).reverse(), ...chat.reverse()].flatMap((message) => {
    const { sender, text } = message;
    const direct = message.group === NONE;
    const muted = hasMuted(context, me, sender);
    // A muted sender's direct message is still marked as read, or it would hold up those behind it.
    if (direct || !muted) happen.read({ message });
    return muted ? [] : { sender, text, direct };
  });
}

function groupsOf(context: Looking, offers: boolean): Seen['groups'] {
  const { me, tables, random } = context;
  const joined = membershipsOf(context, me).flatMap(({ active, group }) => (active ? group : []));
  const others = Array.from({ length: offers ? OFFERED_GROUPS : 0 }, () => random.below(tables.groups.size));
  return [...new Set([...joined, ...others])].map((id) => {
    const group = tables.groups.at(id);
    return { group, members: group.members, joined: joined.includes(id) };
  });
}

const claimsOf = ({ claims, me }: Looking): Seen['claims'] =>
  claims
    .believed(me)
    .slice(0, MOST_CLAIMS)
    .map(({ id, text }) => ({ claim: id, text }));
