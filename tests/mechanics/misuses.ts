import { category, defineMechanic, defineMind, integer, neighbours, number, reference, z } from 'populace';

import { ledger } from './auction.js';

/** Never run. It fails to compile if the types let one of these mistakes through. */
export const mechanic = defineMechanic({
  name: 'misuses',
  settings: z.strictObject({ rate: z.number() }),
  uses: { neighbours, ledger },
  persona: { age: number() },
  fields: { mood: category(['calm', 'cross']), friend: reference() },
  sees: { crowd: integer() },
  observe({ me, neighbours }) {
    // @ts-expect-error -- observing changes nothing
    me.mood = 'calm';
    return { crowd: neighbours.of(me).size };
  },
  actions: {
    pay: {
      description: 'Pay.',
      takes: { coins: integer() },
      resolve({ me, ledger }, { coins }) {
        // @ts-expect-error -- not one of the labels
        me.mood = 'glad';
        // @ts-expect-error -- a persona is read-only
        me.age = 1;
        // @ts-expect-error -- a stored reference can be missing
        ledger.charge(me.friend, coins);
        // @ts-expect-error -- the ledger does not offer this
        ledger.mint(me);
      },
    },
  },
  rule(context) {
    const { act, seen, settings } = context;
    // @ts-expect-error -- a rule knows only what it saw
    void context.agents;
    // @ts-expect-error -- not in `sees`
    void seen.noise;
    // @ts-expect-error -- not a setting
    void settings.speed;
    // @ts-expect-error -- not an action
    act.steal();
    // @ts-expect-error -- an argument of the wrong type
    act.pay({ coins: 'two' });
  },
});

export const mind = defineMind({
  name: 'misuses',
  decide(context) {
    // @ts-expect-error -- a mind knows only what it was exposed to
    void context.agents;
    // @ts-expect-error -- a question is JSON
    context.ask(() => 1);
  },
});
