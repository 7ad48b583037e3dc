import { defineMechanic, integer } from '../../authoring/index.js';
import { findBest, greatestSurplus, limitOf, place, side, state, withdraw } from './order-book.js';
import { closeTape } from './tape.js';

const takes = { price: integer({ min: 1 }) };
const quoted = integer({ optional: true });

export const doubleAuction = defineMechanic({
  name: 'double-auction',
  description: 'Buyers bid and sellers ask for one unit at a time, and orders that cross trade at once.',
  ...state,
  worldwide: ['highest', 'period'],
  fixed: ['good', 'book', 'period'],
  setup({ ledger, tables, settings: { good } }) {
    ledger.require(good ? [good] : [], '`double-auction`');
    tables.prices.add({ good: good ?? 'unit' });
  },
  arrive(context) {
    context.me.limit = limitOf(context, context.me, 0);
  },
  depart: (context) => withdraw(context, context.me),
  edited(context) {
    context.agents.forEach((trader) => (trader.limit = limitOf(context, trader, trader.traded)));
    findBest(context);
  },
  sees: { side, limit: integer(), traded: integer(), mine: quoted, bid: quoted, ask: quoted, last: quoted },
  observe({ me, globals }) {
    const { limit } = me;
    if (limit === undefined) return undefined;
    const { bid, ask, last } = globals;
    return { side: me.side, limit, traded: me.traded, mine: me.quote, bid, ask, last };
  },
  describe: ({ side, limit, traded, mine, bid, ask, last }, { settings: { highest, pricing, good } }) =>
    [
      side === 'buyer'
        ? `You are a buyer. Your next unit${good ? ` of ${good}` : ''} is worth ${limit} to you, and you gain that less the price.`
        : `You are a seller. Your next unit${good ? ` of ${good}` : ''} costs you ${limit}, and you gain the price less that.`,
      `You have traded ${traded} in this period. Prices run from 1 to ${highest}.`,
      `When a bid reaches an ask, they trade ${pricing === 'midpoint' ? 'halfway between the two' : 'at the price of the earlier one'}.`,
      `Highest bid: ${bid ?? 'none'}. Lowest ask: ${ask ?? 'none'}. Last trade: ${last ?? 'none'}. Your own order: ${mine ?? 'none'}.`,
    ].join('\n'),
  abstain: 'Wait.',
  actions: {
    bid: {
      description: 'Offer to buy one unit.',
      takes,
      available: ({ seen }) => seen.side === 'buyer',
      resolve: (context, { price }) => place(context, context.me, true, price, context.event),
    },
    ask: {
      description: 'Offer to sell one unit.',
      takes,
      available: ({ seen }) => seen.side === 'seller',
      resolve: (context, { price }) => place(context, context.me, false, price, context.event),
    },
  },
  // Gode and Sunder's zero-intelligence trader: any price that makes no loss is as likely as any other.
  rule({ seen, settings, random, act }) {
    const { highest, disciplined, margin } = settings;
    if (seen.side === 'buyer') {
      const most = disciplined ? Math.min(highest, seen.limit - margin) : highest;
      if (most >= 1) act.bid({ price: 1 + random.below(most) });
    } else {
      const least = disciplined ? Math.max(1, seen.limit + margin) : 1;
      if (least <= highest) act.ask({ price: least + random.below(highest - least + 1) });
    }
  },
  advance(context) {
    const { agents, tables, globals, settings, clock } = context;
    closeTape(tables, clock.tick);
    tables.orders.all.forEach((order) => tables.orders.remove(order));
    agents.forEach((trader) => {
      if (trader.quote !== undefined) tables.orders.add({ side: trader.side, price: trader.quote, trader });
    });
    if (clock.tick % settings.period === 0) globals.possible += greatestSurplus(context);
    if ((clock.tick + 1) % settings.period !== 0) return;
    agents.forEach((trader) => {
      trader.quote = undefined;
      trader.limit = limitOf(context, trader, (trader.traded = 0));
    });
    findBest(context);
  },
  display: { colour: 'side' },
  metrics: {
    efficiency: ({ globals }) => (globals.possible > 0 ? globals.surplus / globals.possible : undefined),
    price: ({ tables }) => tables.prices.at(0).price,
    volume: ({ tables }) => tables.prices.at(0).volume,
  },
});
