import { z } from 'zod';

import { tableOptions } from '../../files/table.js';
import { scalar, time } from '../../scenario/schema/values.js';
import { namedOutcome } from '../calibration/schema.js';
import { arm, design, treatment } from '../schema.js';

/** The checks that run the contrast again in a changed world. */
export const RERUNS = [
  ...['schedules', 'networks', 'sizes', 'interaction', 'rules'],
  ...['blank-personas', 'shuffled-personas', 'wording', 'order', 'models'],
] as const;
/** Those of them for which either finding can be what a claim predicts. */
const CONTROLS = ['interaction', 'rules', 'blank-personas', 'shuffled-personas'] as const;
/** The checks that question the model outside a run. */
export const PROBES = ['observation', 'bias', 'spread', 'recognition'] as const;
export const CHECKS = ['claim', 'seeds', ...RERUNS, ...PROBES] as const;
export type CheckName = (typeof CHECKS)[number];
export type Rerun = (typeof RERUNS)[number];

const { scenario: _, ...changes } = treatment;
const change = z.strictObject(changes);
const side = z.strictObject({ ...changes, events: arm.shape.events }).nullish();
const { model: __, ...common } = changes;

export const audit = z.strictObject({
  description: z.string().optional(),
  ...common,
  ...design.pick({ scenario: true, seeds: true, branch: true }).shape,
  control: side.describe('By default, the scenario as it is.'),
  treatment: side,
  vary: design.shape.vary.describe('In place of `control` and `treatment`: one factor, with the value of each.'),
  outcome: namedOutcome,
  group: scalar.optional().describe('One group of a metric that is split.'),
  direction: z.enum(['higher', 'lower']).describe('Where the treatment is claimed to leave the outcome.'),
  negligible: z
    .number()
    .min(0)
    .optional()
    .describe("An effect that counts as none. By default, a fifth of the claim's."),
  expect: z.partialRecord(z.enum(CONTROLS), z.enum(['remains', 'vanishes'])).optional(),
  variants: z
    .partialRecord(z.enum(RERUNS), z.record(z.string(), change))
    .optional()
    .describe("For a check: named changes, in place of the audit's own."),
  otherModels: z.array(z.string()).optional(),
  experiment: z
    .array(z.string().min(2))
    .min(1)
    .optional()
    .describe('Words that would show that a model knows the study.'),
  respondents: z
    .strictObject({ questions: z.string(), from: z.string(), at: time.optional(), ...tableOptions })
    .optional()
    .describe("A survey's file, and a table of real people's answers to it."),
  probes: z.int().min(16).max(10_000).default(100).describe('The calls for `observation`, and for `bias`.'),
  only: z.array(z.enum(CHECKS)).min(1).optional(),
});

/** An audit, as its file has it. */
export type AuditDesign = z.input<typeof audit>;
export type Auditing = z.output<typeof audit>;
export type Change = z.output<typeof change>;
