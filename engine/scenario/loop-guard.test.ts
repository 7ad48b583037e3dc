import fc from 'fast-check';
import { expect, test } from 'vitest';

import { guardLoops, WATCH } from './loop-guard.js';

const evaluate = (code, watch = () => 1) => new Function(WATCH, `const out = []; ${code}; return out;`)(watch);
const guarded = (code, watch) => evaluate(guardLoops(code), watch);

test.each([
  'for (const key in { a: 1, b: 2 }) out.push(key)',
  'let i = 0; while (i < 3) out.push(i++); do out.push(i--); while (i > 0)',
  'let i = 0; do out.push(i); while (++i < 2) out.push("after")',
  'for (var i = 0; i < 3; i++); out.push(i)',
  'for (const a of [1, 2]) for (const b of [3, 4]) out.push(a * b);for (const c of [5]) out.push(c)',
  'a: b: for (let i = 0; i < 3; i++) for (;;) { out.push(i); if (i) continue a; continue b; }',
  'if (false) for (;;); else while (out.length < 2) out.push(1)',
  'const later = []; for (let i = 0; i < 3; i++) later.push(() => i); out.push(later.map((f) => f()))',
  'function* count() { for (let i = 0; i < 3; i++) yield i; } out.push(...count())',
  'switch (1) { case 1: for (;;) break; case 2: out.push(2) }',
  'for (const a of (() => { for (;;) return [1, 2]; })()) out.push(a)',
])('guarded code means the same: %s', (code) => expect(guarded(code)).toEqual(evaluate(code)));

test('loops nested in any way mean the same, and no line moves', () => {
  const FORMS = [
    (body) => `for(let i=0;i<2;i++)${body}`,
    (body) => `for(const k of [1,2])\n${body}`,
    (body) => `do ${body}while(out.length<9&&out.push(0));`,
    (body) => `while(out.length<4&&out.push(1))${body}`,
    (body, depth) => `l${depth}:for(const k in [1,2])if(out.length%2)continue l${depth};else ${body}`,
    (body) => `{${body}${body}}`,
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...FORMS), { maxLength: 5 }), (forms) => {
      const code = forms.reduce((body, form, depth) => form(body, depth), 'out.push(out.length);');
      expect(guarded(code)).toEqual(evaluate(code));
      expect(guardLoops(code).split('\n')).toHaveLength(code.split('\n').length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  'for (let i = 0; i < 5000; i++);',
  'let i = 0; while (i++ < 5000) continue;',
  'let i = 0; do {} while (i++ < 5000)',
  'for (const item of Array(5000)) {}',
  'for (const key in Array(5000).fill(0)) {}',
  'a: for (let i = 0; i < 5000; i++) for (;;) continue a;',
])('a long loop is watched: %s', (code) => {
  const watch = () => {
    throw new Error('endless');
  };
  expect(() => guarded(code, watch)).toThrow('endless');
});
