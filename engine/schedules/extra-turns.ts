import { defineMechanic, flag, integer, inTurn, number, reject, together, z } from '../authoring/index.js';
import { amount, ledger, MONEY, TREASURY } from '../mechanics/ledger/index.js';

export const extraTurns = defineMechanic({
  name: 'extra-turns',
  description: 'Agents can buy another turn. Those who do then act one at a time, in the order of their ids.',
  settings: z.strictObject({
    price: amount.default(1).describe('What a turn costs this agent. It goes to the treasury.'),
    most: z.int().min(0).max(100).default(1).describe('How many an agent can buy in a tick, one after another.'),
    eagerness: z
      .number()
      .min(0)
      .max(1)
      .default(0.2)
      .describe('On rules: the chance that it buys one that it can afford.'),
  }),
  worldwide: ['most'],
  uses: { ledger },
  fields: {
    bought: integer({ description: 'All the turns that it has bought.' }),
    owed: flag({ description: 'Whether it has paid for a turn that it has not had yet.' }),
  },
  sees: { money: number() },
  observe({ me, ledger, settings }) {
    const money = ledger.balance(me);
    return money < settings.price ? undefined : { money };
  },
  describe: ({ money }, { settings }) => `You can buy an extra turn now, for ${settings.price}. You have ${money}.`,
  abstain: 'Keep your money.',
  actions: {
    buy_turn: {
      description: 'Buy the turn.',
      resolve({ me, ledger, settings }) {
        if (me.owed) return reject('you have bought this turn already');
        const refused = ledger.transfer(me, TREASURY, settings.price, MONEY, 'turn');
        if (refused) return refused;
        me.owed = true;
        me.bought++;
        return undefined;
      },
    },
  },
  rule({ settings, random, act }) {
    if (random.chance(settings.eagerness)) act.buy_turn();
  },
  *batches({ eligible, settings }) {
    for (let round = 0, buyers = eligible(); round < settings.most && buyers.size > 0; round++) {
      yield together(buyers, { own: true });
      buyers = buyers.filter(({ owed }) => owed);
      buyers.forEach((buyer) => (buyer.owed = false));
      yield inTurn(buyers.top(buyers.size, ({ id }) => -id));
    }
  },
  busiest: { eagerness: 1 },
  metrics: { extra_turns: ({ agents }) => agents.sum(({ bought }) => bought) },
});
