import { defineMechanic, integer, number, percent, z } from '../../authoring/index.js';
import { amount, ledger } from '../ledger/index.js';

export const relay = defineMechanic({
  name: 'relay',
  description:
    'One job at a time, in steps. Whoever has the turn tries the next, and those who did the steps share a reward.',
  settings: z.strictObject({
    steps: z.int().min(1).max(1000).default(3).describe('The steps of a job.'),
    reward: amount.default(90).describe('The taxed pay for a finished job, in new money.'),
    skill: z.number().min(0).max(1).default(0.5).describe("The chance that this agent's try succeeds."),
  }),
  worldwide: ['steps', 'reward'],
  uses: { ledger },
  fields: { contributed: integer({ description: 'The steps of the present job that it did.' }) },
  globals: { step: integer(), finished: number() },
  sees: { step: integer(), skill: number() },
  observe: ({ globals, settings }) => ({ step: globals.step, skill: settings.skill }),
  describe: ({ step, skill }, { settings: { steps, reward } }) =>
    `The turn is yours. ${step} of the job's ${steps} steps are done, and your chance of doing the next is ${percent(skill)}. ` +
    `Those who did the steps share ${reward} when it is finished.`,
  actions: {
    attempt: {
      description: 'Try the next step.',
      resolve({ me, agents, ledger, globals, settings, random }) {
        if (!random.chance(settings.skill)) return;
        me.contributed++;
        if (++globals.step < settings.steps) return;
        agents.forEach((agent) => {
          ledger.pay(undefined, agent, Math.floor((settings.reward * agent.contributed) / globals.step), 'reward');
          agent.contributed = 0;
        });
        globals.step = 0;
        globals.finished++;
      },
    },
  },
  rule: ({ act }) => act.attempt(),
  metrics: { finished: ({ globals }) => globals.finished },
});
