import { category, defineMechanic, integer, list, reference, reject, text } from 'populace';

/** People only attempt things. A narrator is called on, sees all the attempts, and says what comes of one. */
export const narration = defineMechanic({
  name: 'narration',
  kinds: ['person', 'narrator'],
  callDepth: 1,
  fields: { gold: integer() },
  tables: { attempts: { actor: reference(), deed: text() } },
  sees: { attempts: list({ actor: integer(), deed: text() }, 20) },
  observe({ me, tables, batch }) {
    if (me.kind !== 'narrator') return { attempts: [] };
    if (!batch.called) return undefined;
    return { attempts: tables.attempts.all.map(({ actor, deed }) => ({ actor: actor?.id ?? -1, deed })) };
  },
  describe: ({ attempts }) => attempts.map(({ actor, deed }) => `${actor} tries to ${deed}`).join('\n'),
  actions: {
    attempt: {
      description: 'Try something.',
      takes: { deed: text() },
      available: ({ me }) => me.kind === 'person',
      resolve({ me, agents, tables, call }, { deed }) {
        tables.attempts.add({ actor: me, deed });
        agents.filter(({ kind }) => kind === 'narrator').forEach(call);
      },
    },
    narrate: {
      description: 'Say what comes of an attempt.',
      takes: { actor: integer(), outcome: category(['success', 'failure']), gold: integer({ min: 0, max: 10 }) },
      available: ({ me }) => me.kind === 'narrator',
      resolve({ tables }, { actor, outcome, gold }) {
        const hero = tables.attempts.all.find((attempt) => attempt.actor?.id === actor)?.actor;
        if (!hero) return reject('they attempted nothing');
        if (outcome === 'success') hero.gold += gold;
      },
    },
  },
  rule({ me, random, act }) {
    if (me.kind === 'person') act.attempt({ deed: random.pick(['dig', 'sing']) });
  },
  advance: ({ tables: { attempts } }) => attempts.all.forEach((attempt) => attempts.remove(attempt)),
});
