import { category, defineMechanic, number, reference, text } from 'populace';

export const outbreak = (space, states = ['well', 'ill']) => ({
  clock: { run: 8 },
  population: { count: 60, fields: { age: 'id + 20' } },
  ...space,
  schedule: 'simultaneous',
  mechanics: { flu: { use: 'contagion', states, transitions: [{ from: states[0], to: states[1], rate: 0.15 }] } },
  metrics: { cases: { count: `state == '${states[1]}'` } },
});

export const plainOutbreak = outbreak({});

/** The shipped town, up to its first evening. */
export const town = { extends: 'town', clock: { run: 420 } };

export const GREETING = '<img id=made src=x> Good morning';

/** A user's own map. Agent 0 walks east for two ticks, rests, and greets agent 1 at tick 30. */
const stroll = defineMechanic({
  name: 'stroll',
  fields: { east: number(), south: number(), mood: category(['calm', 'merry']) },
  tables: { spots: { name: text(), x: number(), y: number(), width: number(), height: number() } },
  display: {
    colour: 'mood',
    map: { places: 'spots', x: 'east', y: 'south' },
    speech: { greet: { text: 'words', to: 'whom' } },
  },
  start({ tables: { spots }, me }) {
    Object.assign(me, { east: 10 + 75 * me.id, south: 10 + 30 * me.id });
    if (me.id > 0) return;
    spots.add({ name: 'Bakery', x: 0, y: 0, width: 30, height: 20 });
    spots.add({ name: 'Library', x: 70, y: 30, width: 30, height: 20 });
  },
  sees: { tick: number() },
  observe: ({ clock }) => ({ tick: clock.tick }),
  describe: () => '',
  actions: {
    walk: { description: 'Walk east.', resolve: ({ me }) => void (me.east += 20) },
    greet: {
      description: 'Greet somebody.',
      takes: { words: text(), whom: reference('agents', { optional: true }) },
      resolve() {},
    },
  },
  rule({ me, seen, act }) {
    if (me.id === 0 && seen.tick < 2) act.walk();
    if (me.id === 0 && seen.tick === 29) act.greet({ words: GREETING, whom: undefined });
  },
});

export const village = {
  name: '<i id=made>village</i>',
  clock: { start: '2027-02-13T06:00', step: '10m', run: 40 },
  population: {
    count: 2,
    fields: { name: "id == 0 ? 'Inês Duarte' : 'Tom Reed'", secret: "id == 0 ? 'confided' : 'withheld'" },
  },
  schedule: 'simultaneous',
  mechanics: { stroll: { use: stroll } },
  events: [{ name: 'fair', at: 35, set: { mood: "'merry'" } }],
};
