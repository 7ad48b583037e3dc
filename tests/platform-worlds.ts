import { defineMind } from 'populace';

import { recorded } from './recorded.js';

/**
 * Plays a script on a small platform, where all are there in every tick. `script[tick][agent]` is `[action, given]`, or
 * a list of those. In `given`, `post` is a post's text, `user` an agent's id and `group` a name, all from the screen.
 */
export async function scripted(settings, script, { agents = 4, ticks = script.length + 1, fields, ...sections } = {}) {
  const screens = [];
  const mind = defineMind({
    name: 'script',
    decide({ me, clock, situations }) {
      const { seen, references, act, describe } = situations[0];
      const turns = ((screens[clock.tick] ??= [])[me.id] ??= []);
      turns.push({ ...seen, texts: seen.posts.map(({ text }) => text), words: describe() });
      const lines = turns.length > 1 ? [] : (script[clock.tick]?.[me.id] ?? []);
      for (const [action, given = {}] of typeof lines[0] === 'string' ? [lines] : lines) {
        // A handle that is moved to another row stands for a mind that acts on what it was not shown.
        const forged = (table, row) => references.find((each) => each.table === table).target.$.at(row);
        const { post, user, group } = given;
        act(action, {
          ...{ stance: 0, topic: 'housing', ...given },
          post: typeof post === 'number' ? forged('posts', post) : seen.posts.find(({ text }) => text === post)?.post,
          user: user === undefined ? undefined : me.$.at(user),
          group: seen.groups.find((each) => each.group.name === group)?.group,
        });
      }
    },
  });
  const run = await recorded(
    {
      clock: { step: '1h' },
      population: { count: agents, fields },
      network: { random: { degree: 0 }, directed: true },
      schedule: 'simultaneous',
      minds: [mind],
      ...sections,
      mechanics: { ...sections.mechanics, platform: { feed: 'newest', ...settings } },
    },
    { ticks },
  );
  const rejections = (await run.run.table('events')).flatMap(({ rejected }) => rejected ?? []);
  const posts = await run.run.table('platform.posts', { at: ticks });
  const feed = (tick, agent) => screens[tick][agent][0].texts;
  return { ...run, screens, feed, rejections, posts, metrics: run.result.metrics };
}

export const post = (text, more) => ['post', { text, ...more }];
export const on = (action, post, more) => [action, { post, ...more }];
export const at = (action, user, more) => [action, { user, ...more }];

/** An event by which one agent posts. */
export const published = (tick, agent, text, more) => ({
  at: tick,
  where: `id == ${agent}`,
  publish: { text, ...more },
});
