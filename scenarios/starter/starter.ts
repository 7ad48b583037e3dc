import { defineMechanic, integer, neighbours, number, reference, reject, z } from 'populace';

export default defineMechanic({
  name: 'starter',
  // A scenario can give each of these as a number, or as an expression over each agent's fields.
  settings: z.strictObject({ generosity: z.number().min(0).max(1).default(0.3) }),
  uses: { neighbours },
  // All state goes here, and none in variables: turns run on several threads.
  fields: { wealth: integer({ min: 0, initial: 10 }) },

  // What an agent is exposed to. Returning undefined skips its decision.
  sees: { other: reference(), gap: number() },
  observe({ me, neighbours, random }) {
    const other = neighbours.of(me).pick(random);
    return other && { other, gap: me.wealth - other.wealth };
  },
  // What a language model reads, under --mind llm.
  describe: ({ gap }) =>
    `You meet someone who has ${gap === 0 ? 'as much as' : `${Math.abs(gap)} ${gap > 0 ? 'less' : 'more'} than`} you.`,

  // Only `resolve` changes the world.
  actions: {
    give: {
      description: 'Give them one coin.',
      takes: { to: reference() },
      resolve({ me }, { to }) {
        if (me.wealth === 0) return reject('you have nothing to give');
        me.wealth -= 1;
        to.wealth += 1;
        return undefined;
      },
    },
  },
  rule({ seen, settings, random, act }) {
    if (seen.gap > 1 && random.chance(settings.generosity)) act.give({ to: seen.other });
  },

  metrics: { penniless: ({ agents }) => agents.share(({ wealth }) => wealth === 0) },
});
