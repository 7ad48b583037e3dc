import { readFileSync } from 'node:fs';

import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';

import { shippedSweep, sweepNames } from '../scenario/shipped.js';
import { designJsonSchema } from './json-schema.js';

const schema = z.fromJSONSchema(designJsonSchema());

test.each(sweepNames())('the JSON Schema of designs accepts %s', (name) => {
  expect(schema.safeParse(parse(readFileSync(shippedSweep(name), 'utf8'))).error).toBeUndefined();
});

test.each([
  'seed: 3',
  'vary: { trust: { from: 0, to: 1 } }',
  'arms: { a: { with: { netwrok: complete } } }',
  'outcomes: { a: { last: aware } }',
])('it refuses %s', (line) => {
  expect(schema.safeParse(parse(`scenario: rumour\n${line}`)).success).toBe(false);
});
