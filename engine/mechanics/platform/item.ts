import { category, flag, integer, reference, text } from '../../authoring/index.js';
import { isVisible } from './serving.js';
import {
  NONE,
  reactionOf,
  sourceOf,
  stance,
  TYPES,
  type Looking,
  type Post,
  type Reaction,
  type User,
} from './state.js';

export const itemFields = (topics: readonly string[]) => ({
  ...{ post: reference('posts'), author: reference('agents', { optional: true }), type: category(TYPES) },
  ...{ text: text(), quoted: text({ optional: true }), topic: category(topics), stance },
  ...{ likes: integer(), dislikes: integer(), comments: integer(), reposts: integer(), labelled: flag() },
  ...{ answers: integer({ optional: true }), vote: category(['none', 'like', 'dislike']) },
  ...{ reposted: flag(), reported: flag(), mine: flag(), allied: flag(), followed: flag() },
});

/**
 * A post on one user's screen, which holds for that turn. Each field is read when it is asked for, since a rule looks
 * closely at only one post: filling them all in took half of a turn's time.
 */
export class Item {
  /** Whose words it shows. All but `post`, `author` and `type` are of this. */
  private readonly source: Post;

  constructor(
    private readonly context: Looking,
    readonly post: Post,
    private readonly screen: readonly number[],
  ) {
    this.source = sourceOf(context, post);
  }

  get author(): User | undefined {
    return this.post.author;
  }

  get type(): Post['type'] {
    return this.post.type;
  }

  get text(): string {
    return this.source.text;
  }

  /** The words that a quote passes on. */
  get quoted(): string | undefined {
    const parent = this.source.type === 'quote' ? this.context.tables.posts.at(this.source.parent) : undefined;
    return parent && isVisible(this.context, parent) ? parent.text : undefined;
  }

  get topic(): string {
    return this.source.topic;
  }

  get stance(): number {
    return this.source.stance;
  }

  get likes(): number {
    return this.source.likes;
  }

  get dislikes(): number {
    return this.source.dislikes;
  }

  get comments(): number {
    return this.source.comments;
  }

  get reposts(): number {
    return this.source.reposts;
  }

  get labelled(): boolean {
    return this.source.status === 'labelled' || this.post.status === 'labelled';
  }

  /** For a comment, the position of what it answers, if that is on the screen. */
  get answers(): number | undefined {
    const { post, screen, context } = this;
    if (post.type !== 'comment') return undefined;
    return screen.findIndex((id) => context.tables.posts.at(id).source === post.parent) + 1 || undefined;
  }

  get vote(): Reaction['vote'] {
    return this.reaction?.vote ?? 'none';
  }

  get reposted(): boolean {
    return this.reaction?.reposted ?? false;
  }

  get reported(): boolean {
    return this.reaction?.reported ?? false;
  }

  get mine(): boolean {
    return this.context.me.is(this.source.author);
  }

  /** Whether the same principal controls its author. */
  get allied(): boolean {
    const { owner } = this.context.me;
    return owner !== NONE && owner === this.source.owner;
  }

  get followed(): boolean {
    const { author } = this.post;
    return author !== undefined && this.context.network.tied(this.context.me, author);
  }

  private get reaction(): Reaction | undefined {
    return reactionOf(this.context, this.context.me, this.source.id);
  }
}
