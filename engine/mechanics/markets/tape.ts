import { integer, number, reference, text, type ContextOf } from '../../authoring/index.js';

/** The tables that every market has, alike, so that one reader serves them all. */
export const tape = {
  /** The last tick's trades, in order. A missing party is the market itself, or has since left. */
  trades: {
    tick: integer(),
    good: text(),
    price: number({ description: 'For one unit.' }),
    units: integer(),
    buyer: reference(),
    seller: reference(),
  },
  /** One row for each good. */
  prices: {
    good: text(),
    price: number({ optional: true, description: 'The latest price of one unit.' }),
    volume: number({ description: 'The units traded in the last tick.' }),
  },
};

/** What a viewer lists of a trade. */
export const TRADE = ['price', 'units', 'buyer', 'seller'];

type Tape = ContextOf<{ tables: typeof tape }>['tables'];

/** Drops the trades of earlier ticks, which the run file has, and sums up this tick's by their mean price. */
export function closeTape(tables: Record<keyof Tape, unknown>, tick: number): void {
  const { trades, prices } = tables as Tape;
  trades.all.forEach((trade) => trade.tick < tick && trades.remove(trade));
  prices.all.forEach((row) => {
    const { good } = row;
    const own = prices.size === 1 ? trades.all : trades.all.filter((trade) => trade.good === good);
    row.volume = own.sum(({ units }) => units);
    if (row.volume > 0) row.price = own.sum(({ price, units }) => price * units) / row.volume;
  });
}
