import fc from 'fast-check';
import { expect, test } from 'vitest';

import { compileExpression, constantOf } from './expression.js';
import { ExpressionError } from './vocabulary.js';

const NAMES = { params: { word: '"); throw 1; ("' }, numeric: new Set() };
const NOTHING = { fields: [], kinds: [], people: [], exposures: new Map(), functions: new Map(), reads: new Set() };
const compile = (source) => compileExpression(source, { ...NAMES, ...NOTHING }, { stream: '' });

/** `gap` is a missing number, and `unknown` a missing truth. Missing comes back as undefined. */
const valueOf = (source) => constantOf(source.replaceAll('unknown', '(gap > 0)').replaceAll('gap', '(1 / 0)'), NAMES);

test.each([
  ['missing(gap + 1) && missing(0 * gap) && missing(-gap) && missing(pow(gap, 0))', true],
  ['missing(max(gap, 1)) && missing(sqrt(-1)) && missing(log(0)) && missing(1 % 0)', true],
  ['missing(gap == gap) && missing(gap != 1) && missing(!unknown) && missing(gap in [1, 2])', true],
  ['missing(unknown ? 1 : 2) && missing(unknown ? "a" : "b")', true],
  ['missing(0)', false],
  ['gap ?? 4', 4],
  ['0 ?? 4', 0],
  ['unknown && false', false],
  ['false && unknown', false],
  ['unknown || true', true],
  ['true || unknown', true],
  ['missing(unknown && true) && missing(false || unknown)', true],
  ['2 in [1, 2] && !("a" in ["b"])', true],
  ['2 ** 10 + pow(2, -2) + clamp(7, 0, 1) + hours(1)', 4_625.25],
  ['$word', '"); throw 1; ("'],
])('%s is %j', (source, value) => expect(valueOf(source)).toBe(value));

test('arithmetic means what it does in JavaScript', () => {
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 4 },
      fc.integer({ min: -40, max: 40 }).map((value) => `${value / 4}`),
      fc.tuple(tie('term'), fc.constantFrom('+', '-', '*'), tie('term')).map((parts) => parts.join(' ')),
      fc.tuple(tie('term'), fc.constantFrom('/ 3', '% 7')).map(([left, rest]) => `(${left}) ${rest}`),
      fc.tuple(fc.constantFrom('min', 'max'), tie('term'), tie('term')).map(([f, a, b]) => `${f}(${a}, ${b})`),
      fc
        .tuple(tie('term'), fc.constantFrom('<', '>=', '==', '!='), tie('term'), tie('term'))
        .map(([a, how, b, c]) => `(${a} ${how} ${b} ? ${c} : ${a})`),
    ),
  }));
  fc.assert(
    fc.property(term, (source) => {
      fc.pre(source.length < 2_000);
      expect(valueOf(source) + 0).toBe(new Function('min', 'max', `return ${source}`)(Math.min, Math.max) + 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ...['process.exit(1)', 'globalThis', 'this', 'constructor', 'toString()', '$constructor', '$__proto__'],
  ...['"".constructor', 'abs.constructor("1")()', 'me["id"]', 'me?.id', 'abs`1`', '`${1}`', '/a/', '1n', 'null'],
  ...['(() => 1)()', 'new Date()', 'import("node:fs")', 'eval("1")', 'typeof 1', 'void 0', '1, 2', '1; 2'],
  ...['id = 1', 'id++', '({})', '[1]', 'max(...[1], 2)', '1 in [...[1]]', '1 << 2', '1 instanceof id', ''],
])('%j is refused', (source) => expect(() => compile(source)).toThrow(ExpressionError));

test('any run of tokens compiles or is refused as an expression', () => {
  const token = fc.constantFrom(..."1 'a' true id me . ( ) [ ] , ? : ?? && ! - == < in min count $word".split(' '));
  fc.assert(
    fc.property(fc.array(token, { maxLength: 7 }), (tokens) => {
      try {
        compile(tokens.join(' '));
      } catch (error) {
        expect(error).toBeInstanceOf(ExpressionError);
      }
    }),
    { seed: 1, numRuns: 2_000 },
  );
});
