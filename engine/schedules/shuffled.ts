import { defineMechanic, inTurn } from '../authoring/index.js';

export const shuffled = defineMechanic({
  name: 'shuffled',
  description: 'Everyone acts once a tick, one at a time, in a new random order.',
  batches: ({ agents, random }) => [inTurn(agents.shuffled(random))],
});
