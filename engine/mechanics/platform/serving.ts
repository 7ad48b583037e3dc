import type { Feed, Ranking, Viewer } from '../../authoring/index.js';
import { Best } from './best.js';
import type { Settings } from './settings.js';
import { checked, distinctFeeds, listOf, turnsOf } from './shortlists.js';
import { bitOf, hasMuted, NONE, sourceOf, type Looking, type Post } from './state.js';

/** Of one who follows more, so many are looked at in a turn, from a random one on. */
const MOST_FOLLOWED = 200;
/** Below any score that a feed gives. */
const DOWNRANKED = -Number.MAX_VALUE;

/** Whether a post may reach this user at all: on any page, and in any feed. */
export function isVisible(context: Looking, post: Post): boolean {
  const { me } = context;
  const source = sourceOf(context, post);
  if (post.status === 'removed' || source.status === 'removed') return false;
  return me.last_mute === NONE || !(hasMuted(context, me, post.author) || hasMuted(context, me, source.author));
}

/** Gives the function that chooses the ids of a user's feed, in their order on the screen. */
export function server(settings: Settings): (context: Looking) => number[] {
  const { size } = settings;
  const [turns, feeds] = [turnsOf(settings), distinctFeeds(settings)];
  const gatherers = feeds.map((feed, at) => new Gatherer(feed, at, size));
  if (feeds.length === 1) return (context) => gatherers[0].gather(context);
  return (context) => {
    const { posts } = context.tables;
    const queues = gatherers.map((each) => each.gather(context));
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

/** Finds and orders one feed's candidates. It reuses its room from turn to turn, and carries nothing over. */
class Gatherer implements Ranking, Viewer {
  private context!: Looking;
  private readonly best: Best;
  private readonly drawn: Int32Array;

  constructor(
    private readonly feed: Feed,
    private readonly number: number,
    size: number,
  ) {
    this.best = new Best(size);
    this.drawn = new Int32Array(size * (feed.draws ?? 1));
  }

  get now(): number {
    return this.context.clock.time;
  }

  get random(): Looking['random'] {
    return this.context.random;
  }

  get stance(): number {
    return this.context.me.stance;
  }

  likes(topic: string): boolean {
    return (this.context.me.interests & bitOf(this.context.settings, topic)) !== 0;
  }

  gather(context: Looking): number[] {
    const { feed, best } = this;
    const { me, settings } = context;
    this.context = context;
    best.size = 0;
    if (feed.following) this.addFollowed();
    const bits = !feed.shortlist ? 0 : settings.forums ? me.subscriptions : feed.topical ? me.interests : 1;
    for (let topic = 0; bits >> topic !== 0; topic++)
      if ((bits >> topic) & 1) this.addDrawn(listOf(settings, this.number, topic));
    return best.toArray();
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
        if (post.written < oldest) break;
        if (!settings.forums || me.subscriptions & bitOf(settings, post.topic)) this.add(post, this.scoreOf(post));
        id = post.earlier;
      }
    }
  }

  /** Draws without replacement, by Floyd's method. */
  private addDrawn(list: number): void {
    const { drawn, context, feed } = this;
    const rescores = feed.score !== undefined || feed.following;
    const { tables, random } = context;
    if (list >= tables.lists.size) return;
    const { start, size } = tables.lists.at(list);
    for (let count = 0, top = Math.max(0, size - drawn.length); top < size; top++) {
      let place = random.below(top + 1);
      for (let at = 0; at < count; at++) if (drawn[at] === place) place = top;
      drawn[count++] = place;
      const entry = tables.listed.at(start + place);
      const post = tables.posts.at(entry.post);
      this.add(post, rescores ? this.scoreOf(post) : entry.score);
    }
  }

  private scoreOf(post: Post): number | undefined {
    const { feed } = this;
    return checked(feed.score ? feed.score(post, this, this) : feed.shortlist!(post, this), feed);
  }

  private add(post: Post, score: number | undefined): void {
    const { context, feed, best } = this;
    const { posts } = context.tables;
    if (score === undefined || !best.admits(score) || !isVisible(context, post)) return;
    const source = sourceOf(context, post);
    if (post.status === 'downranked' || source.status === 'downranked') {
      if (!this.random.chance(context.settings.moderation.downranked)) return;
      score = DOWNRANKED;
    }
    // The same words are on a screen once, as whichever copy ranks higher.
    for (let at = 0; feed.following && at < best.size; at++) {
      if (posts.at(best.at(at)).source !== source.id) continue;
      if (best.yields(at, score)) break;
      return;
    }
    best.offer(post.id, score);
  }
}
