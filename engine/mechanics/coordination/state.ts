import { category, flag, integer, network, reference, text, z, type ContextOf } from '../../authoring/index.js';
import { PROBLEM_NAMES } from './problems.js';

/** The viewer tells eight colours apart. */
export const COLOURS = [1, 2, 3, 4, 5, 6, 7, '8 or higher'].map((group) => `group ${group}`);

export const settings = z.strictObject({
  problem: z.enum(PROBLEM_NAMES).describe('What the agents must bring about.'),
  rounds: z
    .int()
    .min(0)
    .default(0)
    .describe('The rounds of messages before the answer. 0 gives as many as AgentsNet does.'),
});

export const declare = (labels: readonly string[] = COLOURS) => ({
  settings,
  uses: { network },
  fields: {
    stance: category(labels, { optional: true, description: 'Its answer so far.' }),
    answer: integer({ optional: true, description: 'The same as a number: 0 or 1, or the group.' }),
    decided: flag({ description: 'Whether it has answered after the last round.' }),
    lot: integer({ description: 'On rules: its random number, which breaks ties.' }),
    said: text({ description: 'What it last wrote to all its neighbours.' }),
    inbox: reference('letters', { description: 'The latest letter to it.' }),
  },
  /** A letter is kept until the round in which it is read is over. */
  tables: {
    letters: { from: reference(), to: reference(), words: text(), arrived: integer(), earlier: reference('letters') },
  },
  globals: { rounds: integer(), groups: integer(), population: integer() },
  messages: { letter: { description: 'Words to one neighbour.', carries: { words: text() } } },
});

export type Context = ContextOf<ReturnType<typeof declare>>;
export type Node = ReturnType<Context['own']>;
export type Reading = Pick<Context, 'agents' | 'network' | 'settings' | 'clock' | 'globals'>;

export const isOver = ({ clock, globals }: Reading): boolean => clock.tick > globals.rounds;
