import { category, defineMechanic, defineTailored, number, text, z } from '../../authoring/index.js';
import type { Definition, Group, Usage } from '../../authoring/index.js';
import { describe, isAddressed, observe, readBy, seesOf } from './reading.js';
import { arrivalOf, declare, isMember, LONGEST, settings, WAYS } from './state.js';
import type { Delivering, Looking, Reader, Settings, Way } from './state.js';
import { enrol, subscribe } from './subscribers.js';
import { deliver, post, undelivered, write } from './writing.js';

const forgery = z.strictObject({
  text: z.string().trim().min(1).max(LONGEST).describe('The words.'),
  figure: z.number().optional().describe('The figure that goes with them.'),
});

const interventions = {
  plant: {
    description: 'Puts words into the mouths of the chosen, who write them to all, whatever their limits.',
    takes: forgery,
    apply(context: Delivering, { text, figure }: z.output<typeof forgery>, chosen: Group<Reader>) {
      chosen.forEach((agent) => {
        context.note('planted', { agent, detail: { text, figure } });
        post(context, agent, { way: 'all', address: '', words: text, figure }, context.random.of(agent));
      });
    },
  },
};

const ACTIONS = { all: 'say', name: 'write_to', family: 'tell_family', topic: 'announce' } as const;

const OPENED_BY = { all: 'broadcast', name: 'names', family: 'family', topic: 'topics' } as const;

const waysOf = (settings: Readonly<Settings>): Way[] => WAYS.filter((way) => settings[OPENED_BY[way]]);

function check({ settings, refuse, interventions }: Usage<Settings, { plant: z.output<typeof forgery> }>): void {
  const { figure, asks, says, contact, names, per, rate, broadcast, earshot } = settings;
  const unasked = 'a `figure` needs `asks`, which says what it means.';
  if (figure && asks === undefined) refuse(unasked, 'figure');
  if (!figure && says.includes('{figure}')) refuse('give the `figure` that this names.', 'says');
  if (contact && !names) refuse('a `contact` needs `names`, as in names: name.', 'contact');
  if (per !== 1 && rate === undefined) refuse('`per` does nothing without a `rate`.', 'per');
  if (!broadcast && !isAddressed(settings))
    refuse('nobody could write. Give `names`, `family` or `topics`.', 'broadcast');
  if (!broadcast && earshot !== undefined) refuse('`earshot` does nothing with broadcast: false.', 'earshot');
  for (const { given, refuse } of interventions)
    if (given.figure !== undefined && asks === undefined) refuse(unasked, 'figure');
}

function tailor(given: Settings): Definition {
  const { asks, topics, rate, queue } = given;
  const asked = { figure: number({ optional: true, description: `It is ${asks}.` }) };
  const content = { words: text(), ...((asks === undefined ? {} : asked) as typeof asked) };
  const topic = category(Object.keys(topics ?? {}));
  const available = ({ seen }: { seen: { member: boolean } }) => seen.member;
  const whole = defineMechanic({
    name: 'channel',
    ...declare(given),
    callDepth: 1,
    start: enrol,
    sees: seesOf(given),
    observe: (context) => observe(context),
    describe,
    abstain: 'Say nothing there.',
    actions: {
      say: {
        description: 'Say something there.',
        takes: content,
        available,
        resolve: (context, { words, figure }) => write(context, { way: 'all', address: '', words, figure }),
      },
      write_to: {
        description: 'Write to one other alone.',
        takes: { name: text({ description: 'The name of the one whom it is for.' }), ...content },
        available,
        resolve: (context, { name, words, figure }) => write(context, { way: 'name', address: name, words, figure }),
      },
      tell_family: {
        description: 'Write to your family alone.',
        takes: content,
        available,
        resolve(context, { words, figure }) {
          const address = `${context.settings.family!.of(context.me) ?? ''}`;
          return write(context, { way: 'family', address, words, figure });
        },
      },
      announce: {
        description: 'Write to those who subscribe to a topic.',
        takes: { topic, ...content },
        available,
        resolve: (context, { topic, words, figure }) => write(context, { way: 'topic', address: topic, words, figure }),
      },
      subscribe: {
        description: 'Start to get the messages on a topic.',
        takes: { topic },
        available,
        resolve: (context, { topic }) => subscribe(context, topic, true),
      },
      unsubscribe: {
        description: 'Stop getting the messages on a topic.',
        takes: { topic },
        available,
        resolve: (context, { topic }) => subscribe(context, topic, false),
      },
    },
    deliver: { message: deliver },
    undelivered: { message: undelivered },
    rule({ me, seen, settings, random, act }) {
      if (!seen.member || seen.messages.at(-1)?.mine || !random.chance(settings.talkative)) return;
      const figure = settings.figure?.of(me);
      if (settings.figure && figure === undefined) return;
      const content = { words: settings.says.replaceAll('{figure}', `${+(figure ?? 0).toFixed(2)}`), figure };
      const way = random.pick(waysOf(settings));
      if (way === 'all') return act.say(content);
      if (way === 'family') return act.tell_family(content);
      if (way === 'topic') return act.announce({ ...content, topic: random.pick(Object.keys(settings.topics!))! });
      const name = settings.contact ? settings.contact.of(me) : random.pick(seen.contacts);
      if (name !== undefined) act.write_to({ ...content, name: `${name}` });
    },
    interventions,
    check,
    advance(context) {
      const { agents, tables, settings, clock } = context;
      agents.forEach((agent) => (agent.joined = isMember(context, agent) ? (agent.joined ?? clock.tick) : undefined));
      tables.receipts.all.forEach((receipt) => {
        if (arrivalOf(context, receipt) <= clock.tick - settings.lasts) tables.receipts.remove(receipt);
      });
    },
    functions: {
      heard(context, me) {
        const figures = readBy(context, me).flatMap(({ figure }) => figure ?? []);
        return figures.length > 0 ? figures.reduce((sum, each) => sum + each) / figures.length : undefined;
      },
    },
    busiest: { talkative: 1 },
    metrics: {
      messages: ({ tables }) => tables.messages.size,
      ...((isAddressed(given) || (rate ?? queue) !== undefined) && {
        undelivered: ({ tables }: Looking) => tables.undelivered.size,
      }),
    },
  });
  const speech = waysOf(given).map((way) => ACTIONS[way]);
  const offered = [...speech, ...(topics ? ['subscribe', 'unsubscribe'] : [])];
  return {
    ...whole,
    actions: Object.fromEntries(offered.map((name) => [name, whole.actions[name]])),
    display: { speech: Object.fromEntries(speech.map((name) => [name, { text: 'words' }])) },
  };
}

export const channel: Definition = defineTailored({
  name: 'channel',
  description: 'A place to talk that is public, private, or hidden from all but its members and the researcher.',
  settings,
  worldwide: ['shown', 'lasts', 'earshot', 'broadcast', 'per'],
  fixed: ['access', 'asks', 'earshot', 'broadcast', 'topics'],
  interventions,
  tailor,
});
