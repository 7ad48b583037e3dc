import {
  clipped,
  defineMechanic,
  defineTailored,
  flag,
  formula,
  integer,
  list,
  neighbours,
  number,
  reference,
  reject,
  text,
  z,
  type ContextOf,
} from '../authoring/index.js';

const MOST_SHOWN = 20;
const LONGEST = 400;

const settings = z.strictObject({
  access: z
    .enum(['public', 'private', 'hidden'])
    .default('public')
    .describe('Others read a `public` channel, see who writes in a `private` one, and know nothing of a `hidden` one.'),
  members: formula().prefault(true).describe('The condition on which an agent can write, and read what is not public.'),
  title: z.string().min(1).default('the discussion').describe('What minds are told that it is called.'),
  asks: z.string().min(1).optional().describe('What the figure that can go with a message means, as in "a price".'),
  shown: z.int().min(1).max(MOST_SHOWN).default(8).describe('How many of the latest messages an agent is shown.'),
  lasts: z.int().min(0).default(1).describe('For how many ticks after its own a message is shown.'),
  earshot: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("If given, a message reaches only this many of the writer's neighbours."),
  reactions: z.int().min(0).max(100).default(0).describe('How many members whom it reaches may answer at once.'),
  talkative: z
    .number()
    .min(0)
    .max(1)
    .default(0.5)
    .describe('On rules: the chance that it writes, unless it wrote last.'),
  says: z.string().min(1).max(LONGEST).default('I am here.').describe('On rules: its words. {figure} is filled in.'),
  figure: formula().optional().describe('On rules: the figure that it names.'),
});

const figure = number({ optional: true });

const state = {
  settings,
  fields: {
    stated: number({ optional: true, description: 'The last figure that it named.' }),
    joined: integer({ optional: true, description: 'The tick since which it has been a member.' }),
    inbox: reference('receipts', { description: 'Its latest receipt.' }),
  },
  tables: {
    /** All that was ever written. */
    messages: { tick: integer(), from: reference(), words: text(), figure },
    /** A message that went to some and not to all, once for each of them, for as long as it is shown. */
    receipts: { message: reference('messages'), reader: reference(), previous: reference('receipts') },
  },
};

type Context = Pick<ContextOf<typeof state>, 'tables' | 'settings' | 'clock'>;
type Reader = ReturnType<ContextOf<typeof state>['own']>;
type Message = ReturnType<Context['tables']['messages']['at']>;

const isMember = ({ settings }: Context, agent: Readonly<Reader>): boolean => !!settings.members.of(agent);
const canRead = (context: Context, agent: Readonly<Reader>): boolean =>
  context.settings.access === 'public' || isMember(context, agent);

/** The latest messages that were sent this agent's way, the oldest first. */
function latest({ tables: { messages }, settings, clock }: Context, me: Readonly<Reader>, since = 0): Message[] {
  const found: Message[] = [];
  const oldest = Math.max(since, clock.tick - settings.lasts);
  const keep = (message: Message) => message.tick >= oldest && found.push(message) < settings.shown;
  if (settings.earshot === undefined) for (let id = messages.size - 1; id >= 0 && keep(messages.at(id));) id--;
  else for (let receipt = me.inbox; receipt && keep(receipt.message!);) receipt = receipt.previous;
  return found.reverse();
}

/** The only way by which words reach an agent. Where they are not public, it reads none from before it joined. */
function readBy(context: Context, me: Readonly<Reader>): Message[] {
  if (!canRead(context, me)) return [];
  return latest(context, me, context.settings.access === 'public' ? 0 : (me.joined ?? context.clock.tick));
}

const PRIVACY = {
  public: '',
  private: ' Only its members can read it. Others can see who writes there.',
  hidden: ' Only its members can read it. Nobody else knows that it exists.',
};

function tailor({ asks, earshot }: z.output<typeof settings>) {
  const asked = { figure: number({ optional: true, description: `It is ${asks}.` }) };
  return defineMechanic({
    name: 'channel',
    ...state,
    // Without earshot it must not ask a scenario with several exposures to choose one.
    uses: (earshot === undefined ? {} : { neighbours }) as { neighbours: typeof neighbours },
    callDepth: 1,
    sees: {
      member: flag(),
      reacting: flag(),
      messages: list(
        { from: reference('agents', { optional: true }), mine: flag(), words: text(), figure },
        MOST_SHOWN,
      ),
      writers: list(reference(), MOST_SHOWN),
    },
    observe(context) {
      const { me, settings, batch } = context;
      const member = isMember(context, me);
      const messages = readBy(context, me).map(({ from, words, figure }) => ({
        from,
        mine: me.is(from),
        words,
        figure,
      }));
      const noticed = !member && settings.access === 'private' ? latest(context, me) : [];
      const writers = [...new Map(noticed.flatMap(({ from }) => (from ? [[from.id, from] as const] : []))).values()];
      if (!member && messages.length + writers.length === 0) return undefined;
      return { member, reacting: batch.called, messages, writers };
    },
    describe({ reacting, messages, writers }, { settings: { title, access }, nameOf }) {
      if (writers.length > 0)
        return `You cannot read ${title}, but saw who wrote there: ${writers.map(nameOf).join(', ')}.`;
      const lines = messages.map(({ from, mine, words, figure }) => {
        const writer = mine ? 'You' : from ? nameOf(from) : 'Someone who is gone';
        return `- ${writer}: ${words}${figure === undefined ? '' : ` (figure: ${figure})`}`;
      });
      const heading = `${lines.length > 0 ? 'This was' : 'Nothing was'} said lately in ${title}.${PRIVACY[access]}`;
      return [heading, ...lines, ...(reacting ? ['You can answer briefly now.'] : [])].join('\n');
    },
    abstain: 'Say nothing there.',
    actions: {
      say: {
        description: 'Say something there.',
        takes: { words: text(), ...((asks === undefined ? {} : asked) as typeof asked) },
        available: ({ seen }) => seen.member,
        resolve(context, { words, figure }) {
          const { me, agents, tables, settings, clock, random, call } = context;
          if (!isMember(context, me)) return reject('you are not a member');
          if (words.trim() === '') return reject('a message needs words');
          const message = tables.messages.add({ tick: clock.tick, from: me, words: clipped(words, LONGEST), figure });
          me.stated = figure ?? me.stated;
          let reached = agents;
          if (earshot !== undefined) {
            const around = context.neighbours.of(me);
            const able = settings.access === 'public' ? around : around.filter((other) => isMember(context, other));
            reached = able.sample(random, earshot);
            for (const reader of [me, ...reached])
              reader.inbox = tables.receipts.add({ message, reader, previous: reader.inbox });
          }
          if (settings.reactions > 0)
            reached
              .filter((other) => !other.is(me) && isMember(context, other))
              .sample(random, settings.reactions)
              .forEach((other) => call(other));
          return undefined;
        },
      },
    },
    rule({ me, seen, settings, random, act }) {
      if (!seen.member || seen.messages.at(-1)?.mine || !random.chance(settings.talkative)) return;
      const figure = settings.figure?.of(me);
      if (settings.figure && figure === undefined) return;
      act.say({ words: settings.says.replaceAll('{figure}', `${+(figure ?? 0).toFixed(2)}`), figure });
    },
    check({ settings, refuse }) {
      if (settings.figure && asks === undefined) refuse('a `figure` needs `asks`, which says what it means.', 'figure');
      if (!settings.figure && settings.says.includes('{figure}')) refuse('give the `figure` that this names.', 'says');
    },
    advance(context) {
      const { agents, tables, settings, clock } = context;
      agents.forEach((agent) => (agent.joined = isMember(context, agent) ? (agent.joined ?? clock.tick) : undefined));
      tables.receipts.all.forEach((receipt) => {
        if (receipt.message!.tick <= clock.tick - settings.lasts) tables.receipts.remove(receipt);
      });
    },
    functions: {
      heard(context, me) {
        const figures = readBy(context, me).flatMap(({ figure }) => figure ?? []);
        return figures.length > 0 ? figures.reduce((sum, each) => sum + each) / figures.length : undefined;
      },
    },
    busiest: { talkative: 1 },
    display: { speech: { say: { text: 'words' } } },
    metrics: { messages: ({ tables }) => tables.messages.size },
  });
}

export const channel = defineTailored({
  name: 'channel',
  description: 'A place to talk that is public, private, or hidden from all but its members and the researcher.',
  settings,
  worldwide: ['shown', 'lasts', 'earshot'],
  fixed: ['access', 'asks', 'earshot'],
  tailor,
});
