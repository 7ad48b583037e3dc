import { defineMechanic, integer, inTurn, reject, together, type Agent } from 'populace';

export const ledger = defineMechanic({
  name: 'ledger',
  fields: { coins: integer({ min: 0, initial: 10 }) },
  globals: { treasury: integer() },
  offers: ({ own, globals }) => ({
    balance: (agent: Agent) => own(agent).coins,
    charge(agent: Agent, coins: number) {
      own(agent).coins -= coins;
      globals.treasury += coins;
    },
  }),
  metrics: { treasury: ({ globals }) => globals.treasury },
});

/** A schedule that sells the tick's one turn to the highest bidder, at the second price. */
export const auction = defineMechanic({
  name: 'auction',
  uses: { ledger },
  persona: { eagerness: integer() },
  fields: { bid: integer({ optional: true }) },
  sees: { balance: integer() },
  observe: ({ me, ledger }) => ({ balance: ledger.balance(me) }),
  actions: {
    bid: {
      description: 'Bid for the floor.',
      takes: { coins: integer({ min: 0 }) },
      resolve({ me, ledger }, { coins }) {
        if (coins > ledger.balance(me)) return reject('you cannot pay that');
        me.bid = coins;
      },
    },
  },
  rule: ({ me, act }) => act.bid({ coins: me.eagerness }),
  *batches({ eligible, ledger }) {
    const agents = eligible();
    agents.update('bid', () => undefined);
    yield together(agents, { own: true });
    const [winner, second] = agents.top(2, ({ bid }) => bid);
    if (!winner) return;
    ledger.charge(winner, second?.bid ?? 0);
    yield inTurn(agents.filter((agent) => agent.is(winner)));
  },
});
