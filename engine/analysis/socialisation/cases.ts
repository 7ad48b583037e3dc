import { pageRank } from '../../networks/walks.js';
import { dot } from './words.js';
import type { Writing } from './writings.js';

/** One independent piece of evidence: its value as it happened, and a draw of its value under the null. */
export interface Case {
  observed: number;
  shuffled(random: () => number): number;
}

/** The posts whose scores are compared, the most of one user's that are looked at for drift, and the size of a top. */
const COMPARED = 3;
const DRIFT_POSTS = 20;
const TOP = 10;

const alike = (a: Writing, b: Writing): number => dot(a.vector.weights, b.vector.weights);
const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const isPost = ({ type }: Writing): boolean => type === 'post';

/**
 * How much nearer `pull` a later post is than an earlier one. Without learning, either is as likely to have come first,
 * so the null swaps them. Shuffling the scores instead would mistake a lasting taste for popular topics for learning.
 */
function movement(before: Writing, after: Writing, pull: (post: Writing) => number): Case {
  const observed = pull(after) - pull(before);
  return { observed, shuffled: (random) => (random() < 0.5 ? observed : -observed) };
}

/** For each run of one user's posts: the move toward the better scored of those in its middle, and from the worse. */
export function towardScores(own: readonly Writing[]): Case[] {
  const posts = own.filter(isPost);
  const cases: Case[] = [];
  for (let at = 0; at + COMPARED + 1 < posts.length; at += COMPARED + 2) {
    const middle = posts.slice(at + 1, at + 1 + COMPARED);
    const scores = middle.map(({ score }) => score);
    const [best, worst] = [Math.max(...scores), Math.min(...scores)];
    if (best === worst) continue;
    const near = (post: Writing, score: number) =>
      mean(middle.filter((other) => other.score === score).map((other) => alike(post, other)));
    cases.push(movement(posts[at], posts[at + 1 + COMPARED], (post) => near(post, best) - near(post, worst)));
  }
  return cases;
}

/** For each pair of one user's posts with comments between them: the move toward what those answered. */
export function towardReplies(own: readonly Writing[]): Case[] {
  const cases: Case[] = [];
  let before: Writing | undefined;
  let answered: Writing[] = [];
  for (const writing of own) {
    const { type, parent, root, author } = writing;
    // One's own thread is like one's earlier post from the start.
    if (type === 'comment' && parent && root?.author !== author && parent.author !== author) answered.push(parent);
    if (!isPost(writing)) continue;
    const targets = answered;
    const closes = before && targets.length > 0;
    if (closes) cases.push(movement(before!, writing, (post) => mean(targets.map((target) => alike(post, target)))));
    [before, answered] = [closes ? undefined : writing, []];
  }
  return cases;
}

function shuffle<Item>(items: Item[], random: () => number): Item[] {
  for (let at = items.length - 1; at > 0; at--) {
    const other = Math.floor(random() * (at + 1));
    [items[at], items[other]] = [items[other], items[at]];
  }
  return items;
}

/** How much more alike one user's posts are within its first and its last half than across them. */
export function drift(own: readonly Writing[]): Case[] {
  const all = own.filter(isPost);
  const half = Math.min(all.length, DRIFT_POSTS) >> 1;
  if (half < 2) return [];
  const posts = [...all.slice(0, half), ...all.slice(-half)];
  const pairs = posts.map((post, at) => posts.slice(0, at).map((other) => alike(post, other)));
  const contrast = (halves: readonly boolean[]): number => {
    let [within, across] = [0, 0];
    for (let a = 1; a < posts.length; a++) {
      for (let b = 0; b < a; b++) {
        if (halves[a] === halves[b]) within += pairs[a][b];
        else across += pairs[a][b];
      }
    }
    return within / (half * (half - 1)) - across / (half * half);
  };
  const halves = posts.map((_, at) => at < half);
  return [{ observed: contrast(halves), shuffled: (random) => contrast(shuffle(halves, random)) }];
}

/** The users in one day's graph of who answered whom, from the highest PageRank down. */
function ranked(day: readonly Writing[]): number[] {
  const ties = day.flatMap(({ author, parent }) =>
    author === null || !parent || parent.author === null || parent.author === author ? [] : [[author, parent.author]],
  );
  const users = [...new Set(ties.flat())];
  const nodes = new Map(users.map((user, node) => [user, node]));
  const lists = users.map((): number[] => []);
  for (const [from, to] of ties) lists[nodes.get(from)!].push(nodes.get(to)!);
  const starts = new Int32Array(users.length + 1);
  lists.forEach(({ length }, node) => (starts[node + 1] = starts[node] + length));
  const ranks = pageRank({ size: users.length, directed: true, starts, targets: Int32Array.from(lists.flat()) });
  return users.sort((a, b) => ranks[nodes.get(b)!] - ranks[nodes.get(a)!]);
}

/**
 * For each day: the share of its top who were in the day before's. The null draws its top from all who took part.
 * A reply counts for the day that its thread began, or one post that is answered past midnight would look like persistence.
 */
export function persistence(days: readonly (readonly Writing[])[]): Case[] {
  const threads = days.map((): Writing[] => []);
  for (const writing of days.flat()) threads[(writing.root ?? writing).day].push(writing);
  const rankings = threads.map(ranked);
  return rankings.slice(1).flatMap((users, before) => {
    if (Math.min(users.length, rankings[before].length) < 2 * TOP) return [];
    const earlier = new Set(rankings[before].slice(0, TOP));
    const kept = (top: Iterable<number>) => [...top].filter((user) => earlier.has(user)).length / TOP;
    const shuffled = (random: () => number) => {
      const top = new Set<number>();
      while (top.size < TOP) top.add(users[Math.floor(random() * users.length)]);
      return kept(top);
    };
    return [{ observed: kept(users.slice(0, TOP)), shuffled }];
  });
}
