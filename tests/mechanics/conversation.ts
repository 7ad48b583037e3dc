import { defineMechanic, integer, network, reference, text } from 'populace';

/** An agent speaks to a neighbour, who is called on to answer within the tick. */
export const conversation = defineMechanic({
  name: 'conversation',
  uses: { network },
  callDepth: 3,
  fields: { speaker: reference(), heard: text(), unanswered: integer() },
  sees: { to: reference(), heard: text() },
  observe({ me, network, random, batch }) {
    const to = batch.called ? me.speaker : network.of(me).pick(random);
    return to && { to, heard: batch.called ? me.heard : '' };
  },
  describe: ({ heard }) => heard,
  actions: {
    say: {
      description: 'Say something.',
      takes: { to: reference(), words: text() },
      resolve({ me, call }, { to, words }) {
        to.speaker = me;
        to.heard = words;
        if (!call(to)) me.unanswered++;
      },
    },
  },
  rule: ({ seen, act }) => act.say({ to: seen.to, words: 'Hello.' }),
});
