import { z } from 'zod';

import { tableOptions } from '../../files/table.js';
import { agentCount, identifier } from './values.js';

export const fieldSource = z.strictObject({
  choice: z.record(z.string(), z.number().min(0)).optional().describe('Labels, each with its weight.'),
  shuffle: z.string().optional().describe("A field whose values are dealt out again among the group's agents."),
});

export const populationGroup = z.strictObject({
  name: z.string().optional().describe("Keeps this group's luck the same when groups are added before it."),
  kind: identifier.default('person'),
  count: agentCount
    .optional()
    .describe('With `from`, rows are drawn with replacement. Without `count`, each is used once.'),
  from: z.string().optional().describe('A CSV file.'),
  weight: z.string().optional().describe('The column that weights the draws.'),
  ...tableOptions,
  fields: z
    .record(identifier, z.unknown())
    .default({})
    .describe('Each is a value, an expression, a list of labels to draw from, { choice: … } or { shuffle: … }.'),
});
