import { defineMechanic, integer, list, reference } from 'populace';

const LENGTH = 2;

/** Each agent is shown the most liked posts of others, likes one, and may post. */
export const feed = defineMechanic({
  name: 'feed',
  tables: { posts: { author: reference(), likes: integer(), views: integer() } },
  index: ({ tables: { posts } }) => posts.all.top(posts.size, ({ likes }) => likes),
  happenings: {
    shown: {
      description: 'Be shown a post.',
      takes: { post: reference('posts') },
      resolve(_, { post }) {
        post.views++;
      },
    },
  },
  sees: { posts: list(reference('posts'), LENGTH) },
  observe({ me, index, happen }) {
    const posts = [...index()].filter(({ author }) => !me.is(author)).slice(0, LENGTH);
    for (const post of posts) happen.shown({ post });
    return { posts };
  },
  actions: {
    post: { description: 'Post.', resolve: ({ me, tables }) => void tables.posts.add({ author: me }) },
    like: {
      description: 'Like a post.',
      takes: { post: reference('posts') },
      resolve(_, { post }) {
        post.likes++;
      },
    },
  },
  rule({ seen, random, act }) {
    const post = random.pick(seen.posts);
    if (post) act.like({ post });
    if (random.chance(0.4)) act.post();
  },
  metrics: { views: ({ tables }) => tables.posts.all.sum(({ views }) => views) },
});
