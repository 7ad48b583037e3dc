import { z } from 'zod';

import { tableOptions } from '../../files/table.js';
import { agentCount, identifier } from './values.js';

const words = z.array(z.string()).min(1);
const shares = z.record(z.string(), z.number().min(0));

/** The mappings that a field can be written as, each under the key that marks it. */
export const fieldForms = {
  choice: z.strictObject({
    choice: z.record(
      z.string(),
      z.union([z.number().min(0), z.string()], { error: 'expected a weight of 0 or more, or an expression' }),
    ),
  }),
  quota: z.strictObject({ quota: shares, per: z.string().optional() }),
  shuffle: z.strictObject({ shuffle: z.string() }),
  bands: z.strictObject({ bands: z.string(), at: z.array(z.number()).min(1), labels: words.optional() }),
  names: z.strictObject({
    names: z.union([z.string(), words, z.strictObject({ given: words, family: words })], {
      error: 'expected any, an origin, a list of origins, or { given: […], family: […] }',
    }),
    gender: z.string().optional(),
  }),
};

const codebookEntry = z.strictObject({
  question: z.string().optional().describe('The wording of the question.'),
  labels: z.record(z.string(), z.coerce.string()).optional().describe('What each number stands for.'),
  missing: z
    .array(z.union([z.string(), z.number()]))
    .optional()
    .describe('Codes that mean a missing value in this column.'),
});

export const populationGroup = z.strictObject({
  name: z.string().optional().describe("Keeps this group's luck the same when groups are added before it."),
  kind: identifier.default('person'),
  count: agentCount
    .optional()
    .describe('From a table, rows are drawn with replacement. Without `count`, each is used once.'),
  from: z.string().optional().describe('A table, a cast, a recipe, or the name of a shipped cast or recipe.'),
  weight: z.string().optional().describe('The column that weights the draws.'),
  ...tableOptions,
  codebook: z.record(z.string(), codebookEntry).optional().describe("What the file's columns and codes mean."),
  rake: z.record(z.string(), shares).optional().describe('For some fields, the share that each value should have.'),
  households: z
    .strictObject({
      size: z.unknown().describe('How many live in a household, written like a field.'),
      shared: z.array(z.string()).default([]).describe('The fields that are drawn once for each household.'),
    })
    .optional(),
  fields: z
    .record(identifier, z.unknown())
    .default({})
    .describe(`Each is a value, an expression, a list of labels, or one of: ${Object.keys(fieldForms).join(', ')}.`),
  correlate: z
    .array(z.tuple([z.string(), z.string(), z.number().min(-1).max(1)]))
    .optional()
    .describe('Pairs of fields, each with its correlation: [income, trust, 0.3].'),
  grounding: z
    .strictObject({
      transcripts: z.string().optional().describe('A folder of .txt or .md files.'),
      by: z.string().optional().describe('The field whose values name those files.'),
      answers: words.optional().describe('The fields to quote as questions and answers.'),
    })
    .optional()
    .describe('What goes into the text field `grounding`.'),
});

export type PopulationGroup = z.output<typeof populationGroup>;
