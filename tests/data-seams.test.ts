import { copyFileSync } from 'node:fs';

import { checkScenario, simulate } from 'populace';
import { expect, test } from 'vitest';

import { opened } from './runs.js';
import { workbook } from './workbook.js';
import { workspace } from './workspace.js';

/** The starting state of a scenario that lies beside these files. */
async function started(scenario, files = {}) {
  const { path, write } = workspace(files);
  const file = write('town.yaml', `schedule: simultaneous\n${scenario}`);
  const { run, notes, metrics } = await simulate(file, { ticks: 0, out: path('run.sqlite') });
  return { run: opened(run), notes: notes.join('\n'), metrics, path, write };
}

const pairs = async (run) => (await run.table('ties')).map(({ source, target }) => `${source}-${target}`).sort();
const GML = 'graph [ node [ id 1 age 30 ] node [ id 2 age "NA" ] node [ id 3 age 40 ] edge [ source 1 target 2 ] ]';

test("ties are joined by a file's id, even beside a column named source_id", async () => {
  const { run } = await started('population: { from: p.csv }\nnetwork: { edges: { from: e.txt } }', {
    'p.csv': 'id,source_id\n1,2\n2,3\n3,4\n4,1\n',
    'e.txt': '1 2\n2 3\n3 4\n',
  });
  expect(await pairs(run)).toEqual(['0-1', '1-2', '2-3']);
});

test('exported ties read back as the same network', async () => {
  const { run, path } = await started('population: 30\nnetwork: { small-world: { degree: 4 } }');
  await run.export({ table: 'ties', out: path('ties.csv') });
  const again = await started(`population: 30\nnetwork: { edges: { from: ${JSON.stringify(path('ties.csv'))} } }`);
  expect(await pairs(again.run)).toEqual(await pairs(run));
});

test.each([
  ['population: { count: 600, households: { size: 6 } }', 'household'],
  ["population: { count: 600, fields: { form: 'integer(1, 50)' } }", 'category(form)'],
])('homophily on a number that names a group stays within the groups: %s', async (population, by) => {
  const network = `network: { homophily: { degree: 2, by: { ${by}: 1 } } }`;
  const { metrics } = await started(
    `${population}\n${network}\nmetrics: { alike: { mean: 'neighbours.share(${by} == ${by.replace(/\w+(?=\)|$)/, 'me.$&')})' } }`,
  );
  expect(metrics.alike).toBe(1);
});

test("a scenario's codebook adds to its recipe's, and keeps the missing codes", async () => {
  const { run } = await started(
    'population: { from: r.yaml, codebook: { party: { labels: { 1: left } }, age: { question: Age } } }',
    {
      'r.yaml': 'from: p.csv\ncodebook: { party: { missing: [7] }, age: { missing: [99] } }',
      'p.csv': 'party,age\n1,20\n7,99\n2,30\n',
    },
  );
  const rows = (await run.table('agents')).map(({ party, party_label, age }) => [party, party_label, age]);
  expect(rows).toEqual([
    [1, 'left', 20],
    [null, null, null],
    [2, '2', 30],
  ]);
});

test('labels for another coding are pointed out', async () => {
  const { notes } = await started(
    'population: { from: p.csv, codebook: { sex: { labels: { 1: male, 2: female } } } }',
    {
      'p.csv': 'sex,age\n0,20\n1,30\n',
    },
  );
  expect(notes).toMatch('has the code 2 ("female"), and the code 0 has no label');
});

test('NA in a graph file and an error cell in a workbook are missing', async () => {
  const ages = async ({ run }) => (await run.table('agents')).map(({ age }) => age);
  expect(await ages(await started('population: { from: g.gml }', { 'g.gml': GML }))).toEqual([30, null, 40]);
  const sheet = [
    ['name', 'age'],
    ['a', 30],
    ['b', '#DIV/0!'],
  ];
  const read = await started('population: { from: p.xlsx }', { 'p.xlsx': workbook({ people: sheet }) });
  expect([await ages(read), read.notes]).toEqual([[30, null], expect.stringContaining('1 such cell')]);
});

test.each([
  ['population: { from: g.gml }\nevents: [{ at: 1, add: 2 }]', 'would copy them'],
  ['population: { from: g.gml, count: 3 }\nnetwork: { edges: { from: g.gml } }', "Remove the group's `count`"],
  ['population: { from: e.txt }', 'looks like an edge list'],
  ['population: { from: g.gml, codebook: { age: { missing: [30] }, AGE: { question: Age } } }', 'the same column'],
])('what would mix people up is refused: %s', (scenario, message) => {
  const { write } = workspace({ 'g.gml': GML, 'e.txt': '# friends\n0 1\n0 2\n1 2\n2 3\n' });
  expect(() => checkScenario(write('town.yaml', `schedule: simultaneous\n${scenario}`))).toThrow(message);
});

test('an export does not replace a run file, whatever it is named', async () => {
  const { run, path } = await started('population: 3');
  copyFileSync(run.file, path('other.db'));
  await expect(run.export({ out: path('other.db') })).rejects.toThrow('would be lost');
});
