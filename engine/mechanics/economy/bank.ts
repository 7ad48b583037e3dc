import { defineMechanic, integer, number, z, type Agent } from '../../authoring/index.js';
import { amount, ledger, MONEY, MOST_HELD } from '../ledger/index.js';

const rate = z.number().min(0).max(1);

export const bank = defineMechanic({
  name: 'bank',
  description: 'Lends new money, pays interest on savings, and sets its rate by inflation and unemployment.',
  settings: z.strictObject({
    year: z.int().min(1).default(12).describe('The ticks in a year. Interest is paid, and the rate reset, after each.'),
    natural: rate.default(0.03).describe('The yearly rate when inflation and unemployment are on target.'),
    inflation: rate.default(0.02).describe('The target for yearly inflation.'),
    unemployment: rate.default(0.04).describe('The target for unemployment.'),
    response: z.number().min(0).max(10).default(0.5).describe('How far the rate moves for each miss of a target.'),
    credit: amount.default(0).describe('The most that this agent can borrow.'),
  }),
  worldwide: ['year', 'natural', 'inflation', 'unemployment', 'response'],
  uses: { ledger },
  fields: { debt: integer({ min: 0 }) },
  globals: {
    rate: number(),
    inflation: number({ optional: true, description: 'Over the last full year.' }),
    prices: number({ optional: true, description: 'The price level that was last reported.' }),
    base: number({ optional: true, description: 'The price level a year before the next review.' }),
    idle: number({ optional: true, description: 'The unemployment that was last reported.' }),
  },
  offers: ({ ledger, globals, own, settingsOf }) => ({
    /** The yearly rate of interest. */
    rate: (): number => globals.rate,
    debtOf: (agent: Agent): number => own(agent).debt,
    /** Lends as much of `wanted` as the agent's credit allows. */
    lend(agent: Agent, wanted: number): void {
      const lent = Math.min(wanted, settingsOf(agent).credit - own(agent).debt);
      if (lent > 0 && !ledger.issue(agent, lent, MONEY, 'loan')) own(agent).debt += lent;
    },
    /** Repays up to `most` of the agent's debt. */
    repay(agent: Agent, most: number): void {
      const repaid = Math.min(most, own(agent).debt);
      if (repaid > 0 && !ledger.retire(agent, repaid, MONEY, 'repayment')) own(agent).debt -= repaid;
    },
    /** Tells the bank how the economy stands. Without reports it keeps to the natural rate. */
    report(prices: number | undefined, unemployment: number | undefined): void {
      globals.base ??= prices;
      globals.prices = prices;
      globals.idle = unemployment;
    },
  }),
  setup({ globals, settings }) {
    globals.rate = settings.natural;
  },
  advance({ agents, ledger, globals, settings, clock }) {
    if ((clock.tick + 1) % settings.year !== 0) return;
    const { rate, prices, base, idle = settings.unemployment } = globals;
    agents.forEach((agent) => {
      ledger.issue(agent, Math.floor(rate * ledger.balance(agent)), MONEY, 'interest');
      if (agent.debt > 0) agent.debt = Math.min(MOST_HELD, agent.debt + Math.round(rate * agent.debt));
    });
    globals.inflation = prices && base ? prices / base - 1 : undefined;
    globals.base = prices;
    const misses = (globals.inflation ?? settings.inflation) - settings.inflation + settings.unemployment - idle;
    globals.rate = Math.max(0, settings.natural + settings.response * misses);
  },
  metrics: { interest_rate: ({ globals }) => globals.rate, inflation: ({ globals }) => globals.inflation },
});
