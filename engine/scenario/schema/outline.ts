import { z } from 'zod';

import { expression, identifier, scalar, time } from './values.js';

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

const words = z.string().trim().min(1, 'write a sentence here, or leave the key out');

export const validation = z
  .strictObject({
    against: words.optional().describe('The data from real people that this world was compared with.'),
    result: words.optional().describe('How that came out, with where it did not fit.'),
    verified: words.optional().describe('The theory that it reproduces. That checks the code, and is no validation.'),
  })
  .refine(({ against, result }) => (against === undefined) === (result === undefined), {
    error: 'give `against` and `result` together: the data that the world was compared with, and how that came out',
  });

const section = z.unknown().optional();
const named = z.record(identifier, z.unknown()).nullish();

/** The top level. Each section is checked apart, so that a fault in one hides none in another. */
export const outline = z.strictObject({
  $schema: z.string().optional(),
  extends: z.string().optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  validation: validation.nullish().describe('What this world was tested against. Reports and replays state it.'),
  premise: z.string().nullish().describe('What language models are told of their situation. It can hold $params.'),
  persona: z
    .union([z.array(z.string()), z.record(z.string(), z.string().nullable())], {
      error: 'expected a list of fields, or a mapping of fields to their wording',
    })
    .nullish()
    .describe('The fields that a language model is shown of its agent.'),
  shufflePersonas: z
    .boolean()
    .nullish()
    .describe("A control: a model is shown another agent's persona, with its own name."),
  llm: z.record(z.string(), z.unknown()).nullish().describe('Settings for every mind that asks a language model.'),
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
  surveys: named,
  public: z.array(z.string()).nullish().describe('The imported fields and networks that a shareable copy may hold.'),
});
