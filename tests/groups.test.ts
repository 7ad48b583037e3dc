import { defineMechanic, integer, number, simulate, text } from 'populace';
import { expect, test } from 'vitest';

async function chosen(field) {
  let ids;
  const sieve = defineMechanic({
    name: 'sieve',
    fields: { whole: integer({ optional: true }), real: number({ optional: true }), word: text() },
    advance({ agents, remove }) {
      agents.forEach((agent) => (agent.whole = agent.real = agent.id === 1 ? undefined : agent.id));
      remove(agents.at(2));
      ids = agents.between(field, -Infinity, 4).map(({ id }) => id);
    },
  });
  await simulate({ population: 7, clock: { run: 1 }, schedule: 'simultaneous', mechanics: { sieve: { use: sieve } } });
  return ids;
}

test.each(['whole', 'real'])(
  'between keeps its bounds, and leaves out the missing and the removed (%s)',
  async (field) => {
    expect(await chosen(field)).toEqual([0, 3, 4]);
  },
);

test('between refuses a field that is no number', async () => {
  await expect(chosen('word')).rejects.toThrow('declared with number() or integer()');
});
