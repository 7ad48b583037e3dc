interface Market {
  readonly rivals: readonly number[];
  readonly polls: number;
  readonly cost: number;
  /** The most that a buyer would pay. */
  readonly ceiling: number;
  readonly undercut: number;
  readonly overhead: number;
  readonly stock: number;
}

/**
 * The price that would earn most if the rivals kept theirs, and each buyer took the cheapest of those it polls. It is
 * not one at which even selling out would leave the overhead unpaid, unless buyers would pay no more.
 */
export function bestReply(present: number, market: Market): number {
  const { rivals, polls, cost, ceiling, undercut, overhead, stock } = market;
  const floor = Math.max(cost + 1, Math.min(ceiling, cost + Math.ceil(overhead / Math.max(1, stock))));
  const gainAt = (price: number): number => {
    const dearer = rivals.reduce((count, rival) => count + (rival > price ? 1 : rival === price ? 0.5 : 0), 0);
    let chance = price <= ceiling ? 1 : 0;
    for (let met = 0; met < Math.min(polls - 1, rivals.length); met++)
      chance *= Math.max(0, dearer - met) / (rivals.length - met);
    return chance * (price - cost);
  };
  const prices = [ceiling, ...rivals.map((rival) => Math.max(floor, rival - undercut))];
  const kept = Math.max(floor, present);
  return prices.reduce((best, price) => (price >= 1 && gainAt(price) > gainAt(best) ? price : best), kept);
}
