import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../world/problems.js';
import { readEdgeList, type EdgeListOptions } from './edge-list.js';

type Options = EdgeListOptions & { directed?: boolean };

const read = (text: string, options?: Options) =>
  readEdgeList(Buffer.from(text), 'ties.txt', { directed: false, ...options });

function tiesOf(text: string, options?: Options) {
  const { nodes, from, to, weights } = read(text, options);
  return Array.from(from, (source, tie) => `${nodes[source]}>${nodes[to[tie]]}${weights ? `:${weights[tie]}` : ''}`);
}

test.each([
  '1 2 0.5\n2 10 3',
  '\ufeff% a "comment\r\n  10   2\t3 \r\n\r\n# another\r\n1\t2\t0.5\r\n',
  '1 2 0,5\n2 10 3\n',
  '1, 2, 0.5,\n2, 10, 3,\n',
  'sep=;\nSource;Target;Weight\n1;2;0,5\n2;10;3\n',
  'Friends, 2018\n\nweight,to,from\n50%,2,1\n3,10,2\n',
  '"","from","to","weight"\n"1","1","2",0.5\n"2","2","10",3\n',
  'Source,Target,Type,Id,Weight\n1,2,Undirected,0,0.5\n2,10,Undirected,1,3\n',
  'wer wen wieviel\n1 2 0.5\n2 10 3\n',
  "1 2 {'weight': 0.5}\n2 10 {'weight': 3}\n",
])('reads %j', (text) => expect(tiesOf(text)).toEqual(['1>2:0.5', '2>10:3']));

test('names may have spaces, quotes and any script', () => {
  expect(tiesOf('node1,node2\nAnn Lee, "Ray, ""Bo"""\n陈,Zoe\u0308\nZoë,Ann Lee\n')).toEqual([
    'Ann Lee>Ray, "Bo"',
    'Ann Lee>Zoë',
    'Zoë>陈',
  ]);
});

test('nodes are in numeric order only if all are whole numbers', () => {
  expect(read('10 9\n007 7\n99999999999 9\n').nodes).toEqual(['007', '7', '9', '10', '99999999999']);
  expect(read('10 9\nb B\n').nodes).toEqual(['10', '9', 'B', 'b']);
});

test('repeats and self-ties are left out and counted', () => {
  const text = 'a b 1\nb a 4\na b 2\nc c 1\n';
  expect(tiesOf(text)).toEqual(['a>b:4']);
  expect(tiesOf(text, { directed: true })).toEqual(['a>b:2', 'b>a:4']);
  expect(read(text).nodes).toEqual(['a', 'b', 'c']);
  expect(read(text).notes.join()).toMatch(/1 self-tie, first on line 4.*2 repeated ties.*largest weight of 1 tie/);
});

test('a first line that may be a header is reported, and the setting decides', () => {
  const text = 'wer,wen\nAnn,Bob\n';
  expect(read(text).notes.join()).toMatch('`header: true`');
  expect(tiesOf(text, { header: true })).toEqual(['Ann>Bob']);
  expect(tiesOf('from to\na b\n', { header: false })).toEqual(['a>b', 'from>to']);
  expect(tiesOf('user1 user2\nuser3 user4\n')).toHaveLength(2);
  expect(read('Wave 1\n1 2\n2 3\n').notes.join()).toMatch('"Wave" as the name of a node');
});

test('times are not taken for weights', () => {
  expect(tiesOf('from,to,time\n1,2,1999\n')).toEqual(['1>2']);
});

test.each([
  ['1 2\n3\n4 5\n', /ties.txt, line 2.*two nodes/],
  ['1 2\n3 4 5\n', /line 2.*3 cells/],
  ['0 1 0 1\n1 0 1 0\n', /line 1.*4 cells/],
  ['1 2 1\n3 4\n', /line 2.*no weight/],
  ['1 2 1\n3 4 -1\n', /line 2.*below 0/],
  ['1 2 1\n3 4 x\n', /line 2.*not a number/],
  ['1;2;1.234\n', /line 1.*`decimal/],
  ['a,b\n"c,d\ne,f\n', /line 2.*quote/],
  ['# nothing\nsource,target\n', /no ties/],
  ['%%MatrixMarket matrix\n3 3 1\n1 2\n', /another format/],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

test('agrees with a set of ties, in any order of the lines', () => {
  const pairs = fc.array(fc.tuple(fc.nat(12), fc.nat(12)), { minLength: 1, maxLength: 60, size: 'max' });
  const property = fc.property(pairs, fc.constantFrom(' ', '\t', ',', ';'), fc.boolean(), (listed, gap, directed) => {
    const lines = listed.map((pair) => pair.join(gap));
    const expected = listed
      .filter(([a, b]) => a !== b)
      .map(([a, b]) => (directed || a < b ? `${a}>${b}` : `${b}>${a}`));
    const ties = tiesOf(lines.join('\n'), { directed });
    expect(ties.toSorted()).toEqual([...new Set(expected)].sort());
    expect(tiesOf(lines.toReversed().join('\n'), { directed })).toEqual(ties);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('any text gives ties between its nodes, or an InputError', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab01.,;"  \t\n\n#{}'), maxLength: 30, size: 'max' });
  const property = fc.property(text, fc.constantFrom(undefined, true, false), (written, header) => {
    try {
      const { nodes, from, to } = read(written, { header });
      return from.every((source, tie) => source < to[tie] && to[tie] < nodes.length);
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
