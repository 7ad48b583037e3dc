import { category, defineMechanic, grid, number, percent, z } from '../authoring/index.js';

export const segregation = defineMechanic({
  name: 'segregation',
  description: 'Schelling: people move house when too few of their neighbours are like them.',
  settings: z.strictObject({
    wanted: z.number().min(0).max(1).default(0.3).describe('The share of like neighbours that an agent wants.'),
  }),
  uses: { grid },
  fields: { group: category(['red', 'blue']) },
  start({ me, random }) {
    me.group = random.pick(['red', 'blue']);
  },
  sees: { alike: number({ optional: true }) },
  observe: ({ me, grid }) => ({ alike: grid.of(me).shareOf('group', me.group) }),
  describe: ({ alike }) =>
    alike === undefined ? 'You have no neighbours.' : `${percent(alike)} of your neighbours are like you.`,
  abstain: 'Stay where you are.',
  actions: {
    move: {
      description: 'Move to a vacant home.',
      resolve: ({ me, grid, random }) => grid.moveToVacancy(me, random),
    },
  },
  rule({ seen: { alike }, settings, act }) {
    if (alike !== undefined && alike < settings.wanted) act.move();
  },
  metrics: {
    similarity: ({ agents, grid }) => agents.mean((agent) => grid.of(agent).shareOf('group', agent.group)),
  },
});
