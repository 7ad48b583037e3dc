import type { Random } from '../../authoring/index.js';
import type { Item } from './item.js';
import { mentions } from './moderation.js';
import type { Seen } from './screen.js';
import { actionsOf, type ActionName, type Settings } from './settings.js';
import { bitOf, topicsIn, type User } from './state.js';
import { INSULT, Phrases } from './wording.js';

export interface Turn {
  readonly me: Readonly<User>;
  readonly seen: Seen;
  readonly settings: Settings;
  readonly random: Random;
  /** Only the actions that the platform offers are there. */
  readonly act: Partial<Record<ActionName, (given?: object) => void>>;
}

/** The share of posts that are on one's focus, of passings-on that are quotes, and of writings that repeat a claim. */
const ON_FOCUS = 0.7;
const QUOTING = 0.2;
const CLAIMING = 0.5;
/** The weight of a post on a topic of interest, and of one by the same principal, where any other has 1. */
const INTERESTING = 3;
const ALLIED = 100;

/**
 * A user on rules writes, comments or votes, by one draw, and then does the rarer things, each by its own. Which post
 * it attends to depends on interests alone, and whether it approves on agreement and on the score.
 */
export function ruleOf(given: Settings): (turn: Turn) => void {
  const phrases = new Phrases(given);
  const products = Object.keys(given.products);
  const offered = actionsOf(given);
  const offers = (...names: ActionName[]) => names.some((name) => offered.includes(name));
  const [passes, ties] = [offers('repost', 'quote'), offers('follow', 'unfollow', 'mute')];
  const [reports, chats] = [offers('report'), offers('message', 'create_group')];
  const browses = offers('trend', 'open_thread', 'subscribe');

  function words({ me, settings, random }: Turn, topic: string): string {
    return phrases.of(topic, me.stance, random.below(2), random.chance(settings.hostility * Math.abs(me.stance)));
  }

  function post(turn: Turn): void {
    const { me, seen, settings, random, act } = turn;
    const learns = seen.own.length > 0 && random.chance(settings.learning);
    const best = learns ? seen.own.reduce((best, each) => (each.score > best.score ? each : best)) : undefined;
    const topic = best?.topic ?? topicOf(turn);
    if (topic === undefined || !seen.may_post) return;
    const claim = seen.claims.length > 0 && random.chance(CLAIMING) ? random.pick(seen.claims) : undefined;
    act.post?.({
      text: claim?.text ?? best?.text ?? words(turn, topic),
      topic,
      stance: me.stance,
      claim: claim?.claim,
    });
  }

  function passOn(turn: Turn, item: Item): void {
    const { me, seen, random, act } = turn;
    if (item.type === 'comment' || item.reposted || !approves(turn, item)) return;
    if (act.quote && seen.may_post && (!act.repost || random.chance(QUOTING)))
      act.quote({ post: item.post, text: words(turn, item.topic), stance: me.stance });
    else act.repost?.({ post: item.post });
  }

  function chat(turn: Turn, item: Item | undefined): void {
    const { me, seen, random, act } = turn;
    const user = seen.messages.find(({ direct }) => direct)?.sender ?? (item?.followed ? item.author : undefined);
    const found = random.pick(seen.groups);
    if (user && act.message) act.message({ user, text: words(turn, me.focus) });
    else if (!found) act.create_group?.({ text: me.focus });
    else if (!found.joined) act.join_group?.({ group: found.group });
    else if (random.chance(0.5)) act.write_to_group?.({ group: found.group, text: words(turn, me.focus) });
    else act.read_group?.({ group: found.group });
  }

  return (turn) => {
    const { me, seen, settings, random, act } = turn;
    const item = attendTo(turn);
    let imitated: Item | undefined;
    let draw = random.next();
    if ((draw -= settings.posting) < 0) post(turn);
    else if (item && (draw -= settings.commenting) < 0) {
      act.comment?.({ post: item.post, text: words(turn, item.topic), stance: me.stance });
      if (act.comment && random.chance(settings.imitation)) imitated = item;
    } else if (item && draw < settings.voting) vote(turn, item);

    if (item && passes && random.chance(settings.reposting)) passOn(turn, item);
    if (ties && random.chance(settings.following)) changeTies(turn, item);
    if (reports && random.chance(settings.reporting)) report(turn);
    if (chats && random.chance(settings.messaging)) chat(turn, item);
    if (products.length > 0 && random.chance(settings.buying)) {
      const product = products.find((name) => seen.posts.some(({ text }) => mentions(text, name)));
      if (product !== undefined) act.purchase?.({ product, quantity: 1 });
    }
    if (browses && random.chance(settings.browsing)) browse(turn, item);
    const stance = imitated?.stance ?? swayed(turn);
    const focus = imitated?.topic ?? me.focus;
    if ((stance !== me.stance || focus !== me.focus) && !me.bot) act.reconsider?.({ stance, topic: focus });
  };
}

/** One of the others' posts on the screen, drawn by weight in a single pass. */
function attendTo({ me, seen: { posts }, settings, random }: Turn): Item | undefined {
  let chosen: Item | undefined;
  for (let at = 0, total = 0; at < posts.length; at++) {
    const item = posts[at];
    if (item.mine || (item.labelled && random.chance(settings.heed))) continue;
    const weight = item.allied ? ALLIED : me.interests & bitOf(settings, item.topic) ? INTERESTING : 1;
    total += weight;
    if (random.next() * total < weight) chosen = item;
  }
  return chosen;
}

/** Without homophily, three in four whatever the stance. With all of it, from sure to never as the gap grows to 1. */
const sympathy = ({ me, settings: { homophily } }: Turn, stance: number): number =>
  (1 - homophily) * 0.75 + homophily * Math.max(0, 1 - Math.abs(stance - me.stance));

function approves(turn: Turn, { allied, stance, likes, dislikes }: Item): boolean {
  const pull = likes === dislikes ? 0 : turn.settings.herding;
  return allied || turn.random.chance((1 - pull) * sympathy(turn, stance) + (likes > dislikes ? pull : 0));
}

/** Where there are no dislikes, a user who disapproves likes nothing, unless nothing sways it. */
function vote(turn: Turn, item: Item): void {
  const { act, settings } = turn;
  if (item.vote !== 'none') return;
  const indifferent = !act.dislike && settings.homophily === 0 && settings.herding === 0;
  if (indifferent || approves(turn, item)) act.like?.({ post: item.post });
  else act.dislike?.({ post: item.post });
}

function topicOf({ me, settings, random }: Turn): string | undefined {
  const open = settings.forums ? me.subscriptions : -1;
  if (random.chance(ON_FOCUS) && open & bitOf(settings, me.focus)) return me.focus;
  return random.pick(topicsIn(settings, me.interests & open || (settings.forums ? open : 0)));
}

function changeTies(turn: Turn, item: Item | undefined): void {
  const { me, seen, random, act } = turn;
  const account = seen.accounts.length > 0 && (!item || random.chance(0.5)) ? seen.accounts[0] : undefined;
  const [user, stance] = account ? [account.user, account.stance] : [item?.author, item?.stance];
  if (!user || user.is(me)) return;
  const followed = !account && item!.followed;
  if (random.chance(sympathy(turn, stance!))) return followed ? undefined : act.follow?.({ user });
  if (followed) act.unfollow?.({ user });
  else if (!account && offends(turn, item!)) act.mute?.({ user });
}

const offends = ({ me }: Turn, { stance, text }: Item): boolean => stance * me.stance < 0 && text.endsWith(INSULT);

function report(turn: Turn): void {
  const item = turn.seen.posts.find((each) => !each.reported && offends(turn, each));
  if (item) turn.act.report!({ post: item.post });
}

function browse({ me, seen, settings, act }: Turn, item: Item | undefined): void {
  if (item && act.subscribe && !(me.subscriptions & bitOf(settings, item.topic))) act.subscribe({ topic: item.topic });
  else if (seen.page !== 'feed') return;
  else if (item && item.comments > 0 && act.open_thread) act.open_thread({ post: item.post });
  else act.trend?.();
}

/** Bounded confidence: toward the mean of the others' posts that are near enough. */
function swayed({ me: { stance }, seen: { posts }, settings: { influence, tolerance } }: Turn): number {
  let gaps = 0;
  let count = 0;
  for (let at = 0; influence > 0 && at < posts.length; at++) {
    const gap = posts[at].stance - stance;
    if (posts[at].mine || Math.abs(gap) > tolerance) continue;
    gaps += gap;
    count++;
  }
  return count === 0 ? stance : Math.min(1, Math.max(-1, stance + (influence * gaps) / count));
}
