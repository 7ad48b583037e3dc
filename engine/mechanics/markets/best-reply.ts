interface Market {
  readonly rivals: readonly number[];
  readonly polls: number;
  readonly cost: number;
  /** The most that a buyer would pay. */
  readonly ceiling: number;
  readonly undercut: number;
}

/** The price that would earn most if the rivals kept theirs, and each buyer took the cheapest of those it polls. */
export function bestReply(present: number, { rivals, polls, cost, ceiling, undercut }: Market): number {
  const gainAt = (price: number): number => {
    const dearer = rivals.reduce((count, rival) => count + (rival > price ? 1 : rival === price ? 0.5 : 0), 0);
    let chance = price <= ceiling ? 1 : 0;
    for (let met = 0; met < Math.min(polls - 1, rivals.length); met++)
      chance *= Math.max(0, dearer - met) / (rivals.length - met);
    return chance * (price - cost);
  };
  const prices = [ceiling, ...rivals.map((rival) => Math.max(cost + 1, rival - undercut))];
  return prices.reduce((best, price) => (price >= 1 && gainAt(price) > gainAt(best) ? price : best), present);
}
