import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { InputError } from '../engine/world/problems.js';
import { peopleIn } from './people.js';
import { workbook } from './workbook.js';

describe('workbooks', () => {
  test('follow the rules of CSV, and keep what their cells declare', () => {
    const rows = [
      ['Survey, wave 1'],
      [],
      ['Zip', ' Share ', 'Height', 'Voted', 'Joined'],
      ['007', { percent: 0.125 }, 1.234, true, { date: 43831 }],
      [],
      ['120', 'NA', null, false, { moment: 43831.5 }],
      [15, 0, '1.5', null, { time: 0.354166666666667 }],
    ];
    const { values, notes } = peopleIn('a.XLSX', workbook({ Empty: [], Cover: [['a']], People: rows }));
    expect(values).toEqual({
      zip: ['007', '120', '15'],
      share: [0.125, NaN, 0],
      height: [1.234, NaN, 1.5],
      voted: [1, 0, NaN],
      joined: ['2020-01-01', '2020-01-01T12:00:00', '08:30:00'],
    });
    expect(notes).toMatch(/sheet "People", and not "Cover"[^]*row 3 as the header[^]*1 blank row[^]*"1.5" as 1.5/);
  });

  const two = workbook({ First: [['a'], [1]], Second: [['b'], [2], [3], ['x']] });
  test.each([
    [{ sheet: 'second' }, /row 4, column "b" {2}"x" is not a number/],
    [{ sheet: 2 }, /row 4, column "b"/],
    [{ sheet: 'Secnd' }, /Did you mean "Second"/],
    [{ separator: ';' }, /`separator` does nothing/],
  ])('with %j', (options, message) => expect(() => peopleIn('a.xlsx', two, options)).toThrow(message));

  test('a file that is no workbook is refused', () => {
    expect(() => peopleIn('a.xlsx', 'a,b\n1,2\n')).toThrow(/a.xlsx {2}This cannot be read as an .xlsx/);
  });
});

describe('JSON', () => {
  const records = [
    { Age: 34, home: { town: 'Ely' }, tags: ['a', 'b\nc'] },
    { age: null, tags: [7], zip: '007' },
  ];
  const values = { age: [34, NaN], home_town: ['Ely', null], tags: ['a\nb c', '7'], zip: [null, '007'] };

  test.each([
    ['a.json', records],
    ['a.json', { count: 2, people: records }],
    ['a.json', `\ufeff${JSON.stringify(records).replace('null', 'NaN')}`],
    ['a.jsonl', records.map((record) => JSON.stringify(record)).join('\r\n\r\n')],
  ])('is flattened, case %#', (name, content) =>
    expect(peopleIn(name, content)).toMatchObject({ values, free: ['tags'] }),
  );

  test.each([
    ['{"x": {"a": 1}, "y": {"a": 2}}', { key: ['x', 'y'], a: [1, 2] }, 'column "key"'],
    ['[{"a": "12"}, {"a": 3}]', { a: [12, 3] }, 'read "12" as 12'],
    ['[{"a": [1, 2]}]', { a: ['1\n2'] }, 'lists in "a" as text'],
    ['[{"a": 1}, null]', { a: [1] }, '1 null row'],
    [
      '[{"a": 9007199254740993, "b": "x, 9007199254740993"}]',
      { a: ['9007199254740993'], b: ['x, 9007199254740993'] },
      'would lose digits',
    ],
  ])('says how it read %s', (text, expected, note) => {
    expect(peopleIn('a.json', text).values).toEqual(expected);
    expect(peopleIn('a.json', text).notes).toContain(note);
  });

  test('takes the settings of any table', () => {
    const { values } = peopleIn(
      'a.json',
      [
        { a: -99, b: 1, c: 1.234 },
        { a: 2, b: 2, c: '0,5' },
      ],
      { missing: [-99], text: ['b'] },
    );
    expect(values).toEqual({ a: [NaN, 2], b: ['1', '2'], c: [1.234, 0.5] });
  });

  test.each([
    ['a.json', '[\n{"a": 1,}]', /a.json:2:9 {2}This is not JSON/],
    ['a.json', '{"a": 1}\n{"a": 2}', /\.jsonl/],
    ['a.json', '{"a": {"0": 1, "1": 2}}', /orient="records"/],
    ['a.json', '[{"a": 1, "A": 2}]', /both named "a"/],
    ['a.json', '[{"name": "Ana"},\n{"age": True}]', /a.json:2:9 /],
    ['a.json', '[]', /no rows/],
    ['a.json', `[${'{"a":'.repeat(50)}1${'}'.repeat(50)}]`, /nested deeper/],
    ['a.jsonl', '{"a": 1}\n\n[1]', /row 3 {2}This is not an object/],
    ['a.jsonl', '{"a": 1}\n{"a": 2}\n{"a": "x"}', /row 3, column "a"/],
  ])('refuses case %#', (name, text, message) => expect(() => peopleIn(name, text)).toThrow(message));

  test('numbers and words come back as they were, whichever keys are absent', () => {
    const record = fc.record(
      { n: fc.double({ min: -1e15, max: 1e15, noNaN: true }), w: fc.stringMatching(/^x[a-c陈]{0,3}$/) },
      { requiredKeys: [] },
    );
    const property = fc.property(fc.array(record), (rest) => {
      const rows = JSON.parse(JSON.stringify([...rest, { n: 1, w: 'x' }]));
      expect(peopleIn('a.json', rows).values).toEqual({
        n: rows.map(({ n }) => n ?? NaN),
        w: rows.map(({ w }) => w ?? null),
      });
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('any JSON gives columns of one length, or an InputError', () => {
    const property = fc.property(fc.json(), (text) => {
      try {
        return new Set(Object.values(peopleIn('a.json', text).values).map((list) => list.length)).size === 1;
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
