import { clipped, quote, type Row } from '../../authoring/index.js';
import type { Item } from './item.js';
import type { Seen } from './screen.js';
import type { Settings } from './settings.js';
import { topicsIn } from './state.js';

const HEADINGS = {
  feed: 'Your feed',
  trend: 'Trending',
  thread: 'The thread',
  posts: 'Posts found',
  users: 'Accounts found',
  group: 'The group',
};
const VERBS = { post: 'by', repost: 'reposted by', quote: 'by', comment: 'comment by' };
/** What is not itself a post on the screen gets this share of `characters`. */
const ASIDE = 1 / 3;

interface Reading {
  me: { subscriptions: number };
  settings: Settings;
  nameOf: (reference: Row) => string;
}

const counted = (count: number, noun: string) => count > 0 && `${count} ${noun}${count === 1 ? '' : 's'}`;

/** An item as a mind is given it: a copy of its fields. */
type Shown = Pick<Item, keyof Item>;

export function describe(
  seen: Omit<Seen, 'posts'> & { posts: readonly Shown[] },
  { me, settings, nameOf }: Reading,
): string {
  const { page, posts } = seen;
  const said = (text: string, share = 1) => quote(clipped(text, Math.ceil(settings.characters * share)));
  const who = (user: Row | undefined) => (user ? nameOf(user) : 'a deleted account');
  const line = (item: Shown): string => {
    const notes = [
      item.answers === undefined ? item.topic : `answers ${nameOf(posts[item.answers - 1].post)}`,
      ...[counted(item.likes, 'like'), counted(item.dislikes, 'dislike')],
      ...[counted(item.comments, 'comment'), counted(item.reposts, 'repost')],
      ...[item.followed && 'followed', item.vote !== 'none' && `you ${item.vote} it`],
      ...[item.reposted && 'you reposted it', item.reported && 'you reported it'],
      ...[item.mine ? 'your own' : item.allied && 'same owner as you', item.labelled && 'FLAGGED by moderators'],
    ];
    const quoted = item.quoted === undefined ? '' : ` quoting ${said(item.quoted, ASIDE)}`;
    return `${nameOf(item.post)}, ${VERBS[item.type]} ${who(item.author)} (${notes.filter(Boolean).join(', ')}): ${said(item.text)}${quoted}`;
  };
  const accounts = seen.accounts.map(({ user, profile }) => `${who(user)}${profile && ` ${said(profile, ASIDE)}`}`);
  const messages = (direct: boolean) =>
    seen.messages.flatMap((each) => (each.direct === direct ? `${who(each.sender)}: ${said(each.text)}` : []));
  const main = page === 'users' ? accounts : page === 'group' ? messages(false) : posts.map(line);
  const aside = (heading: string, parts: readonly string[]) => parts.length > 0 && `${heading}: ${parts.join('; ')}`;
  return [
    `${HEADINGS[page]}:${main.length === 0 ? ' nothing.' : ''}`,
    ...main,
    aside('Private messages', messages(true)),
    aside(
      'Your latest posts',
      seen.own.map(({ text, score }) => `${said(text, ASIDE)} scored ${score}`),
    ),
    page !== 'users' && aside('Who to follow', accounts),
    aside('Muted', seen.muted.map(who)),
    aside(
      'Groups',
      seen.groups.map(
        ({ group, members, joined }) => `${quote(nameOf(group))} (${members} in it${joined ? ', you too' : ''})`,
      ),
    ),
    aside(
      'You believe',
      seen.claims.map(({ claim, text }) => `claim ${claim}, ${said(text)}`),
    ),
    settings.forums && aside('Your sub-forums', topicsIn(settings, me.subscriptions)),
  ]
    .filter(Boolean)
    .join('\n');
}

/** From firmly against to firmly for. */
const VIEWS = [
  ['{issue} would be a disaster for {topic}.', 'Anyone who cares about {topic} must fight {issue}.'],
  ['I doubt that {issue} will help {topic}.', 'On {topic}, {issue} worries me.'],
  ['What would {issue} mean for {topic}?', 'I can see both sides of {issue} when it comes to {topic}.'],
  ['I expect {issue} to help {topic}.', 'On {topic}, {issue} gives me some hope.'],
  ['{issue} is the best thing for {topic} in years.', 'Anyone who cares about {topic} must back {issue}.'],
];
export const INSULT = 'Only an idiot could disagree.';

/** All that users on rules ever write. The texts are few, so the store of texts does not grow with the posts. */
export class Phrases {
  private readonly texts: string[][];

  constructor(private readonly settings: Pick<Settings, 'topics' | 'issue'>) {
    this.texts = settings.topics.map((topic) =>
      VIEWS.flat().flatMap((view) => {
        const filled = view.replace(/\{(\w+)\}/g, (_, slot) => (slot === 'topic' ? topic : settings.issue));
        const text = filled[0].toUpperCase() + filled.slice(1);
        return [text, `${text} ${INSULT}`];
      }),
    );
  }

  /** `variant` is 0 or 1. */
  of(topic: string, stance: number, variant: number, hostile: boolean): string {
    const view = Math.min(VIEWS.length - 1, Math.floor(((stance + 1) / 2) * VIEWS.length));
    return this.texts[this.settings.topics.indexOf(topic)][4 * view + 2 * variant + +hostile];
  }
}
