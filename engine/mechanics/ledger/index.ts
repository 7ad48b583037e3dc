import {
  defineMechanic,
  defineTailored,
  integer,
  list,
  number,
  percent,
  text,
  z,
  type Definition,
  type Group,
} from '../../authoring/index.js';
import { audit, excessOf, settle } from './books.js';
import { Ledger } from './offer.js';
import { amount, fields, globals, held, MONEY, MOST_GOODS, notes, settings, tables, TREASURY } from './state.js';
import type { Context, Holder } from './state.js';

export { checkGood, type Ledger, type Move } from './offer.js';
export { amount, goodName, MONEY, MOST_GOODS, MOST_HELD, TREASURY, type Account } from './state.js';

type Settings = z.output<typeof settings>;

function describeTax({ tax, brackets, taxed }: Settings): string {
  if (!taxed || (tax === 0 && brackets.length === 0)) return '';
  const above = brackets.map(({ above, rate }) => `, ${percent(rate)} above ${above}`);
  return `Income is taxed at ${percent(tax)}${above.join('')}.`;
}

const amounts = z.record(z.string(), amount);

const interventions = {
  grant: {
    description: 'Gives each of the chosen new money or goods.',
    takes: amounts,
    apply(context: Context, given: z.output<typeof amounts>, chosen: Group<Holder>) {
      const ledger = new Ledger(context);
      for (const [asset, units] of Object.entries(given))
        chosen.forEach((agent) => ledger.issue(agent, units, asset, 'grant'));
    },
  },
};

function tailor({ goods, visible }: Settings): Definition<Ledger> {
  // The goods' columns are left out of the types, and reached through `held` and `add`.
  const columns = (field: object): object => Object.fromEntries(goods.map((good) => [good, field]));
  const accounts = defineMechanic({
    name: 'ledger',
    settings,
    fields: { ...fields, ...columns(integer({ min: 0, description: 'How many it holds.' })) },
    tables: { ...tables, funds: { ...tables.funds, ...columns(number({ min: 0 })) } },
    globals,
    notes,
    display: { colour: MONEY },
    offers: (context) => new Ledger(context),
    arrive(context) {
      const ledger = new Ledger(context);
      for (const asset of ledger.assets) ledger.book(asset, held(context.me, asset));
      context.me.opened = true;
    },
    depart(context) {
      const ledger = new Ledger(context);
      for (const asset of ledger.assets)
        ledger.transfer(context.me, TREASURY, ledger.balance(context.me, asset), asset, 'estate');
    },
    edited(context) {
      const ledger = new Ledger(context);
      for (const asset of ledger.assets) ledger.book(asset, excessOf(context, ledger, asset));
    },
    setup(context) {
      const ledger = new Ledger(context);
      // Both tables need their first rows, even in a world with no agents and no money.
      ledger.fund(TREASURY);
      ledger.book(MONEY, 0);
      ledger.issue(TREASURY, context.settings.treasury, MONEY, 'opening');
    },
    interventions,
    check({ interventions }) {
      for (const { given, refuse } of interventions)
        for (const asset of Object.keys(given))
          if (asset !== MONEY && !goods.includes(asset))
            refuse(`"${asset}" is neither money nor one of the ledger's \`goods\`.`, asset);
    },
    sees: { money: integer(), goods: list({ good: text(), units: integer() }, MOST_GOODS) },
    observe: ({ me }) => ({ money: me.money, goods: goods.map((good) => ({ good, units: held(me, good) })) }),
    describe(seen, { settings }) {
      const { currency, period, wage, basic_income, interest } = settings;
      const each = period === 1 ? 'each round' : `every ${period} rounds`;
      const holdings = seen.goods.flatMap(({ good, units }) => (units > 0 ? `, ${units} ${good}` : []));
      return [
        `You have ${seen.money} ${currency}${holdings.join('')}.`,
        describeTax(settings),
        wage > 0 && `You are paid a wage of ${wage} ${each}.`,
        basic_income > 0 && `You get a basic income of ${basic_income} ${each}.`,
        interest > 0 && `Your money earns ${+(100 * interest).toFixed(2)}% ${each}.`,
      ]
        .filter(Boolean)
        .join(' ');
    },
    advance(context) {
      const ledger = new Ledger(context);
      if ((context.clock.tick + 1) % context.settings.period === 0) settle(context, ledger);
      audit(context, ledger);
    },
    metrics: {
      money_supply: ({ tables }) => tables.assets.at(0).issued - tables.assets.at(0).retired,
      treasury: ({ tables }) => tables.funds.at(0).money,
      tax_revenue: ({ globals }) => globals.revenue,
    },
  });
  return visible ? accounts : { ...accounts, sees: {}, observe: undefined, describe: undefined };
}

export const ledger: Definition<Ledger> = defineTailored({
  name: 'ledger',
  description: 'Money and goods in whole units, with tax, wages, a basic income and interest. No unit is ever lost.',
  settings,
  worldwide: ['treasury', 'period', 'deficit', 'itemised', 'visible'],
  fixed: ['goods', 'treasury', 'visible'],
  interventions,
  tailor,
});
