import { defineMechanic, integer, inTurn, z } from '../authoring/index.js';

export const roundRobin = defineMechanic({
  name: 'round-robin',
  description: 'Agents act one at a time, always in the order of their ids.',
  settings: z.strictObject({
    turns: z.int().min(1).optional().describe('Turns in a tick; the next goes on from there. By default, one round.'),
  }),
  worldwide: ['turns'],
  globals: { last: integer({ initial: -1, description: 'The id of the agent who acted last.' }) },
  *batches({ eligible, globals, settings }) {
    for (let left = settings.turns ?? eligible().size; left > 0;) {
      const agents = eligible();
      if (agents.size === 0) return;
      const waiting = agents.filter(({ id }) => id > globals.last);
      const next = (waiting.size > 0 && settings.turns ? waiting : agents).top(left, ({ id }) => -id);
      globals.last = next.at(next.size - 1).id;
      left -= next.size;
      yield inTurn(next);
    }
  },
});
