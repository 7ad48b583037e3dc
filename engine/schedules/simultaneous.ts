import { defineMechanic, together } from '../authoring/index.js';

export const simultaneous = defineMechanic({
  name: 'simultaneous',
  description: 'Everyone decides on the same frozen state, once a tick.',
  batches: ({ agents }) => [together(agents)],
});
