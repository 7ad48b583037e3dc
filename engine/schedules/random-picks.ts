import { defineMechanic, inTurn, z } from '../authoring/index.js';

export const randomPicks = defineMechanic({
  name: 'random-picks',
  description: 'Agents are drawn at random, one at a time. Some act several times in a tick, and some not at all.',
  settings: z.strictObject({
    picks: z.int().min(1).max(100_000_000).optional().describe('Draws in a tick. By default, one for each agent.'),
  }),
  worldwide: ['picks'],
  batches({ eligible, random, settings }) {
    const agents = eligible();
    return [inTurn(agents.picks(random, settings.picks ?? agents.size))];
  },
});
