import { z } from 'zod';

import { NETWORK_METRICS, type NetworkMetric } from '../../networks/measures.js';
import { expression, kinds, share } from './values.js';

export const STATISTICS = [
  'count',
  'share',
  'sum',
  'mean',
  'spread',
  'median',
  'quantiles',
  'gini',
  'entropy',
  'histogram',
] as const;

export const metric = z.strictObject({
  ...(Object.fromEntries(STATISTICS.map((name) => [name, expression.optional()])) as Record<
    (typeof STATISTICS)[number],
    z.ZodOptional<typeof expression>
  >),
  value: expression.optional().describe('An expression about the whole world, over the metrics above it.'),
  of: z.string().optional().describe("A mechanic's metric, to split or narrow."),
  ties: z
    .enum(Object.keys(NETWORK_METRICS) as NetworkMetric[])
    .optional()
    .describe('A measure of a whole network.'),
  network: z.string().optional().describe('For `ties`: which network, if there are several.'),
  on: z.string().optional().describe('For assortativity and modularity: a field or an expression.'),
  by: z.string().optional().describe('A field or an expression to split by.'),
  where: expression.optional(),
  kind: kinds.optional(),
  at: z.array(share).min(1).max(100).optional().describe('For `quantiles`. By default 0.1, 0.25, 0.5, 0.75 and 0.9.'),
  bins: z.int().min(1).max(1_000).optional().describe('For `histogram`. By default 10.'),
  range: z.tuple([z.number(), z.number()]).optional().describe("For `histogram`. By default the field's own bounds."),
});
