import { readdirSync, readFileSync } from 'node:fs';

import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { InputError } from 'populace';
import { expect, test } from 'vitest';

import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const NAMES = ['=1+1', '@home', '-2+3', 'Zoë "Z", Jr.\nthe second'];
const PAYS = [-1.5, null, 0.1, 3];
const AGENTS = NAMES.map((name, id) => ({ tick: 2, id, kind: 'person', name, pay: PAYS[id], late: id > 1 }));

async function town() {
  const folder = workspace({
    'people.csv': Papa.unparse(NAMES.map((name, id) => ({ name, pay: PAYS[id] }))),
    'town.yaml': `clock: { start: 2027-02-13T06:00, step: 1h, run: 2 }
population: { from: people.csv, fields: { late: id > 1 } }
schedule: simultaneous
mechanics: { opinion: {} }
metrics: { pay: { sum: pay, by: name } }`,
  });
  const run = await recorded(folder.path('town.yaml'));
  const exported = async (name, table = 'agents') => {
    await run.export({ table, out: folder.path(name) });
    return folder.path(name);
  };
  return { ...folder, run, exported };
}

const csvRows = (file) => Papa.parse(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true }).data;

test('in CSV, text that looks like a formula stays text, and negative numbers stay numbers', async () => {
  const { exported } = await town();
  expect(csvRows(await exported('agents.csv')).map(({ name, pay }) => [name, pay])).toEqual([
    ["'=1+1", '-1.5'],
    ["'@home", ''],
    ["'-2+3", '0.1'],
    [NAMES[3], '3'],
  ]);
  expect(csvRows(await exported('metrics.csv', 'metrics'))).toContainEqual({
    ...{ tick: '1', time: expect.stringMatching(/^2027-02-13.07:00/), metric: 'pay' },
    ...{ by_field: 'name', group_name: "'=1+1", part: '', value: '-1.5' },
  });
});

test('JSON Lines keeps types and text as they are', async () => {
  const lines = readFileSync(await (await town()).exported('agents.jsonl'), 'utf8');
  expect(lines.match(/.+/g).map((line) => JSON.parse(line))).toMatchObject(AGENTS);
});

test.each(['agents', 'metrics', 'history', 'events', 'ties'])('%s reads back from Parquet', async (table) => {
  const { run, exported } = await town();
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(await exported('out.parquet', table)) });
  const plain = JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? Number(value) : value));
  // A date is a timestamp there.
  const dated = (row) => (row.time ? { ...row, time: `${row.time}.000Z` } : row);
  expect(JSON.parse(plain)).toEqual((await run.table(table)).map(dated));
});

test('an export that is refused leaves the folder as it was', async () => {
  const { run, path, folder } = await town();
  for (const [options, message] of [
    [{ out: path('people.csv') }, 'would be lost'],
    [{ out: run.file }, 'would be lost'],
    [{ out: path('a.xlsx') }, '.csv, .jsonl or .parquet'],
    [{ out: path('a.csv'), table: 'agent' }, 'Did you mean "agents"?'],
    [{ out: path('a.csv'), table: 'agents', at: 9 }, /0 to 2/],
    [{ out: path('people.csv/a.csv') }, 'cannot be written'],
  ])
    await expect(run.export(options)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual(['people.csv', 'town.yaml']);
});

test('a query joins tables, and suggests names', async () => {
  const { run } = await town();
  const sql = 'SELECT count(*) AS n, sum(a.pay) AS pay FROM history JOIN agents a USING (id) WHERE a.late';
  expect(await run.query(sql)).toEqual([{ n: 6, pay: expect.closeTo(9.3) }]);
  await expect(run.query('SELECT * FROM metric')).rejects.toThrow('Did you mean "metrics"?');
  await expect(run.query('SELECT pya FROM agents')).rejects.toThrow('Did you mean "pay"?');
});

test.each([
  ['SELECT count(*) AS n FROM agents', 4],
  ['SELECT count("PAY") AS n FROM agents', 3],
  ['SELECT count(*) AS n FROM (SELECT DISTINCT * FROM history)', 12],
  ['SELECT count(*) AS n FROM agents a NATURAL JOIN agents b', 3],
  ["SELECT (0, 'rule', 4, 0) IN mix AS n", 1],
])('%s finds each column that it reads', async (sql, n) => {
  const { run } = await town();
  expect(await run.query(sql)).toEqual([{ n }]);
});

test('a query keeps both of two columns with one name', async () => {
  const { run } = await town();
  const sql = 'SELECT a.id, b.id FROM agents a, agents b WHERE a.id = 1 AND b.id = 2';
  expect((await run.query(sql)).map(Object.values)).toEqual([[1, 2]]);
});

test('a query can only read', async () => {
  const { run, path, folder } = await town();
  const before = readFileSync(run.file);
  for (const sql of [
    ...['DELETE FROM ticks', 'DELETE FROM agents RETURNING id', 'DROP TABLE ticks', 'SELECT 1; DELETE FROM ticks'],
    ...['PRAGMA user_version = 9', `VACUUM INTO '${path('copy')}'`, `ATTACH '${path('other')}' AS other`, ''],
  ])
    await expect(run.query(sql), sql).rejects.toThrow(InputError);
  expect(readFileSync(run.file).equals(before)).toBe(true);
  expect(readdirSync(folder)).toEqual(['people.csv', 'town.yaml']);
});
