import { category, defineMechanic, defineMind, flag, integer, text, z } from 'populace';

/** Something for minds to decide. The order of votes is state, so the hash shows the order of resolving. */
export const poll = defineMechanic({
  name: 'poll',
  fields: { vote: category(['yes', 'no'], { optional: true }), place: integer() },
  globals: { cast: integer() },
  sees: { cast: integer() },
  observe: ({ globals }) => ({ cast: globals.cast }),
  describe: ({ cast }) => `${cast} votes have been cast.`,
  actions: {
    vote: {
      description: 'Cast a vote.',
      takes: { inFavour: flag() },
      resolve({ me, globals }, { inFavour }) {
        me.vote = inFavour ? 'yes' : 'no';
        me.place = globals.cast++;
      },
    },
  },
  rule: ({ act }) => act.vote({ inFavour: false }),
});

/** Asks for a thought, remembers it, and then asks what to do about it. */
export const deliberate = defineMind({
  name: 'deliberate',
  fields: { thought: text() },
  actions: {
    remember: {
      description: 'Keep a thought.',
      takes: { thought: text() },
      resolve({ me }, { thought }) {
        me.thought = thought;
      },
    },
  },
  decide({ situations: [situation], random, ask, act }) {
    const thought = z.string().parse(ask({ about: situation.describe(), whim: random.below(1_000) }));
    act.remember({ thought });
    situation.act('vote', { inFavour: ask({ thought }) });
  },
});

/** Each district shares one answer. Districts past the quota follow the rule. */
export const delegate = defineMind({
  name: 'delegate',
  settings: z.strictObject({ quota: z.int() }),
  worldwide: ['quota'],
  persona: { district: integer() },
  decide({ me, situations: [situation], ask }) {
    const inFavour = ask(situation.describe(), { group: `${me.district}` });
    if (inFavour === undefined) situation.followRule();
    else situation.act('vote', { inFavour });
  },
  select: ({ questions, sent, settings, random }) =>
    questions
      .map((question) => ({ question, priority: random.next() }))
      .sort((a, b) => a.priority - b.priority)
      .slice(0, settings.quota - sent)
      .map(({ question }) => question),
});

const reply = z.object({ action: z.string(), given: z.record(z.string(), z.unknown()) });

/** Asks which action to take, as a language model would be asked. References are filled in from what was seen. */
export const oracle = defineMind({
  name: 'oracle',
  decide({ situations, ask }) {
    for (const situation of situations) {
      const { action, given } = reply.parse(ask(situation.describe()));
      situation.act(action, { ...situation.seen, ...given });
    }
  },
});
