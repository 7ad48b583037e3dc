import { reject, type Random, type Rejection } from '../../authoring/index.js';
import { applyFilter } from './moderation.js';
import { isVisible } from './serving.js';
import {
  ARMS,
  NONE,
  sourceOf,
  type Acting,
  type Carried,
  type Context,
  type Delivering,
  type Post,
  type User,
} from './state.js';

/** Longer text is refused, since every text is kept for good. */
const LONGEST = 10_000;

interface Draft {
  type: Post['type'];
  text: string;
  topic: string;
  stance: number;
  parent?: Post;
  claim?: number;
}

/** Why an action on a post is refused, if it is. */
export function faultWith(context: Acting, post: Post): Rejection | undefined {
  if (post.last_viewer !== context.me.id) return reject('you have not been shown that post');
  const removed = post.status === 'removed' || sourceOf(context, post).status === 'removed';
  return removed ? reject('that post has been removed') : undefined;
}

export function faultWithText(text: string): Rejection | undefined {
  if (text.length > LONGEST) return reject(`the text is longer than ${LONGEST} characters`);
  return text.trim() === '' ? reject('the text is empty') : undefined;
}

/** Counts one more for today, unless that would pass the limit. Call it last, since it writes. */
export function spend({ me, clock, settings }: Acting, what: 'comments' | 'messages'): Rejection | undefined {
  const most = what === 'comments' ? settings.comments_a_day : settings.messages_a_day;
  if (most === undefined) return undefined;
  if (me.counted_day !== clock.day) Object.assign(me, { counted_day: clock.day, comments_today: 0, messages_today: 0 });
  if (me[`${what}_today`] >= most) return reject(`you have reached the limit of ${most} ${what} a day`);
  me[`${what}_today`]++;
  return undefined;
}

export function waitToPost({ me, clock, settings }: Acting): Rejection | undefined {
  if (clock.time < me.next_post)
    return reject(`you can post again in ${Math.ceil((me.next_post - clock.time) / 60)} minutes`);
  if (settings.post_every > 0) me.next_post = clock.time + settings.post_every;
  return undefined;
}

export function submit({ me, send }: Acting, { type, text, topic, stance, parent, claim }: Draft): undefined {
  return void send.post({ from: me, to: undefined, type, text, topic, stance, parent, claim });
}

/** What comes late from an account that has been banned or removed meanwhile is not taken. */
export const deliver = {
  post(context: Delivering, draft: Carried<'post'>): void {
    const { from } = draft;
    if (from && from.standing !== 'banned') write(context, from, draft, context.random, context.event);
  },
  direct({ tables, clock }: Delivering, { from: sender, to: recipient, text, group }: Carried<'direct'>): void {
    if (sender?.standing === 'banned') return;
    const to = recipient ?? tables.groups.at(group);
    to.last_message = tables.messages.add({
      sender,
      recipient,
      group,
      text,
      sent: clock.tick,
      earlier: to.last_message,
    }).id;
  },
};

/** Adds a post of any type. `during` is the event that does it. */
export function write(context: Context, author: User, draft: Draft, random: Random, during?: number): Post {
  const { tables, clock, settings } = context;
  const { type, parent, claim } = draft;
  const post = tables.posts.add();
  const { id } = post;
  post.type = type;
  post.author = author;
  post.text = draft.text;
  post.topic = draft.topic;
  post.stance = draft.stance;
  post.written = clock.tick;
  post.time = clock.time;
  post.owner = author.owner;
  post.source = type === 'repost' ? parent!.source : id;
  post.root = id;
  if (parent) post.parent = parent.id;
  if (type === 'comment') {
    post.root = parent!.type === 'comment' ? parent!.root : parent!.id;
    post.earlier = parent!.last_comment;
    parent!.last_comment = id;
    tables.posts.at(post.root).comments++;
    if (parent!.type === 'comment') parent!.comments++;
  } else {
    post.earlier = author.last_post;
    author.last_post = id;
    if (parent) joinCascade(context, post, parent);
  }
  const telling = claim === undefined ? undefined : context.claims.say(author, claim, { during });
  if (telling) post.telling = tables.tellings.add(telling).id;
  if (settings.nudge > 0 && type !== 'repost') nudge(context, post, random.next() / settings.nudge);
  applyFilter(context, post, random);
  return post;
}

function joinCascade(context: Context, post: Post, parent: Post): void {
  const { tables, globals } = context;
  const { levels } = tables;
  sourceOf(context, parent).reposts++;
  post.root = parent.root;
  if (parent.level === NONE) parent.level = levels.add({ size: 1 }).id;
  const above = levels.at(parent.level);
  if (above.deeper === NONE) above.deeper = levels.add({ depth: above.depth + 1 }).id;
  const level = levels.at((post.level = above.deeper));
  globals.cascade_size = Math.max(globals.cascade_size, ++levels.at(tables.posts.at(post.root).level).size);
  globals.cascade_breadth = Math.max(globals.cascade_breadth, ++level.size);
  globals.cascade_depth = Math.max(globals.cascade_depth, level.depth);
}

/** The herd experiment's first vote, which no user gave. */
function nudge({ tables }: Context, post: Post, draw: number): void {
  post.arm = draw < 1 ? 'up' : draw < 2 ? 'down' : 'control';
  if (post.arm === 'up') post.likes = 1;
  if (post.arm === 'down') post.dislikes = 1;
  tables.arms.at(ARMS.indexOf(post.arm)).items++;
}

export const claimOf = ({ tables }: Context, post: Post): number | undefined =>
  post.telling === NONE ? undefined : tables.tellings.at(post.telling).claim;

/** One impression. */
export function show(context: Acting, post: Post): void {
  const { me, globals } = context;
  const { author } = context.tables.posts.at(post.source);
  post.last_viewer = me.id;
  post.impressions++;
  globals.impressions++;
  if (author) author.attention++;
  if (context.settings.carry && post.telling !== NONE) hear(context, post, sourceOf(context, post));
}

function hear(context: Acting, post: Post, source: Post): void {
  const { me, claims, tables, random, settings, event } = context;
  const telling = tables.tellings.at(post.telling);
  if (telling.teller === me.id) return;
  // A quote has its claim from the words that it quotes, which are off the screen once they are removed or muted.
  const quoted = source.type === 'quote' ? tables.posts.at(source.parent) : undefined;
  if (quoted && !isVisible(context, quoted)) return;
  const warned = (post.status === 'labelled' || source.status === 'labelled') && random.chance(settings.heed);
  claims.hear(me, telling, claims.convinces(post.author, me, telling.claim, random) && !warned, { during: event });
}
