import { z } from 'zod';

import { agentCount, expression, kinds, share, time } from './values.js';

const ties = {
  network: z.string().optional(),
  to: expression.optional().describe('Which others. `me` is the chosen agent.'),
};

export const event = z.strictObject({
  name: z.string().optional(),
  at: time.optional().describe('When it happens. What is due at 0 is part of the starting state.'),
  every: time.optional().describe('Repeats it at this interval.'),
  when: expression.optional().describe('It happens the first time that this holds, from `at` on.'),
  repeat: z.boolean().optional().describe('With `when`: it happens after every tick in which that holds.'),
  change: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('New values of params, or of settings as mechanic.setting.'),
  kind: kinds.optional(),
  where: expression.optional().describe('Who can be chosen.'),
  count: agentCount.optional().describe('How many are chosen. By default, all.'),
  share: share.optional().describe('The share that is chosen.'),
  top: expression.optional().describe('Chooses those who rank highest by this, and not at random.'),
  per: z.string().optional().describe('Chooses that many in each group of this field.'),
  add: agentCount.optional().describe('Adds this many agents, who are then the chosen.'),
  like: z.string().optional().describe('The name of the population group that those added are drawn like.'),
  set: z.record(z.string(), expression.nullable()).optional().describe('New values for fields of the chosen.'),
  tie: z.strictObject({ ...ties, count: z.int().min(1).default(1), weight: z.number().min(0).optional() }).optional(),
  cut: z.strictObject(ties).optional(),
  remove: z.literal(true).optional(),
});
