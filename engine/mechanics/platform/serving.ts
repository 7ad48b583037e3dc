import type { Feed, Ranking, Viewer } from '../../authoring/index.js';
import type { Settings } from './settings.js';
import { Best, checked, distinctFeeds, listOf, turnsOf } from './shortlists.js';
import { bitOf, hasMuted, NONE, type Looking, type Post } from './state.js';

/** Of one who follows more, so many are looked at in a turn, from a random one on. */
const MOST_FOLLOWED = 200;
/** Below any score that a feed gives. */
const DOWNRANKED = -Number.MAX_VALUE;

/** Whether a post may reach this user at all: on any page, and in any feed. */
export function isVisible(context: Looking, post: Post): boolean {
  const { me, tables } = context;
  const source = tables.posts.at(post.source);
  if (post.status === 'removed' || source.status === 'removed') return false;
  return me.last_mute === NONE || !(hasMuted(context, me, post.author) || hasMuted(context, me, source.author));
}

/** Gives the function that chooses the ids of a user's feed, in their order on the screen. */
export function server(settings: Settings): (context: Looking) => number[] {
  const { size } = settings;
  const [turns, feeds] = [turnsOf(settings), distinctFeeds(settings)];
  if (feeds.length === 1) return (context) => new Candidates(context, feeds[0]).gather(0);
  return (context) => {
    const { posts } = context.tables;
    const queues = feeds.map((feed, at) => new Candidates(context, feed).gather(at));
    const served: number[] = [];
    for (let turn = 0; served.length < size && queues.some((queue) => queue.length > 0); turn++) {
      const queue = queues[feeds.indexOf(turns[turn % turns.length])];
      const isNew = (id: number) => served.every((other) => posts.at(other).source !== posts.at(id).source);
      while (queue.length > 0 && !isNew(queue[0])) queue.shift();
      if (queue.length > 0) served.push(queue.shift()!);
    }
    return served;
  };
}

/** One feed's candidates for one turn. */
class Candidates implements Ranking, Viewer {
  readonly now: number;
  readonly random: Looking['random'];
  private readonly best: Best;

  constructor(
    private readonly context: Looking,
    private readonly feed: Feed,
  ) {
    this.now = context.clock.time;
    this.random = context.random;
    this.best = new Best(context.settings.size);
  }

  get stance(): number {
    return this.context.me.stance;
  }

  likes(topic: string): boolean {
    return (this.context.me.interests & bitOf(this.context.settings, topic)) !== 0;
  }

  gather(number: number): number[] {
    const { feed, context } = this;
    const { me, settings } = context;
    if (feed.following) this.addFollowed();
    if (!feed.shortlist) return this.best.ids;
    const bits = settings.forums ? me.subscriptions : feed.topical ? me.interests : 1;
    for (let topic = 0; bits >> topic !== 0; topic++)
      if ((bits >> topic) & 1) this.addDrawn(listOf(settings, number, topic));
    return this.best.ids;
  }

  private addFollowed(): void {
    const { me, network, tables, clock, settings, random } = this.context;
    const followed = network.of(me);
    const first = followed.size > MOST_FOLLOWED ? random.below(followed.size) : 0;
    const oldest = clock.tick - settings.window;
    for (let at = 0; at < Math.min(followed.size, MOST_FOLLOWED); at++) {
      // An account of a kind that is not on this platform has no such field.
      let id = followed.at((first + at) % followed.size).last_post ?? NONE;
      for (let left = settings.size; id !== NONE && left > 0; left--) {
        const post = tables.posts.at(id);
        if (post.tick < oldest) break;
        if (!settings.forums || me.subscriptions & bitOf(settings, post.topic)) this.add(post);
        id = post.earlier;
      }
    }
  }

  /** Draws without replacement, by Floyd's method. */
  private addDrawn(list: number): void {
    const { tables, settings, random } = this.context;
    if (list >= tables.lists.size) return;
    const { start, size } = tables.lists.at(list);
    const drawn: number[] = [];
    for (let top = Math.max(0, size - settings.size * (this.feed.draws ?? 1)); top < size; top++) {
      const place = random.below(top + 1);
      drawn.push(drawn.includes(place) ? top : place);
    }
    for (let at = 0; at < drawn.length; at++) this.add(tables.posts.at(tables.listed.at(start + drawn[at]).post));
  }

  private add(post: Post): void {
    const { context, feed, best } = this;
    const { posts } = context.tables;
    let score = checked(feed.score ? feed.score(post, this, this) : feed.shortlist!(post, this), feed);
    if (score === undefined || !best.admits(score) || !isVisible(context, post)) return;
    const source = posts.at(post.source);
    if (post.status === 'downranked' || source.status === 'downranked') {
      if (!this.random.chance(context.settings.moderation.downranked)) return;
      score = DOWNRANKED;
    }
    // The same words are on a screen once, as whichever copy ranks higher.
    const copy = feed.following ? best.ids.findIndex((other) => posts.at(other).source === source.id) : NONE;
    if (copy === NONE || best.yields(copy, score)) best.offer(post.id, score);
  }
}
