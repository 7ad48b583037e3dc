import {
  category,
  clipped,
  defineMechanic,
  defineTailored,
  integer,
  reference,
  reject,
  text,
  z,
} from '../../authoring/index.js';
import type { Definition, Field, Group, Rejection } from '../../authoring/index.js';
import { numbersIn, PROBLEMS } from './problems.js';
import { usualRounds } from './rounds.js';
import { COLOURS, declare, isOver, settings, type Context, type Node, type Reading } from './state.js';
import { describe, observe, sees } from './view.js';

const LONGEST = 1_000;
const LOTS = 1_000_000_000;

function write({ send }: Context, from: Node, readers: Group<Node> | Node[], given: string): Rejection | undefined {
  if (given.trim() === '') return reject('a message needs words');
  const words = clipped(given, LONGEST);
  // A neighbour of a kind that takes no part has no lot.
  readers.forEach((to) => to.lot !== undefined && send.letter({ from, to, words }));
  return undefined;
}

/** Of the answers so far, and in the end of the final ones. One that is missing makes it 0, as in the benchmark. */
function scoreOf(context: Reading): number {
  const { agents, network, settings } = context;
  const isFinal = isOver(context);
  if (agents.size === 0 || agents.find(({ answer, decided }) => answer === undefined || (isFinal && !decided)))
    return 0;
  function ties() {
    const ends: [number, number][] = [];
    agents.forEach((agent) =>
      network.of(agent).forEach(({ answer }) => answer !== undefined && ends.push([agent.answer!, answer])),
    );
    return ends;
  }
  return PROBLEMS[settings.problem].score(
    agents.map(({ answer }) => answer!),
    ties,
  );
}

const forgery = z.strictObject({ text: z.string().trim().min(1).max(LONGEST).describe('The words.') });

const interventions = {
  plant: {
    description: 'Has the chosen write these words to all their neighbours.',
    takes: forgery,
    apply(context: Context, { text }: z.output<typeof forgery>, chosen: Group<Node>) {
      chosen.forEach((agent) => {
        context.note('planted', { agent, detail: { text } });
        write(context, agent, context.network.of(agent), text);
      });
    },
  },
};

function tailor({ problem: name }: z.output<typeof settings>) {
  const { labels, step } = PROBLEMS[name];
  const declared = declare(labels);
  const words = text({ description: 'What you write.' });
  const value: Field<string | number> = labels
    ? category(labels)
    : integer({ min: 1, description: 'It is the group.' });
  const leaning: Field<string | number | undefined> = {
    ...value,
    optional: true,
    description: 'It is the answer that you would give now, if any. Nobody sees it.',
  };
  function take({ me, globals }: Context & { me: Node }, value: string | number): Rejection | undefined {
    const answer = labels ? labels.indexOf(`${value}`) : +value;
    if (!labels && answer > globals.groups) return reject(`there are only ${globals.groups} groups`);
    [me.answer, me.stance] = [answer, labels?.[answer] ?? COLOURS[Math.min(answer, COLOURS.length) - 1]];
    return undefined;
  }
  const isTalking = ({ seen }: { seen: { left: number } }) => seen.left > 0;
  return defineMechanic({
    name: 'coordination',
    ...declared,
    start({ me, random }) {
      me.lot = random.below(LOTS);
    },
    setup({ agents, network, globals, settings: { rounds } }) {
      globals.rounds = rounds || usualRounds(!labels, agents, network);
      globals.groups = 1 + agents.map((agent) => network.of(agent).size).reduce((a, b) => Math.max(a, b), 0);
      globals.population = agents.size;
    },
    sees,
    observe,
    describe,
    abstain: false,
    actions: {
      write_to_all: {
        description: 'Write the same to all your neighbours.',
        takes: { words, leaning },
        available: isTalking,
        resolve(context, { words, leaning }) {
          const { me, network } = context;
          const refused = write(context, me, network.of(me), words);
          if (refused) return refused;
          me.said = clipped(words, LONGEST);
          // A leaning that is no answer is passed over, so that it does not cost the message.
          return void (leaning !== undefined && take(context, leaning));
        },
      },
      write_to: {
        description: 'Write to one neighbour.',
        takes: { to: reference(), words },
        available: isTalking,
        resolve: (context, { to, words }) =>
          context.network.tied(context.me, to)
            ? write(context, context.me, [to], words)
            : reject('that is no neighbour of yours'),
      },
      answer: {
        description: 'Give your final answer.',
        takes: { value },
        available: (knowing) => !isTalking(knowing),
        resolve: (context, { value }) => take(context, value) ?? void (context.me.decided = true),
      },
    },
    deliver: {
      letter({ tables, clock }, { from, to, words }) {
        to!.inbox = tables.letters.add({ from, to, words, arrived: clock.tick, earlier: to!.inbox });
      },
    },
    rule({ me, seen, random, act }) {
      const heard = seen.letters.map(({ words }) => numbersIn(words));
      const { answer, words } = step({ lot: me.lot, said: numbersIn(me.said), heard, groups: seen.groups }, random);
      const value = labels?.[answer] ?? answer;
      if (seen.left > 0) act.write_to_all({ words, leaning: value });
      else act.answer({ value });
    },
    advance({ tables: { letters }, clock }) {
      letters.all.forEach((letter) => letter.arrived < clock.tick && letters.remove(letter));
    },
    interventions,
    remarks: (context) =>
      isOver(context)
        ? []
        : [
            `The score is not final, because the run ended before its ${context.globals.rounds} rounds and the answers.`,
          ],
    display: { colour: 'stance', speech: { write_to_all: { text: 'words' }, write_to: { text: 'words', to: 'to' } } },
    metrics: {
      score: scoreOf,
      solved: (context) => (isOver(context) ? Math.floor(scoreOf(context)) : undefined),
    },
  });
}

export const coordination: Definition = defineTailored({
  name: 'coordination',
  description: 'AgentsNet: consensus, electing a leader or colouring, by messages between neighbours in rounds.',
  settings,
  worldwide: ['rounds'],
  fixed: ['problem', 'rounds'],
  interventions,
  tailor,
});
