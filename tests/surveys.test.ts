import { readFileSync } from 'node:fs';

import { importPersonas, samplePersonas, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const SURVEY = 'id,view,age,town\n1,1,9,Ayr\n2,2,40,refused\n3,9,70,Ely\n4,1,,Ely\n';
const codebook = {
  View: { question: 'Where do you stand?', labels: { 1: 'left', 2: 'right' }, missing: [9] },
  town: { missing: ['refused'] },
};

const scenarioOf = (group, text = SURVEY) => ({
  population: { from: workspace({ 'survey.csv': text }).path('survey.csv'), ...group },
  schedule: 'simultaneous',
});
const column = (rows, name) => rows.map((row) => row[name]);

test('a codebook labels numbers, and makes codes missing in their own column alone', async () => {
  const scenario = scenarioOf({ codebook, fields: { twice: 'view * 2' } });
  const rows = await (await recorded(scenario, { ticks: 0 })).table('agents');
  expect(['view', 'view_label', 'twice', 'age', 'town'].map((name) => column(rows, name))).toEqual([
    [1, 2, null, 1],
    ['left', 'right', null, 'left'],
    [2, 4, null, 2],
    [9, 40, 70, null],
    ['Ayr', null, 'Ely', 'Ely'],
  ]);
  expect(samplePersonas(scenario).notes.join()).toMatch(/"view": the codebook makes 1 of/);
});

test('groups have their labels, a missing group, and a count of respondents', async () => {
  const metrics = { age: { mean: 'age', by: 'view' } };
  const result = await simulate({ ...scenarioOf({ codebook, count: 500 }), metrics }, { ticks: 0 });
  expect(result.metrics).toMatchObject({
    ...{ 'age[left]': 9, 'age[right]': 40, 'age[(missing)]': 70 },
    ...{ 'age.respondents[left]': 2, 'age.respondents[right]': 1, 'age.respondents[(missing)]': 1 },
  });
});

describe('raking', () => {
  // Each field is 1 for half of the rows, and agrees with each other field in 70% of them.
  const cells = {
    '0,0,20': 11,
    '1,1,60': 11,
    '1,0,20': 3,
    '0,1,20': 3,
    '0,0,60': 3,
    '0,1,60': 3,
    '1,0,60': 3,
    '1,1,20': 3,
  };
  const text = `a,b,age\n${Object.entries(cells)
    .map(([row, copies]) => `${row}\n`.repeat(10 * copies))
    .join('')}`;
  const fields = { band: { bands: 'age', at: [40], labels: ['young', 'old'] }, luck: 'chance(0.5)' };
  const raked = (rake, from = text) => samplePersonas(scenarioOf({ count: 1_000, fields, rake }, from)).rows();

  test('brings three correlated fields, each ten points off, within half a point', () => {
    const rows = raked({ a: { 0: 0.4, 1: 0.6 }, b: { 0: 60, 1: 40 }, band: { young: 0.4, old: 0.6 } });
    for (const holds of [({ a }) => a === 1, ({ b }) => b === 0, ({ band }) => band === 'old'])
      expect(Math.abs(rows.filter(holds).length - 600)).toBeLessThan(5);
  });

  test('leaves those who did not answer their share', () => {
    const values = column(raked({ a: { 0: 0.2, 1: 0.8 } }, 'a,age\n0,1\n1,1\n,1\n,1\n'), 'a');
    expect([0, 1, null].map((value) => values.filter((each) => each === value).length)).toEqual([100, 400, 500]);
  });

  test.each([
    [{ a: { 0: 0.5, 1: 0.7 } }, 'add up to 1.2'],
    [{ a: { 0: 0.5, 1: 0.3, 2: 0.2 } }, 'no respondent has "2"'],
    [{ a: { 0: 1 } }, 'have "1" as "a", which has no share'],
    [{ luck: { true: 0.5, false: 0.5 } }, "not settled by a respondent's row"],
    [{ a: { 0: 0.3, 1: 0.7 }, b: { 0: 0.6, 1: 0.4 } }, 'no weights can meet the targets'],
  ])('refuses %j', (rake, message) => {
    expect(() => raked(rake, 'a,b,age\n0,0,1\n1,1,1\n')).toThrow(message);
  });
});

test('grounding quotes answers and transcripts, counts the unmatched, and survives in the run file', async () => {
  const { path, write } = workspace({ 'talks/001.txt': 'I farm.\r\n', 'talks/77.txt': 'Nobody.' });
  const grounding = { transcripts: path('talks'), by: 'source_id', answers: ['view'] };
  const scenario = scenarioOf({ codebook, grounding });
  expect(samplePersonas(scenario).notes.join()).toMatch(/1 of 2 transcripts .*77\.txt.*3 of 4 people/);
  const run = await recorded(scenario, { ticks: 2, record: 'metrics' });
  write('talks/001.txt', 'Changed.');
  expect(column(await run.table('agents', { at: 1 }), 'grounding').slice(0, 3)).toEqual([
    'Q: Where do you stand?\nA: left\n\nI farm.',
    'Q: Where do you stand?\nA: right',
    null,
  ]);
});

describe('personas', () => {
  const files = { 'people.csv': 'side,age\nl,30\nl,30\nr,\nl,50\n' };

  test('are compared with their source', () => {
    const [{ source, marginals }] = importPersonas(workspace(files).path('people.csv'), { count: 4_000 }).compare();
    expect(source).toMatchObject({ rows: 4, duplicates: 1, used: 4 });
    expect(marginals).toEqual(
      expect.arrayContaining([
        { field: 'side', statistic: 'share', value: 'l', source: 0.75, population: expect.closeTo(0.75, 1) },
        { field: 'age', statistic: 'missing', source: 0.25, population: expect.closeTo(0.25, 1) },
      ]),
    );
  });

  test('go to standard output, with the report on standard error, and never over their source', () => {
    const { populace, path } = workspace(files);
    const { stdout, stderr } = populace('personas', 'import', 'people.csv');
    expect(stdout).toBe('id,kind,side,age\n0,person,l,30\n1,person,l,30\n2,person,r,\n3,person,l,50\n');
    expect(stderr).toMatch(/Rows: 4. Duplicates: 1.*\(missing\) +25.0% +25.0%/s);
    expect(populace('personas', 'sample', 'people.csv', '--out', 'people.csv').status).toBe(2);
    expect(readFileSync(path('people.csv'), 'utf8')).toBe(files['people.csv']);
  });

  test('of a scenario are those that its run starts with', async () => {
    const scenario = { population: { from: 'adults', count: 20 }, schedule: 'simultaneous' };
    const run = await recorded(scenario, { seed: 7, ticks: 0 });
    expect(await run.table('agents')).toMatchObject(samplePersonas(scenario, { seed: 7 }).rows());
  });
});
