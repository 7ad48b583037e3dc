import { loadScenario, simulate } from 'populace';

import { orderBook } from './floors/order-book.js';
import { checkEndStates, nanosecondsATurn, type Sample } from './samples.js';

const ROUNDS = 9;

/** Nanoseconds for a shout in `double-auction`, and in a plain loop that ends as efficient. */
export async function doubleAuctionTrial(agents: number, shouts: number, periods: number) {
  const scenario = loadScenario('double-auction', { set: { agents, shouts } });
  const [floor, engine]: Sample[][] = [[], []];
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const started = performance.now();
    const plain = orderBook({ agents, shouts, periods }, seed);
    floor.push({ ...plain, seconds: (performance.now() - started) / 1_000 });
    const { seconds, turns, metrics } = await simulate(scenario, { seed, ticks: periods, workers: 0 });
    engine.push({ seconds: seconds.simulate, turns, end: { efficiency: metrics.efficiency! } });
  }
  checkEndStates("Populace's double auction", floor, engine);
  return { floor: nanosecondsATurn(floor), engine: nanosecondsATurn(engine) };
}

/** Nanoseconds for a household's month in `economy`, and for setting it up. */
export async function economyTrial(agents: number, ticks: number) {
  const set = { agents, firms: Math.ceil(agents / 100) };
  const { seconds, metrics } = await simulate('economy', { set, ticks, workers: 0 });
  return {
    month: (1e9 * seconds.simulate) / (agents * ticks),
    setup: (1e9 * seconds.setup) / agents,
    consumption: metrics.consumption!,
    megabytes: process.resourceUsage().maxRSS / 1_000,
  };
}
