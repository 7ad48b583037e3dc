import { defineMechanic, number, z } from '../../authoring/index.js';
import { ledger, TREASURY } from '../ledger/index.js';
import { firms } from './firms.js';

export const government = defineMechanic({
  name: 'government',
  description: "Spends the treasury's money on the firms' goods. Its taxes and transfers are the ledger's.",
  settings: z.strictObject({
    purchases: z.number().min(0).max(1).default(0.5).describe('The share of the treasury that it spends in a tick.'),
  }),
  worldwide: ['purchases'],
  uses: { ledger, firms },
  globals: { bought: number({ description: 'The units that it bought in the last tick.' }) },
  advance({ ledger, firms, globals, settings }) {
    const all = firms.all();
    const budget = (settings.purchases * ledger.balance(TREASURY)) / all.size;
    globals.bought = all.sum((firm) => firms.sell(firm, TREASURY, budget));
  },
  metrics: { public_goods: ({ globals }) => globals.bought },
});
