import { Random } from './random.js';

const VALUES = [102, 97, 92, 87, 82, 77];
const COSTS = [34, 46, 58, 70, 82, 94];
const HIGHEST = 200;

/** Zero-intelligence traders at a book of the best bid and ask, with money, as the scenario `double-auction` has them. */
export function orderBook({ agents, shouts, periods }: Record<string, number>, seed: number) {
  const random = new Random(seed);
  const money = new Int32Array(agents).fill(1_000_000);
  const traded = new Int32Array(agents);
  const trades: { buyer: number; seller: number; price: number }[] = [];
  const possible = (agents / 2) * VALUES.reduce((sum, value, at) => sum + Math.max(0, value - COSTS[at]), 0);
  let surplus = 0;
  for (let period = 0; period < periods; period++) {
    let [bid, ask, bidder, asker] = [0, HIGHEST + 1, -1, -1];
    traded.fill(0);
    trades.length = 0;
    for (let shout = 0; shout < shouts; shout++) {
      const me = random.below(agents);
      if (traded[me] === VALUES.length) continue;
      const buying = me % 2 === 0;
      const limit = buying ? VALUES[traded[me]] : COSTS[traded[me]];
      const price = buying ? 1 + random.below(limit) : limit + random.below(HIGHEST - limit + 1);
      if (money[me] < (buying ? price : limit)) continue;
      if (buying ? price < ask : price > bid) {
        if (buying && price > bid) [bid, bidder] = [price, me];
        if (!buying && price < ask) [ask, asker] = [price, me];
        continue;
      }
      const trade = buying ? { buyer: me, seller: asker, price: ask } : { buyer: bidder, seller: me, price: bid };
      const [value, cost] = [VALUES[traded[trade.buyer]++], COSTS[traded[trade.seller]++]];
      money[trade.buyer] += value - trade.price;
      money[trade.seller] += trade.price - cost;
      surplus += value - cost;
      trades.push(trade);
      [bid, ask] = [0, HIGHEST + 1];
    }
  }
  return { turns: shouts * periods, end: { efficiency: surplus / (possible * periods) } };
}
