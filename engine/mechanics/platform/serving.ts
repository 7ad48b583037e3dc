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
  return statusOf(context, post) !== 'removed' && !isMuted(context, post);
}

/** A repost fares no better than what it passes on. */
function statusOf({ tables }: Looking, post: Post): Post['status'] {
  const { status } = post;
  if (post.type !== 'repost' || status === 'removed') return status;
  const original = tables.posts.at(post.source).status;
  return original === 'removed' || original === 'downranked' ? original : status;
}

function isMuted(context: Looking, post: Post): boolean {
  const { me } = context;
  return (
    me.last_mute !== NONE &&
    (hasMuted(context, me, post.author) || hasMuted(context, me, sourceOf(context, post).author))
  );
}

/** Gives the function that chooses the ids of a user's feed, in their order on the screen. */
export function server(settings: Settings): (context: Looking) => number[] {
  const { size } = settings;
  const feeds = distinctFeeds(settings);
  const order = turnsOf(settings).map((feed) => feeds.indexOf(feed));
  const gatherers = feeds.map((feed, at) => new Gatherer(feed, at, size));
  if (feeds.length === 1) return (context) => gatherers[0].gather(context);
  return (context) => {
    const { posts } = context.tables;
    const queues = gatherers.map((each) => each.gather(context));
    const taken = queues.map(() => 0);
    const served: number[] = [];
    const sources: number[] = [];
    for (
      let turn = 0, left = queues.reduce((sum, { length }) => sum + length, 0);
      served.length < size && left > 0;
      turn++
    ) {
      const feed = order[turn % order.length];
      while (taken[feed] < queues[feed].length) {
        const id = queues[feed][taken[feed]++];
        const { source } = posts.at(id);
        left--;
        if (sources.includes(source)) continue;
        served.push(id);
        sources.push(source);
        break;
      }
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
        if (!settings.forums || me.subscriptions & bitOf(settings, post.topic)) this.add(id, this.scoreOf(id));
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
      this.add(entry.post, rescores ? this.scoreOf(entry.post) : entry.score);
    }
  }

  private scoreOf(id: number): number | undefined {
    const post = this.context.tables.posts.at(id);
    const { feed } = this;
    return checked(feed.score ? feed.score(post, this, this) : feed.shortlist!(post, this), feed);
  }

  private add(id: number, score: number | undefined): void {
    const { context, feed, best } = this;
    const { posts } = context.tables;
    if (score === undefined || !best.admits(score)) return;
    const status = statusOf(context, posts.at(id));
    if (status === 'removed' || isMuted(context, posts.at(id))) return;
    if (status === 'downranked') {
      if (!this.random.chance(context.settings.moderation.downranked)) return;
      score = DOWNRANKED;
    }
    // The same words are on a screen once, as whichever copy ranks higher.
    for (let at = 0; feed.following && at < best.size; at++) {
      if (posts.at(best.at(at)).source !== posts.at(id).source) continue;
      if (best.yields(at, score)) break;
      return;
    }
    best.offer(id, score);
  }
}
