import { z } from 'zod';

import { edgeListOptions } from '../../files/edge-list.js';
import { expression, kinds, share } from './values.js';

const degree = z.number().min(0);

export const generators = {
  everyone: z.strictObject({}).describe('Everyone is exposed to everyone.'),
  random: z.strictObject({
    degree: z
      .union([degree, z.literal('all')], { error: 'expected a number of ties, or all' })
      .default(10)
      .describe('The mean number of ties.'),
  }),
  'small-world': z.strictObject({
    degree: degree.int().multipleOf(2, 'it must be even, with half of the ties on each side of the ring').default(10),
    rewire: share.default(0.1),
  }),
  'scale-free': z.strictObject({ links: z.int().min(1).default(5).describe('The ties that each newcomer makes.') }),
  lattice: z.strictObject({
    width: z.int().min(1).optional().describe('By default, the lattice is square.'),
    diagonal: z.boolean().default(false),
    wrap: z.boolean().default(false),
  }),
  blocks: z.strictObject({
    by: z.string().describe("A field or an expression that gives each agent's block."),
    within: degree.describe("The mean number of ties inside one's block."),
    between: degree.describe('The mean number of ties to other blocks.'),
  }),
  edges: z.strictObject({
    from: z.string().describe('An edge-list file.'),
    id: z.string().optional().describe("The population's field that holds the names in the file."),
    ...edgeListOptions,
  }),
};

export const network = z.strictObject({
  ...z.object(generators).partial().shape,
  kind: kinds.optional(),
  directed: z
    .boolean()
    .default(false)
    .describe('For `edges`, and for ties made later. A tie from A to B exposes A to B.'),
  weight: expression.optional().describe("Each tie's weight: an expression over its two ends, `me.age` and `age`."),
});

const position = {
  kind: kinds.optional(),
  wrap: z.boolean().default(false).describe('Whether opposite edges meet.'),
  x: expression.optional().describe('Where each agent starts. By default, at random.'),
  y: expression.optional(),
};

export const grid = z.strictObject({
  width: z.int().min(1),
  height: z.int().min(1).optional().describe('By default, the same as the width.'),
  radius: z.int().min(0).default(1).describe('How far an agent is exposed, in cells.'),
  diagonal: z.boolean().default(true).describe('Whether a cell has 8 neighbours, and not 4.'),
  shared: z.boolean().default(false).describe('Whether a cell can hold several agents.'),
  ...position,
});

export const plane = z.strictObject({
  width: z.number().positive().max(1e12),
  height: z.number().positive().max(1e12).optional().describe('By default, the same as the width.'),
  radius: z.number().positive().describe('How far an agent is exposed.'),
  ...position,
});
