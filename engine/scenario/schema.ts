import { z } from 'zod';

import { edgeListOptions } from '../files/edge-list.js';
import { tableOptions } from '../files/table.js';
import { limits } from '../world/limits.js';

/** The shapes of a scenario's sections. They serve the checks, the types and the JSON Schema for editors. */

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a number, true or false, or text' });
const expression = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a value or an expression' });
const time = z.union([z.string(), z.int().min(0)], {
  error: 'expected a whole number of steps, a length of time such as 1d 9h, or a date',
});
const agentCount = z.int().min(0).max(limits.agents);

export const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;
const identifier = z
  .string()
  .regex(IDENTIFIER, 'a name has letters, digits and _ only, and starts with a letter. Rename it.');

export const kinds = z.union([z.string(), z.array(z.string()).min(1)], {
  error: 'expected a kind, or a list of kinds',
});

export const describedParam = z.strictObject({
  default: scalar,
  description: z.string().optional(),
  options: z.array(scalar).min(1).optional().describe('The only values that it can take.'),
});

export const clock = z.strictObject({
  start: z.string().optional().describe('The date of the start, such as 2027-02-13T06:00.'),
  step: z.string().optional().describe('The length of a tick, such as 10m.'),
  run: time.optional().describe('A number of ticks, a length of time, or a date. By default, 100 ticks.'),
});

const share = z.number().min(0).max(1);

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

/** The keys that the engine reads in an entry of `mechanics`, `schedule` or `minds`. The others are settings. */
const entry = {
  start: z.record(z.string(), expression.nullable()).default({}).describe("Starting values of its agents' fields."),
};
const use = z.string().describe('A built-in name, or the path of a TypeScript module.');
const where = expression.optional().describe('Which agents it is for.');
export const entries = {
  mechanic: z.object({ use: use.optional(), kind: kinds.optional(), ...entry }),
  schedule: z.object({
    kind: kinds.optional(),
    where,
    mechanics: z.array(z.string()).optional().describe('The mechanics that its turns are for. By default, all.'),
    ...entry,
  }),
  mind: z.object({ use, where, ...entry }),
};

const ties = {
  network: z.string().optional(),
  to: expression.optional().describe('Which others. `me` is the chosen agent.'),
};

export const event = z.strictObject({
  name: z.string().optional(),
  at: time.optional().describe('When it happens. What is due at 0 is part of the starting state.'),
  every: time.optional().describe('Repeats it at this interval.'),
  when: expression.optional().describe('It happens the first time that this holds.'),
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
  by: z.string().optional().describe('A field or an expression to split by.'),
  where: expression.optional(),
  kind: kinds.optional(),
  at: z.array(share).min(1).max(100).optional().describe('For `quantiles`. By default 0.1, 0.25, 0.5, 0.75 and 0.9.'),
  bins: z.int().min(1).max(1_000).optional().describe('For `histogram`. By default 10.'),
  range: z.tuple([z.number(), z.number()]).optional().describe("For `histogram`. By default the field's own bounds."),
});

const section = z.unknown().optional();
const named = z.record(identifier, z.unknown()).nullish();

/** The top level. Each section is checked apart, so that a fault in one hides none in another. */
export const outline = z.strictObject({
  $schema: z.string().optional(),
  extends: z.string().optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  params: named,
  clock: section,
  stop: expression.nullish().describe('Ends the run after the first tick in which this holds.'),
  population: section,
  network: section,
  networks: named,
  grid: section,
  plane: section,
  schedule: section,
  mechanics: z.record(z.string(), z.unknown()).nullish(),
  minds: z.array(z.unknown()).nullish(),
  events: z.array(z.unknown()).nullish(),
  metrics: named,
});
