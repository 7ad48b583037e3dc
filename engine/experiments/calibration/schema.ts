import { z } from 'zod';

import { tableOptions } from '../../files/table.js';
import { scalar, time } from '../../scenario/schema/values.js';
import { design, outcome, range, treatment } from '../schema.js';

export const targetsFile = z.strictObject({
  from: z.string(),
  time: z.string().optional().describe('The column of times. By default, one named time, tick, step, date or day.'),
  group: z
    .string()
    .optional()
    .describe('The column of groups. By default, one named group, or as the `by` of a metric.'),
  columns: z.record(z.string(), z.string()).optional().describe('The metric in each column. By default, its header.'),
  ...tableOptions,
});

/** A metric, which stands for its final value, or an outcome as a sweep has it. */
export const namedOutcome = z.union([z.string(), z.record(z.string(), z.unknown())], {
  error: 'expected a metric, or an outcome such as { peak: infected }',
}) as z.ZodType<string | z.infer<typeof outcome>>;

export const holdout = z.strictObject({
  groups: z.array(scalar).min(1).optional(),
  after: time.optional().describe('Targets later than this are held out.'),
});

export const calibration = z.strictObject({
  description: z.string().optional(),
  ...treatment,
  scenario: design.shape.scenario,
  ranges: z.record(z.string(), range).describe('The params to search, each with its bounds.'),
  targets: z.union([z.string(), z.record(z.string(), z.unknown())], { error: "expected a table's path" }).optional(),
  holdout: z
    .union([z.literal('none'), z.record(z.string(), z.unknown())], { error: 'expected none, { groups } or { after }' })
    .optional(),
  maximise: namedOutcome.optional(),
  minimise: namedOutcome.optional(),
  tolerance: z
    .union([z.number().min(0), z.record(z.string(), z.number().min(0))], {
      error: 'expected a number from 0 up, or one for each metric',
    })
    .optional()
    .describe("The error, in the metric's own units, that is acceptable besides chance."),
  points: z.int().min(4).optional().describe('In each round. By default, 20 for each param.'),
  rounds: z.int().min(1).max(20).default(3),
  seeds: z.int().min(3).default(8).describe('For each point of the search.'),
  freshSeeds: z.int().min(3).default(20).describe('For the test of the best point.'),
});

/** A calibration, as its file has it. */
export type CalibrationDesign = z.input<typeof calibration>;
export type Calibrating = z.output<typeof calibration>;
