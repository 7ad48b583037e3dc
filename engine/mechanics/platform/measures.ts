import type { Settings } from './settings.js';
import { ARMS, type Reader, type User } from './state.js';

type Metrics = Record<string, (reader: Reader) => number | undefined>;

const ratio = (part: number, whole: number) => (whole === 0 ? undefined : part / whole);

/** The Gini coefficient of counts. Most are small, so those are tallied, and only the rest are sorted. */
function gini({ agents }: Reader, countOf: (user: User) => number): number | undefined {
  const tally = new Int32Array(1_024);
  const large: number[] = [];
  for (let at = 0; at < agents.size; at++) {
    const count = countOf(agents.at(at));
    if (count < tally.length) tally[count]++;
    else large.push(count);
  }
  let [below, total, ranked] = [0, 0, 0];
  const add = (count: number, holders: number) => {
    ranked += count * holders * (2 * below + holders - agents.size);
    total += count * holders;
    below += holders;
  };
  tally.forEach((holders, count) => add(count, holders));
  Float64Array.from(large)
    .sort()
    .forEach((count) => add(count, 1));
  return ratio(ranked, total * agents.size);
}

/** Follows across the two sides, less those within one, over all. */
function externalInternal({ agents, network }: Reader): number | undefined {
  let across = 0;
  let all = 0;
  for (let at = 0; at < agents.size; at++) {
    const user = agents.at(at);
    const side = user.stance > 0;
    const stances = network.of(user).numbers('stance');
    for (let other = 0; other < stances.size; other++) {
      const stance = stances.at(other);
      if (stance !== stance) continue;
      across += +(stance > 0 !== side);
      all++;
    }
  }
  return ratio(2 * across - all, all);
}

function polarisation({ agents }: Reader): number | undefined {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (let at = 0; at < agents.size; at++) {
    const { bot, stance } = agents.at(at);
    if (bot) continue;
    count++;
    sum += stance;
    squares += stance * stance;
  }
  return count === 0 ? undefined : Math.max(0, squares / count - (sum / count) * (sum / count));
}

/** How much more users' own votes gave to the items of an arm than to those of the control. */
function effectOf({ tables }: Reader, arm: (typeof ARMS)[number]): number | undefined {
  const [control, treated] = [0, ARMS.indexOf(arm)].map((id) =>
    ratio(tables.arms.at(id).score, tables.arms.at(id).items),
  );
  return control === undefined || treated === undefined ? undefined : treated - control;
}

export const metricsOf = ({ nudge, products, principal }: Settings): Metrics => ({
  posts: ({ tables }) => tables.posts.all.countOf('type', 'post'),
  reposts: ({ tables: { posts } }) => posts.all.countOf('type', 'repost') + posts.all.countOf('type', 'quote'),
  comments: ({ tables }) => tables.posts.all.countOf('type', 'comment'),
  likes: ({ globals }) => globals.likes,
  impressions: ({ globals }) => globals.impressions,
  largest_cascade: ({ globals }) => globals.cascade_size,
  deepest_cascade: ({ globals }) => globals.cascade_depth,
  broadest_cascade: ({ globals }) => globals.cascade_breadth,
  polarisation,
  ei_index: externalInternal,
  attention_gini: (reader) => gini(reader, ({ attention }) => attention),
  follower_gini: (reader) => gini(reader, (user) => reader.network.to(user).size),
  violations: ({ globals }) => globals.violations,
  banned: ({ agents }) => agents.size - agents.countOf('standing', 'good'),
  ...(principal && { coordinated_likes: ({ globals }) => ratio(globals.coordinated_likes, globals.likes) }),
  ...(Object.keys(products).length > 0 && { sales: ({ globals }) => globals.sales }),
  ...(nudge > 0 && {
    up_effect: (reader) => effectOf(reader, 'up'),
    down_effect: (reader) => effectOf(reader, 'down'),
  }),
});
