import { category, defineMechanic, integer, network, number, reference, text, z } from 'populace';

/** Draws in every phase, and heeds nobody. Each turn leaves a note with the time and the position. */
export const walk = defineMechanic({
  name: 'walk',
  settings: z.strictObject({ stride: z.number().default(1) }),
  fields: { position: number(), steps: integer() },
  start({ me, random }) {
    me.position = random.normal();
  },
  sees: { wind: number() },
  observe: ({ random }) => ({ wind: random.next() }),
  actions: {
    step: {
      description: 'Take a step.',
      takes: { length: number() },
      resolve({ me, random, clock, note }, { length }) {
        me.position += length + random.next();
        me.steps++;
        note('turn', { agent: me, detail: { time: clock.time, position: me.position } });
      },
    },
  },
  rule: ({ seen, settings, random, act }) => act.step({ length: settings.stride * random.normal(seen.wind) }),
});

/** Changes every kind of state in mid-run, and reads each back in later turns. */
export const churn = defineMechanic({
  name: 'churn',
  settings: z.strictObject({ fertility: z.number().default(0.2) }),
  uses: { network },
  fields: { motto: text({ initial: 'ö' }), mood: category(['calm', 'cross']), friend: reference() },
  tables: { letters: { author: reference(), words: text() } },
  sees: { stranger: reference(), heard: text() },
  observe({ me, agents, network, tables, random }) {
    const stranger = agents.pick(random);
    const letter = tables.letters.all.pick(random);
    const cross = network.of(me).countOf('mood', 'cross') + agents.countOf('mood', 'cross');
    const heard = `${me.friend?.motto.slice(0, 4)} ${letter?.words.slice(0, 4)} ${letter?.author?.id} ${cross}`;
    return stranger && { stranger, heard };
  },
  actions: {
    write: {
      description: 'Write down what you heard.',
      takes: { words: text() },
      resolve({ me, tables, random }, { words }) {
        me.motto = words;
        me.mood = random.pick(['calm', 'cross'] as const);
        const old = tables.letters.all.pick(random);
        if (old && random.chance(0.3)) tables.letters.remove(old);
        tables.letters.add({ author: me, words });
      },
    },
    meet: {
      description: 'Swap a tie for a new one.',
      takes: { other: reference() },
      resolve({ me, network, random }, { other }) {
        const old = network.of(me).pick(random);
        if (old) network.cut(me, old);
        network.tie(me, other);
        me.friend = other;
      },
    },
    breed: { description: 'Have a child.', resolve: ({ me, spawn, network }) => void network.tie(me, spawn(me)) },
    leave: { description: 'Leave for good.', resolve: ({ me, remove }) => void remove(me) },
  },
  rule({ seen, settings, random, act }) {
    act.write({ words: `${random.below(1_000)} ${seen.heard}` });
    act.meet({ other: seen.stranger });
    if (random.chance(settings.fertility)) act.breed();
    if (random.chance(0.1)) act.leave();
  },
  metrics: { letters: ({ tables }) => tables.letters.size },
});
