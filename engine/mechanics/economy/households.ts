import { defineMechanic, InputError, integer, number, reference, z } from '../../authoring/index.js';
import { ledger } from '../ledger/index.js';
import { bank } from './bank.js';
import { firms } from './firms.js';

/** The working hours of a month. */
const HOURS = 168;

const hours = integer({ min: 0, max: HOURS, initial: HOURS });
const share = number({ min: 0, max: 1 });

export const households = defineMechanic({
  name: 'households',
  description: 'Each tick is a month: a household chooses how much to work for a firm, and how much to spend.',
  settings: z.strictObject({
    spending: z.number().min(0).max(1).default(0.4).describe('On rules: the share of its money that it spends.'),
    leisure: z
      .number()
      .min(0)
      .max(10)
      .default(0.03)
      .describe("On rules: how much less it works for each month's pay saved."),
  }),
  uses: { ledger, firms, bank },
  fields: {
    skill: number({ min: 0.01, max: 100, initial: 1, description: 'It multiplies both its pay and its output.' }),
    employer: reference(),
    offered: { ...hours, description: 'The hours that it offers.' },
    spends: number({ min: 0, max: 1, initial: 0.4, description: 'The share of its money that it means to spend.' }),
    worked: { ...hours, description: 'Its hours in the last tick.' },
    consumed: number({ description: 'The units that it bought in the last tick.' }),
  },
  globals: { prices: number({ optional: true }) },
  setup({ agents, firms, bank, globals }) {
    const all = firms.all();
    if (all.size === 0) throw new InputError('`households` needs at least one firm. Add a group with kind: firm.');
    agents.forEach((agent, at) => (agent.employer = all.at(at % all.size) as typeof agent));
    bank.report((globals.prices = firms.priceLevel()), undefined);
  },
  sees: {
    money: integer(),
    wage: number(),
    prices: number({ optional: true }),
    rate: number(),
    worked: hours,
    consumed: number(),
  },
  observe({ me, ledger, firms, bank, globals }) {
    const { employer, worked, consumed } = me;
    const wage = employer ? me.skill * firms.wageAt(employer) : 0;
    return { money: ledger.balance(me), wage, prices: globals.prices, rate: bank.rate(), worked, consumed };
  },
  describe: ({ money, wage, prices, rate, worked, consumed }) =>
    `You run a household, with ${money} saved. You can work up to ${HOURS} hours this month, at ${wage.toFixed(2)} an hour before tax. ` +
    `Goods cost about ${prices?.toFixed(2) ?? 'nothing known'} a unit, and savings earn ${(100 * rate).toFixed(1)}% a year.` +
    (consumed > 0 ? ` Last month you worked ${worked} hours and bought ${consumed} units.` : ''),
  abstain: false,
  actions: {
    plan: {
      description: 'Choose your hours, and the share of your money to spend once you are paid.',
      takes: { hours: integer({ min: 0, max: HOURS }), share },
      independent: true,
      resolve({ me }, { hours, share }) {
        me.offered = hours;
        me.spends = share;
      },
    },
  },
  rule({ seen: { money, wage }, settings, act }) {
    const saved = wage > 0 ? money / (wage * HOURS) : 0;
    act.plan({ hours: Math.round(HOURS / (1 + settings.leisure * saved)), share: settings.spending });
  },
  advance({ agents, firms, ledger, bank, globals, random }) {
    const [all, { size }] = [firms.all(), agents];
    // Where money or stock runs out, those who come last go without. So the queue starts at a new place each month.
    const first = size === 0 ? 0 : random.below(size);
    const anyFirm = (agent: { row: number }) => all.at(Math.floor(random.nextOf(agent) * all.size));
    let worked = 0;
    for (let at = 0; at < size; at++) {
      const agent = agents.at((first + at) % size);
      const employer = agent.employer ?? (all.size > 0 ? (agent.employer = anyFirm(agent) as typeof agent) : undefined);
      worked += agent.worked = employer ? firms.hire(employer, agent, agent.offered, agent.skill) : 0;
    }
    for (let at = 0; at < size; at++) {
      const agent = agents.at((first + at) % size);
      agent.consumed = all.size === 0 ? 0 : firms.sell(anyFirm(agent), agent, agent.spends * ledger.balance(agent));
    }
    bank.report((globals.prices = firms.priceLevel()), size === 0 ? undefined : 1 - worked / (size * HOURS));
  },
  metrics: {
    unemployment: ({ agents }) => agents.mean(({ worked }) => 1 - worked / HOURS),
    consumption: ({ agents }) => agents.mean(({ consumed }) => consumed),
  },
});
