import { defineMechanic, integer, list, neighbours, reference, reject, text, z } from '../../authoring/index.js';
import { amount, ledger, MONEY } from './index.js';

const MOST_MET = 5;

export const transfers = defineMechanic({
  name: 'transfers',
  description: 'Agents can give money or goods to their neighbours.',
  settings: z.strictObject({
    generosity: z.number().min(0).max(1).default(0.1).describe('On rules: the chance of a gift in a turn.'),
    gift: amount.min(1).default(1).describe('On rules: the money that it then gives.'),
  }),
  uses: { ledger, neighbours },
  sees: { money: integer(), others: list(reference(), MOST_MET) },
  observe({ me, ledger, neighbours, random }) {
    const others = [...neighbours.of(me).sample(random, MOST_MET)];
    return others.length === 0 ? undefined : { money: ledger.balance(me), others };
  },
  describe: ({ others }, { nameOf }) => `You could give something to ${others.map(nameOf).join(', ')}.`,
  abstain: 'Give nothing.',
  actions: {
    give: {
      description: 'Give money or goods.',
      takes: {
        to: reference(),
        amount: integer({ min: 1 }),
        good: text({ optional: true, description: 'Leave it out to give money.' }),
      },
      resolve: ({ me, ledger }, { to, amount, good }) =>
        to.is(me)
          ? reject('that is yourself')
          : ledger.transfer(me, to, amount, !good || good === ledger.currency ? MONEY : good, 'gift'),
    },
  },
  rule({ seen, settings: { generosity, gift }, random, act }) {
    if (seen.money >= gift && random.chance(generosity))
      act.give({ to: seen.others[0], amount: gift, good: undefined });
  },
});
