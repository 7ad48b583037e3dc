/** What an agent is shown in a round. */
import { integer, list, quote, reference, text, type Row } from '../../authoring/index.js';
import { PROBLEMS } from './problems.js';
import type { Context, Node, Reading } from './state.js';

const MOST_LISTED = 100;

export const sees = {
  ...{ round: integer(), left: integer(), population: integer(), groups: integer() },
  neighbours: list(reference(), MOST_LISTED),
  letters: list({ from: reference('agents', { optional: true }), words: text() }, MOST_LISTED),
};

interface Seen {
  round: number;
  left: number;
  population: number;
  groups: number;
  neighbours: readonly Node[];
  letters: readonly { from: Node | undefined; words: string }[];
}

export function observe({ me, network, clock, globals }: Reading & { readonly me: Readonly<Node> }): Seen | undefined {
  const { tick } = clock;
  const { rounds, groups, population } = globals;
  if (tick > rounds) return undefined;
  const letters = [];
  // Whatever the schedule, nobody reads a letter in the round in which it came.
  for (let each = me.inbox; each && letters.length < MOST_LISTED; each = each.earlier)
    if (each.arrived < tick) letters.push({ from: each.from, words: each.words });
  const around = network.of(me);
  const neighbours = [];
  for (let at = 0; at < Math.min(around.size, MOST_LISTED); at++)
    if (around.at(at).alive) neighbours.push(around.at(at));
  return { round: tick + 1, left: rounds - tick, population, groups, neighbours, letters: letters.reverse() };
}

export function describe(
  { round, left, population, groups, neighbours, letters }: Seen,
  { settings, nameOf }: Pick<Context, 'settings'> & { nameOf: (reference: Row) => string },
): string {
  const { goal, question } = PROBLEMS[settings.problem];
  return [
    `You are one of ${population} in a network. ${goal(groups)}`,
    `You can write only to your neighbours, who read it in the next round: ${neighbours.map(nameOf).join(', ') || 'you have none'}.`,
    ...letters.map(({ from, words }) => `${from ? nameOf(from) : 'Someone who is gone'} wrote: ${quote(words)}`),
    ...(round > 1 && letters.length === 0 ? ['No message has come.'] : []),
    left > 0
      ? `This is round ${round} of ${round + left - 1}. You answer after the last.`
      : `The rounds are over. ${question}`,
  ].join('\n');
}
