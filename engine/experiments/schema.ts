import { z } from 'zod';

import { tableOptions } from '../files/table.js';
import { scalar, time } from '../scenario/schema/values.js';
import { limits } from '../world/limits.js';

const params = z.record(z.string(), scalar);
const mapping = z.record(z.string(), z.unknown());
const scenario = z.union([z.string(), mapping], { error: "expected a path or a shipped scenario's name" });

/** What a whole sweep, or one arm of it, can change about its scenario. */
export const treatment = {
  scenario: scenario.optional().describe("A path, or a shipped scenario's name."),
  set: params.nullish().describe('Values of params.'),
  mind: z.string().optional().describe("Every agent's mind."),
  model: z.string().optional().describe("A model's name, or a role that --model fills."),
  schedule: z.unknown().optional().describe("In place of the scenario's schedule."),
  with: mapping.nullish().describe('Any sections of a scenario, merged in as by `extends`.'),
  ticks: z.int().min(0).max(limits.ticks).optional(),
};

export const arm = z.strictObject({
  ...treatment,
  events: z.array(mapping).nullish().describe("Interventions, added to the scenario's."),
  observed: z.record(z.string(), z.number()).optional().describe('Outcomes seen in the real world, to show beside it.'),
});

export const steps = z.strictObject({ from: z.number(), to: z.number(), step: z.number().positive() });

export const range = z.strictObject({
  from: z.number(),
  to: z.number(),
  whole: z.boolean().optional().describe('Takes whole numbers only.'),
  log: z.boolean().optional().describe('Spreads the values evenly in their logarithm.'),
});

const sample = z.strictObject({
  points: z.int().min(2),
  ranges: z.record(z.string(), range),
  seed: scalar.optional().describe('Of the design itself.'),
});

export const outcome = z.strictObject({
  final: z.string().optional().describe("A metric's last value."),
  peak: z.string().optional().describe('Its highest value.'),
  value: z.string().optional().describe('Its value `at` a time.'),
  change: z.string().optional().describe('Its change `from` a time `to` another. By default, the start and the end.'),
  until: z.string().optional().describe('The time until it `reaches` a threshold, or `falls` to one.'),
  at: time.optional(),
  from: time.optional(),
  to: time.optional(),
  reaches: z.number().optional(),
  falls: z.number().optional(),
  takeoff: z.number().optional().describe('The value from which a run counts as having taken off.'),
});

export const rowsFile = z.strictObject({
  from: z.string(),
  columns: z.array(z.string()).min(1).optional().describe('The columns that are params. By default, all.'),
  ...tableOptions,
});

export const design = z.strictObject({
  description: z.string().optional(),
  ...treatment,
  scenario,
  seeds: z
    .union(
      [
        z.int().min(1),
        z.array(z.union([z.string(), z.number()])).min(1),
        z.strictObject({ from: z.int(), count: z.int().min(1) }),
      ],
      { error: 'expected a number of seeds from 1 up, a list of seeds, or { from, count }' },
    )
    .optional(),
  arms: z.record(z.string(), arm.nullable()).optional(),
  baseline: scalar.optional().describe('The arm that the others are compared with, or none. By default, the first.'),
  branch: time.optional().describe('When the arms part. Up to then they share one run.'),
  vary: z
    .record(z.string(), z.union([z.array(scalar), mapping], { error: 'expected a list, or { from, to, step }' }))
    .optional(),
  latin: sample.optional(),
  sobol: sample.optional(),
  rows: z
    .union([z.string(), z.array(params), mapping], { error: "expected a table's path, or a list of rows" })
    .optional(),
  outcomes: z.record(z.string(), outcome).optional(),
  source: z.string().optional().describe("Where the arms' `observed` values come from."),
});

/** A sweep's design, as its file has it. */
export type Design = z.infer<typeof design>;
export type Range = z.infer<typeof range>;
export type Arm = z.infer<typeof arm>;
export type OutcomeEntry = z.infer<typeof outcome>;
