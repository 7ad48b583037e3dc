import { defineMechanic, integer, inTurn, number, reference, reject, together, z } from '../authoring/index.js';
import { amount, ledger, MONEY, TREASURY } from '../mechanics/ledger/index.js';

export const auction = defineMechanic({
  name: 'auction',
  description:
    'Agents bid for each turn. They pay rent, the bankrupt leave, and copies of the richest take their places.',
  settings: z.strictObject({
    turns: z.int().min(1).max(1000).default(1).describe('The turns that are sold in a tick, one after another.'),
    price: z
      .enum(['first', 'second'])
      .default('first')
      .describe('Whether the winner pays its own bid, or the next highest.'),
    payee: z
      .enum(['previous', 'treasury'])
      .default('previous')
      .describe('Who is paid: the last winner, or the treasury.'),
    rent: amount.default(0).describe('What this agent pays the treasury each tick. If it cannot, it is removed.'),
    newcomers: z.boolean().default(true).describe('Whether a copy of the richest replaces each who is removed so.'),
    variation: z
      .number()
      .min(0)
      .max(1)
      .default(0.2)
      .describe("The most by which a copy's `boldness` differs, as a share."),
    bid: amount.optional().describe('On rules: a fixed bid, in place of `boldness` times its money.'),
  }),
  worldwide: ['turns', 'newcomers', 'variation'],
  uses: { ledger },
  fields: {
    boldness: number({ min: 0, max: 1, initial: 0.1, description: 'On rules: the share of its money that it bids.' }),
    offer: integer({ optional: true, description: 'Its bid for the last turn.' }),
    wins: integer(),
  },
  globals: { winner: reference(), paid: integer({ optional: true }), bankruptcies: number() },
  sees: { money: integer(), paid: integer({ optional: true }) },
  observe: ({ me, ledger, globals }) => ({ money: ledger.balance(me), paid: globals.paid }),
  describe: ({ money, paid }, { settings: { price, payee, rent } }) =>
    [
      `The next turn goes to the highest sealed bid. You have ${money}.`,
      `The winner pays ${price === 'first' ? 'its bid' : 'the next highest bid'}${payee === 'previous' ? ' to the winner before it' : ''}.`,
      paid !== undefined && `The last turn went for ${paid}.`,
      rent > 0 && `Your rent is ${rent} a round, and you are out if you cannot pay it.`,
    ]
      .filter(Boolean)
      .join(' '),
  abstain: 'Do not bid.',
  actions: {
    bid: {
      description: 'Bid for the turn.',
      takes: { amount: integer({ min: 0 }) },
      resolve({ me, ledger }, { amount }) {
        if (me.offer !== undefined) return reject('you have bid for this turn');
        if (amount > ledger.balance(me)) return reject('you cannot pay that');
        me.offer = amount;
        return undefined;
      },
    },
  },
  rule: ({ me, seen, settings, act }) =>
    act.bid({ amount: Math.min(seen.money, settings.bid ?? Math.floor(me.boldness * seen.money)) }),
  *batches({ agents, eligible, ledger, globals, settings, random, note }) {
    for (let turn = 0; turn < settings.turns; turn++) {
      agents.update('offer', () => undefined);
      const bidders = eligible();
      yield together(bidders, { own: true });
      // Shuffled first, so that ties are drawn.
      const best = bidders.shuffled(random).top(2, ({ offer }) => offer);
      if (best.size === 0) continue;
      const winner = best.at(0);
      const paid = settings.price === 'first' ? winner.offer! : best.size > 1 ? best.at(1).offer! : 0;
      // If a winner paid itself, it could keep the turn for ever at no cost.
      const previous = settings.payee === 'previous' && !winner.is(globals.winner) ? globals.winner : undefined;
      if (!previous || ledger.transfer(winner, previous, paid, MONEY, 'turn'))
        ledger.transfer(winner, TREASURY, paid, MONEY, 'turn');
      note('won', { agent: winner, detail: { paid } });
      [globals.winner, globals.paid] = [winner, paid];
      winner.wins++;
      yield inTurn(best.slice(0, 1));
    }
  },
  notes: { won: { detail: { paid: integer() } }, bankrupt: { detail: {} } },
  advance({ agents, ledger, globals, settings, settingsOf, random, spawn, remove, note }) {
    const bankrupt = agents.filter(
      (agent) => !!ledger.transfer(agent, TREASURY, settingsOf(agent).rent, MONEY, 'rent'),
    );
    if (bankrupt.size === 0) return;
    const gone = new Set(bankrupt.map(({ id }) => id));
    const richest = agents
      .shuffled(random)
      .top(1, (agent) => (gone.has(agent.id) ? -1 : ledger.balance(agent)))
      .at(0);
    if (settings.newcomers)
      bankrupt.forEach((agent) => {
        const change = 1 + settings.variation * (2 * random.nextOf(agent) - 1);
        spawn(richest).boldness = Math.min(1, richest.boldness * change);
      });
    bankrupt.forEach((agent) => {
      note('bankrupt', { agent });
      remove(agent);
    });
    globals.bankruptcies += bankrupt.size;
  },
  metrics: { turn_price: ({ globals }) => globals.paid, bankruptcies: ({ globals }) => globals.bankruptcies },
});
