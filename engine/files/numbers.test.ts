import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isNumber, readNumber } from './numbers.js';

test.each([
  ['1.234', 1.234, 1234],
  ['0.234', 0.234, NaN],
  ['1.234,5', NaN, 1234.5],
  ['33.3%', 0.333, NaN],
  ['−1,5E-3', NaN, -0.0015],
  ['-$1,200.50', -1200.5, NaN],
  ['.5', 0.5, NaN],
  ['٣٫٥', 3.5, NaN],
  ['４２', 42, 42],
])('%s is %d with a decimal point and %d with a comma', (cell, point, comma) => {
  expect(readNumber(cell)).toMatchObject({ point, comma });
});

test.each(['12,5k', '1,2,3', '31.01.2024', '18-24', '0x10', '1e999', 'Infinity', '.', '%', '--1', '12 34'])(
  '%s is no number',
  (cell) => expect(isNumber(readNumber(cell))).toBe(false),
);

test('reads every double as JavaScript writes it', () => {
  const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
    return readNumber(String(value)).point === value;
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['en-US', 'point'],
  ['en-IN', 'point'],
  ['de-CH', 'point'],
  ['de-DE', 'comma'],
  ['fr-FR', 'comma'],
  ['sv-SE', 'comma'],
] as const)('reads numbers as Intl writes them for %s', (locale, mark) => {
  const format = new Intl.NumberFormat(locale);
  const property = fc.property(fc.integer(), (units) => readNumber(format.format(units / 1000))[mark] === units / 1000);
  fc.assert(property, { seed: 1 });
});
