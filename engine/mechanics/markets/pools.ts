import {
  category,
  defineMechanic,
  defineTailored,
  formula,
  InputError,
  integer,
  list,
  number,
  reject,
  suggest,
  text,
  vector,
  z,
} from '../../authoring/index.js';
import { amount, checkGood, goodName, ledger, MOST_GOODS, type Ledger } from '../ledger/index.js';
import { closeTape, tape, TRADE } from './tape.js';

const pool = z.strictObject({
  units: amount.min(1).describe('The units that the pool starts with.'),
  price: z.number().positive().max(1e6).describe('Their starting price, which sets the money that it starts with.'),
  keep: formula().prefault(0).describe('On rules: an agent buys up to this many, and sells what it has beyond.'),
});

const settings = z.strictObject({
  goods: z
    .record(goodName, pool)
    .refine((goods) => Object.keys(goods).length > 0, 'give at least one good a pool.')
    .describe("A pool for each of these goods of the ledger's."),
  fee: z.number().min(0).max(0.5).default(0).describe('The share of each trade that the pool keeps.'),
});

/** A name that is made anew must be hashed anew for each look-up, which takes longer than the rest of a price. */
const funds = new Map<string, string>();
const fundOf = (good: string): string => funds.get(good) ?? funds.set(good, `${good} pool`).get(good)!;

function priceOf(ledger: Ledger, good: string): number {
  const fund = fundOf(good);
  return ledger.balance(fund) / ledger.balance(fund, good);
}

/**
 * The money for which the pool sells `units`, or buys them if they are negative, keeping stock × cash the same. The
 * product outgrows a float, and is rounded in the pool's favour so that no round trip gains.
 */
function quoteOf(ledger: Ledger, good: string, units: number, fee: number): number {
  const [cash, stock] = [ledger.balance(fundOf(good)), ledger.balance(fundOf(good), good)];
  const [product, left] = [BigInt(cash) * BigInt(stock), BigInt(stock - units)];
  const change = Number((product + left - 1n) / left) - cash;
  return Math.abs(change + Math.min(Math.ceil(Math.abs(change) * fee), units < 0 ? -change : Infinity));
}

/** Excess kurtosis, from a count and the sums of the first four powers. */
function kurtosisOf([count, ...sums]: number[]): number | undefined {
  const [mean, square, cube, fourth] = sums.map((sum) => sum / count);
  const variance = square - mean * mean;
  const moment = fourth - 4 * mean * cube + 6 * mean * mean * square - 3 * mean * mean * mean * mean;
  return variance > 1e-18 ? moment / (variance * variance) - 3 : undefined;
}

function tailor(given: z.output<typeof settings>) {
  const goods = Object.keys(given.goods);
  const good = category(goods);
  const takes = (limit: string) => ({
    good,
    units: integer({ min: 1 }),
    limit: integer({ min: 0, optional: true, description: limit }),
  });

  return defineMechanic({
    name: 'pools',
    settings,
    uses: { ledger },
    tables: { ...tape, reserves: { good: text(), units: number(), money: number(), first_price: number() } },
    display: {
      market: { prices: 'prices', lists: { reserves: ['good', 'units', 'money'], trades: ['good', ...TRADE] } },
    },
    globals: {
      returns: vector(5, { description: 'The count of log returns, and the sums of their first four powers.' }),
    },
    setup({ ledger, tables, settings }) {
      for (const [good, { units, price }] of Object.entries(settings.goods)) {
        if (ledger.balance(fundOf(good)) > 0) throw new InputError(`"${good}" has two pools. Keep one.`);
        const money = Math.ceil(units * price);
        ledger.exchange(
          [
            { to: fundOf(good), amount: units, asset: good },
            { to: fundOf(good), amount: money },
          ],
          'opening',
        );
        tables.prices.add({ good, price: money / units });
        tables.reserves.add({ good, units, money, first_price: money / units });
      }
    },
    sees: {
      money: integer(),
      pools: list({ good, price: number(), stock: number(), held: integer(), keep: number() }, MOST_GOODS),
    },
    observe: ({ me, ledger, settings }) => ({
      money: ledger.balance(me),
      pools: goods.map((good) => ({
        good,
        price: priceOf(ledger, good),
        stock: ledger.balance(fundOf(good), good),
        held: ledger.balance(me, good),
        keep: Math.max(0, Math.round(settings.goods[good].keep.of(me) ?? 0)),
      })),
    }),
    describe: ({ pools }, { settings: { fee } }) =>
      [
        `The market buys and sells at any time${fee > 0 ? `, for a fee of ${+(100 * fee).toFixed(2)}%` : ''}. Buying raises a price, and selling lowers it.`,
        ...pools.map(({ good, price, stock }) => `- ${good}: about ${price.toFixed(2)} each, ${stock} in stock.`),
      ].join('\n'),
    abstain: 'Do not trade.',
    actions: {
      buy: {
        description: 'Buy from the market.',
        takes: takes('The most that you will pay in all.'),
        resolve({ me, ledger, tables, settings, clock }, { good, units, limit = Infinity }) {
          if (units >= ledger.balance(fundOf(good), good)) return reject(`the market cannot spare ${units} ${good}`);
          const cost = quoteOf(ledger, good, units, settings.fee);
          if (cost > limit) return reject(`that would cost ${cost}, which is over your limit`);
          const trade = { tick: clock.tick, good, units, price: cost / units, buyer: me };
          return ledger.trade(me, fundOf(good), good, units, cost) ?? void tables.trades.add(trade);
        },
      },
      sell: {
        description: 'Sell to the market.',
        takes: takes('The least that you will take in all.'),
        resolve({ me, ledger, tables, settings, clock }, { good, units, limit = 0 }) {
          const proceeds = quoteOf(ledger, good, -units, settings.fee);
          if (proceeds < limit) return reject(`that would bring ${proceeds}, which is under your limit`);
          const trade = { tick: clock.tick, good, units, price: proceeds / units, seller: me };
          return ledger.trade(fundOf(good), me, good, units, proceeds) ?? void tables.trades.add(trade);
        },
      },
    },
    rule({ seen, random, act }) {
      const wrong = seen.pools.filter(({ held, keep }) => held !== keep);
      const chosen = random.pick(wrong);
      if (!chosen) return;
      const { good, held, keep, price, stock } = chosen;
      // It leaves room for the price to move before its turn is resolved.
      const units = Math.min(keep - held, Math.floor(seen.money / (1.25 * price)), Math.floor(stock / 10));
      if (held > keep) act.sell({ good, units: held - keep, limit: 1 });
      else if (units > 0) act.buy({ good, units, limit: undefined });
    },
    advance({ ledger, tables, globals, clock }) {
      closeTape(tables, clock.tick);
      goods.forEach((good, id) => {
        const [reserve, price] = [tables.reserves.at(id), priceOf(ledger, good)];
        const change = Math.log(price / (reserve.money / reserve.units));
        const powers = [1, change, change * change, change * change * change, change * change * change * change];
        globals.returns = powers.map((power, at) => globals.returns[at] + power);
        reserve.units = ledger.balance(fundOf(good), good);
        reserve.money = ledger.balance(fundOf(good));
        tables.prices.at(id).price = price;
      });
    },
    functions: {
      price: ({ ledger }, _, good: string) => priceOf(ledger, good),
      worth({ ledger }, agent) {
        let worth = ledger.balance(agent);
        for (const good of goods) {
          const units = ledger.balance(agent, good);
          if (units > 0) worth += units * priceOf(ledger, good);
        }
        return worth;
      },
    },
    check(usage) {
      for (const good of goods) checkGood(usage, good, 'goods', good);
      for (const { name, given, refuse } of usage.calls)
        if (name === 'price' && !goods.includes(given[0] as string))
          refuse(`price(…) takes a pool's good in quotes. ${suggest(String(given[0]), goods)}`);
    },
    metrics: {
      price_index: ({ tables }) =>
        tables.reserves.all.mean(({ money, units, first_price }) => money / units / first_price),
      kurtosis: ({ globals }) => kurtosisOf([...globals.returns]),
      ...Object.fromEntries(
        goods.map((good) => [`${good}_price`, ({ ledger }: { ledger: Ledger }) => priceOf(ledger, good)]),
      ),
    },
  });
}

export const pools = defineTailored({
  name: 'pools',
  description: 'A constant-product pool for each good: it always trades, at a price that keeps stock × cash the same.',
  settings,
  worldwide: ['fee'],
  fixed: ['goods'],
  tailor,
});
