import fc from 'fast-check';
import { defineMechanic, defineMind, ledger, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { recorded } from './recorded.js';
import { scripted } from './scripted.js';

const books = (settings, more = {}) => ({
  population: 3,
  schedule: 'simultaneous',
  mechanics: { ledger: settings },
  ...more,
});
const total = (values) => values.reduce((sum, value) => sum + value, 0);

describe('tax and payments', () => {
  test('each bracket taxes only the income above its edge, counted over the period', async () => {
    const brackets = [
      { above: 100, rate: 0.2 },
      { above: 500, rate: 0.5 },
    ];
    const employer = defineMechanic({
      name: 'employer',
      uses: { ledger },
      advance: ({ agents, ledger }) => agents.forEach((agent) => ledger.pay(undefined, agent, 50 + 150 * agent.id)),
    });
    const mechanics = { employer, ledger: { tax: 0.1, brackets, period: 2 } };
    const { column } = await recorded(books({}, { mechanics }), { ticks: 4 });
    expect(await column('earned')).toEqual([100, 400, 700]);
    expect(await column('taxes')).toEqual([2 * 10, 2 * (10 + 60), 2 * (10 + 80 + 100)]);
  });

  test('a change of the rate in mid-run alters what is paid from then on', async () => {
    const events = [{ at: 2, change: { 'ledger.tax': 0.09 } }];
    const { run } = await recorded(books({ wage: 100, tax: 0.2 }, { events }), { ticks: 4 });
    expect(run.metric('tax_revenue')).toEqual([0, 60, 120, 147, 174]);
  });

  test('interest compounds in whole units, and a basic income is not taxed', async () => {
    const { column } = await recorded(books({ interest: 0.29, basic_income: 7, tax: 0.5, start: { money: 100 } }), {
      ticks: 2,
    });
    expect(await column('money')).toEqual([182, 182, 182]);
  });

  test('a treasury that may not make money cuts all payments alike', async () => {
    const { column, result } = await recorded(books({ basic_income: '10 * (id + 1)', treasury: 30, deficit: false }), {
      ticks: 2,
    });
    expect(await column('money')).toEqual([5, 10, 15]);
    expect(result.metrics.money_supply).toBe(30);
  });

  test('a dividend is equal, and the remainder stays', async () => {
    const { column, result } = await recorded(books({ dividend: 'id > 0', treasury: 11 }), { ticks: 1 });
    expect([await column('money'), result.metrics.treasury]).toEqual([[0, 5, 5], 1]);
  });
});

describe('conservation', () => {
  test('arrivals, estates, grants and edits are booked', async () => {
    const events = [
      { at: 1, add: 2 },
      { at: 2, count: 1, remove: true },
      { at: 3, set: { money: 1 }, grant: { fish: 3 } },
    ];
    const metrics = { fish: { sum: 'fish' } };
    const { run } = await recorded(books({ goods: ['fish'], start: { money: 10, fish: 1 } }, { events, metrics }), {
      ticks: 4,
    });
    expect(run.metric('money_supply')).toEqual([30, 30, 50, 50, 14]);
    expect(run.metric('treasury')).toEqual([0, 0, 0, 10, 10]);
    expect(run.metric('fish')).toEqual([3, 3, 5, 4, 16]);
  });

  test('a world with nobody in it has books too', async () => {
    const { metrics } = await simulate('commons', { set: { agents: 0 }, ticks: 1 });
    expect(metrics).toMatchObject({ money_supply: 0, treasury: 0 });
  });

  test('a unit that bypasses the books ends the run', async () => {
    const leak = defineMechanic({
      name: 'leak',
      uses: { ledger },
      advance: ({ ledger }) => void ledger.fund('treasury').money++,
    });
    await expect(simulate(books({}, { mechanics: { leak, ledger: {} } }))).rejects.toThrow(
      'money is not conserved: accounts hold 1 more',
    );
  });

  test('an exchange is all or nothing, as a second method works it out', async () => {
    const party = fc.constantFrom(0, 1, 2, 'treasury', 'escrow');
    const odd = fc.constantFrom(-1, 0.5, NaN, Infinity, 2 ** 53);
    const amount = fc.oneof({ arbitrary: fc.nat(12), weight: 12 }, odd);
    const move = fc.record({ from: party, to: party, amount, asset: fc.constantFrom('money', 'fish') });
    const exchanges = fc.sample(fc.array(move, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 2_000 });
    const model = {
      money: { 0: 20, 1: 20, 2: 20, treasury: 0, escrow: 0 },
      fish: { 0: 20, 1: 20, 2: 20, treasury: 0, escrow: 0 },
    };
    let accepted = 0;
    const broker = defineMechanic({
      name: 'broker',
      uses: { ledger },
      advance({ agents, ledger }) {
        const account = (name) => (Number.isInteger(+name) ? agents.at(+name) : name);
        for (const moves of exchanges) {
          const left = structuredClone(model);
          const sound = moves.every(
            ({ from, asset, amount }) =>
              Number.isSafeInteger(amount) && amount >= 0 && (left[asset][from] -= amount) >= 0,
          );
          const refused = ledger.exchange(
            moves.map((each) => ({ ...each, from: account(each.from), to: account(each.to) })),
          );
          expect(!refused).toBe(sound);
          for (const { from, to, asset, amount } of sound ? moves : []) {
            model[asset][from] -= amount;
            model[asset][to] += amount;
          }
          accepted += +sound;
          const balances = (asset) => Object.keys(model[asset]).map((name) => ledger.balance(account(name), asset));
          expect([balances('money'), balances('fish')]).toEqual([
            Object.values(model.money),
            Object.values(model.fish),
          ]);
        }
      },
    });
    await simulate(books({}, { mechanics: { broker, ledger: { goods: ['fish'], start: { money: 20, fish: 20 } } } }), {
      ticks: 1,
    });
    expect(accepted).toBeGreaterThan(exchanges.length / 3);
  });

  /** Proposes any action, available or not, with arguments that are now and then absurd. */
  const reckless = defineMind({
    name: 'reckless',
    decide({ situations, random }) {
      for (const situation of situations.filter(({ actions }) => actions.length > 0)) {
        const { name, takes } = random.pick(situation.actions);
        const valueOf = ({ type, labels, table, optional }) => {
          if (optional && random.chance(0.7)) return undefined;
          if (type === 'reference')
            return random.pick(situation.references.filter((each) => each.table === table))?.target;
          if (type === 'category' || type === 'text') return random.pick(labels ?? ['fish', 'wares', 'gold']);
          if (type === 'flag') return random.chance(0.7);
          if (random.chance(0.15)) return random.pick([-1, 1.5, 2 ** 31 - 1, 2 ** 31, 1e300, Infinity]);
          return type === 'number' ? random.next() : random.integer(0, 12);
        };
        const given = Object.fromEntries(Object.entries(takes).map(([key, field]) => [key, valueOf(field)]));
        if (Object.entries(takes).every(([key, { optional }]) => optional || given[key] !== undefined))
          situation.act(name, given);
      }
    },
  });

  const everything = ({ money, tax, rent, book, good, schedule }) => ({
    population: 8,
    schedule: [schedule, { auction: { rent, newcomers: false } }],
    minds: [{ use: reckless }],
    mechanics: {
      transfers: {},
      commons: { collapse: 0, capacity: 300 },
      'double-auction': {
        values: [12, 9],
        costs: [2, 5],
        highest: 12,
        book,
        good,
        start: { side: "id % 2 == 0 ? 'buyer' : 'seller'" },
      },
      shops: { sells: 'id < 2', restock: 2, cost: 2, value: 8, overhead: 1 },
      pools: { goods: { fish: { units: 50, price: 2 } }, fee: 0.01 },
      production: { tasks: { smoke: { inputs: { fish: 2 }, outputs: { wares: 1 } }, haul: { wage: 9, takes: 2 } } },
      relay: {},
      bank: { year: 3 },
      ledger: { goods: ['fish', 'wares'], tax, basic_income: 1, start: { money, fish: 5 } },
    },
  });

  const monthly = ({ money, tax, schedule, rent }) => ({
    population: [{ count: 8 }, { kind: 'firm', count: 2 }],
    schedule,
    minds: [{ use: reckless }],
    events: [{ at: 5, where: 'id == 0 || id == 9', remove: true }],
    mechanics: {
      theft: {},
      election: { term: 3, prizes: [7] },
      governance: { articles: { 'ledger.tax': {}, 'government.purchases': {} } },
      households: {},
      government: {},
      firms: { good: 'wares', start: { price: 8, pay: 1 } },
      bank: { kind: ['person', 'firm'], year: 3, credit: 100 * rent },
      ledger: { kind: ['person', 'firm'], goods: ['fish', 'wares'], tax, basic_income: 1, start: { money, fish: 5 } },
    },
  });

  test.each([
    ['every market', everything, 'give harvest quote buy sell post rename begin attempt bid', 'trade rent harvest'],
    [
      'a governed economy',
      monthly,
      'plan post steal sanction stand elect amend move vote',
      'wage purchase profit loan fine',
    ],
  ])(
    'arbitrary intents in %s leave each balance what the recorded movements add up to',
    async (_, worldOf, verbs, causes) => {
      const worlds = fc.record({
        seed: fc.nat(),
        money: fc.constantFrom(20, 100, 2 ** 31 - 1),
        tax: fc.constantFrom(0, 0.33, 1),
        rent: fc.constantFrom(0, 12),
        book: fc.constantFrom('best', 'full'),
        good: fc.constantFrom(undefined, 'fish'),
        schedule: fc.constantFrom('simultaneous', 'shuffled'),
      });
      const tally = { proposed: 0, accepted: 0 };
      const whys = new Set();
      const holds = fc.asyncProperty(worlds, async ({ seed, ...world }) => {
        const { run, events, result } = await recorded(worldOf(world), { seed, ticks: 10 });
        const [moved, first, last] = [
          await events('ledger.moved'),
          await run.table('agents', { at: 0 }),
          await run.table('agents'),
        ];
        for (const asset of ['money', 'fish', 'wares']) {
          const held = new Map(first.map(({ id }) => [id, { money: world.money, fish: 5, wares: 0 }[asset]]));
          for (const { agent, detail } of moved.filter(({ detail }) => detail.asset === asset)) {
            const [from, to] = [agent ?? detail.from_fund, detail.to ?? detail.to_fund];
            if (from !== undefined) held.set(from, held.get(from) - detail.amount);
            if (to !== undefined) held.set(to, (held.get(to) ?? 0) + detail.amount);
            expect(from === undefined || held.get(from) >= 0).toBe(true);
          }
          for (const { id } of first) expect(held.get(id)).toBe(last.find((agent) => agent.id === id)?.[asset] ?? 0);
          if (asset === 'money') expect(total([...held.values()])).toBe(result.metrics.money_supply);
        }
        const actions = (await run.table('events')).filter(({ type }) =>
          verbs.split(' ').includes(type.split('.').at(-1)),
        );
        for (const { detail } of moved) whys.add(detail.why);
        tally.proposed += actions.length;
        tally.accepted += actions.filter(({ rejected }) => !rejected).length;
      });
      await fc.assert(holds, { seed: 1, numRuns: 12 });
      expect(tally.proposed).toBeGreaterThan(1_000);
      expect([...whys]).toEqual(expect.arrayContaining(causes.split(' ')));
      expect(tally.accepted / tally.proposed).toBeGreaterThan(1 / 3);
      expect(tally.accepted / tally.proposed).toBeLessThan(0.8);
    },
  );
});

describe('bad input', () => {
  test.each([
    [11, 10, 'there is not enough to give 11 coins'],
    [-1, 10, '"amount" must be a whole number of at least 1, not -1'],
    [2.5, 10, '"amount" must be a whole number of at least 1, not 2.5'],
    [2 ** 31, 10, 'not 2147483648'],
    [5, 2 ** 31 - 3, 'over the most that anyone can hold'],
  ])('a gift of %d between two who have %d is refused, and changes nothing', async (amount, money, reason) => {
    const scenario = { population: 2, mechanics: { transfers: {}, ledger: { start: { money } } } };
    const { reasons, column } = await scripted(scenario, [
      [[0, 'give', ({ seen }) => ({ to: seen.others[0], amount })]],
    ]);
    expect(reasons).toEqual([expect.stringContaining(reason)]);
    expect(await column('money')).toEqual([money, money]);
  });

  test.each([
    [{ ledger: { tax: 20 } }, '`tax` must be at most 1'],
    [{ ledger: { start: { money: 1.5 } } }, 'a whole number'],
    [{ ledger: { goods: ['taxes'] } }, 'uses that name itself'],
    [
      {
        ledger: {
          brackets: [
            { above: 9, rate: 0 },
            { above: 9, rate: 1 },
          ],
        },
      },
      'from the lowest to the highest',
    ],
    [{ commons: {} }, 'needs a "ledger" mechanic'],
    [{ commons: { good: 'fsh' }, ledger: { goods: ['fish'] } }, 'Did you mean "fish"?'],
  ])('%j is refused', async (mechanics, message) => {
    await expect(simulate(books({}, { mechanics }))).rejects.toThrow(message);
  });

  test('a kind with no account is named', async () => {
    await expect(simulate({ extends: 'bazaar', mechanics: { ledger: { kind: 'person' } } })).rejects.toThrow(
      'of the kind "firm", has no account',
    );
  });
});
