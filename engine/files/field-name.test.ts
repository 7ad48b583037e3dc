import { parseExpressionAt } from 'acorn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldName } from './field-name.js';

test.each([
  [' Net income (€) ', 'net_income'],
  ['GRO\u0308SSE', 'grösse'],
  ['年龄', '年龄'],
  ['आयु वर्ग', 'आयु_वर्ग'],
  ['2018', '_2018'],
  ['Class', 'class_'],
  ['__proto__', '__proto___'],
  ['#', '_'],
])('%s is named %s', (header, name) => expect(fieldName(header)).toBe(name));

test('any header gives an identifier, which is its own field name', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (header) => {
    const name = fieldName(header);
    expect(parseExpressionAt(name, 0, { ecmaVersion: 'latest' })).toMatchObject({ type: 'Identifier', name });
    expect(fieldName(name)).toBe(name);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
