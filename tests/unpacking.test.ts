import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import { fork, listScenarios, simulate, verify } from 'populace';
import { expect, test } from 'vitest';

import { openDatabase } from '../engine/record/sqlite.js';
import { opened, recorded } from './runs.js';
import { workspace } from './workspace.js';

const STUDY = {
  'base/parent.yaml': `
params: { people: { default: recipes/town.yaml }, step: 1, lean: 0.5, brain: ../code/minds.ts#eager }
clock: { run: 5 }
population:
  - { from: $people }
  - { from: ../data/folder, kind: visitor }
  - { from: cast-harbour, kind: guest }
network: { edges: { from: ../data/ties.txt, id: id } }
schedule: simultaneous
mechanics:
  ../code/count.ts: { step: $step }
  opinion: { start: { opinion: $lean } }
minds: [{ use: $brain }]
`,
  'base/recipes/town.yaml': 'from: ../../data/people.csv\ngrounding: { transcripts: ../../data/talks, by: source_id }',
  'my study/parent.yaml': 'extends: ../base/parent.yaml\nname: Child',
  'data/people.csv': 'id,years\na,20\nb,30\nc,40\n',
  'data/ties.txt': 'a b\nb c\n',
  ...Object.fromEntries(['a', 'b', 'c'].map((id) => [`data/talks/${id}.txt`, `I am ${id}.`])),
  'data/folder/Ann.agent.json': '{"type":"TinyPerson","persona":{"name":"Ann","age":30}}',
  'code/count.ts': `import { defineMechanic, number, z } from 'populace';
import { double } from '../lib/double.js';
export default defineMechanic({ name: 'counter', settings: z.strictObject({ step: z.number() }), fields: { n: number() },
  actions: { add: { description: 'Add.', resolve({ me, settings }) { me.n += double(settings.step); } } },
  rule: ({ act }) => act.add() });`,
  'code/minds.ts': `import { defineMind } from 'populace';
export const eager = defineMind({ name: 'eager', decide({ situations }) { for (const each of situations) each.followRule(); } });
export default defineMind({ name: 'idle', decide() {} });`,
  'lib/double.ts': "import two from 'two';\nexport const double = (n: number) => two * n;",
  'node_modules/two/package.json': '{ "name": "two", "main": "lib/main.js" }',
  'node_modules/two/lib/main.js': 'module.exports = 2;',
};

async function expectRepeated(run) {
  const { scenario, options, hash, notes } = await run.unpack(workspace().path('study'));
  expect(hash).toBe(run.hash);
  expect((await simulate(scenario, { ...options, workers: 0 })).hash).toBe(run.hash);
  return { scenario, options, notes };
}

test.each([
  ['as it is', () => ({})],
  ['with settings', () => ({ seed: 'x y', ticks: 3, set: { step: '4', lean: 'years / 100' } })],
  ['with another mind', (path) => ({ mind: path('code/minds.ts') })],
])('a study spread over folders runs to the same hash once they are gone: %s', async (_, optionsOf) => {
  const { folder, path } = workspace(STUDY);
  const run = await recorded(path('my study/parent.yaml'), optionsOf(path));
  rmSync(folder, { recursive: true });
  const { scenario, notes } = await expectRepeated(run);
  expect(readFileSync(scenario, 'utf8')).not.toContain(folder);
  expect(notes.filter((note) => note.endsWith('Read it first.'))).toHaveLength(2);
  expect((await verify(run.file, { modules: join(scenario, '..') })).verdict).toBe('identical');
});

test.each(listScenarios().map(({ name }) => name))('%s runs to the same hash', async (name) => {
  await expectRepeated(await recorded(name, { ticks: 2, record: 'metrics' }));
});

test('a fork runs to the same hash, and its info names its parent', async () => {
  const parent = await recorded('opinion', { ticks: 6, set: { agents: 30 } });
  const { path } = workspace({ 'shock.yaml': '- { count: 5, set: { opinion: 1 } }' });
  const run = opened((await fork(parent.file, { at: 3, events: path('shock.yaml'), out: path('fork.sqlite') })).run);
  expect(run.hash).not.toBe(parent.hash);
  await expectRepeated(run);
  expect(run.info()).toMatchObject({ parent: { file: parent.file, tick: 3 }, interventions: [{ tick: 3, times: 1 }] });
});

test('the commands print provenance and how to run it again, and replace nothing', () => {
  const { populace, path } = workspace({ 'taken/mine.txt': 'mine' });
  const { hash } = JSON.parse(
    populace(...'run opinion --seed 7 --set agents=20 --out r.sqlite --json'.split(' ')).stdout,
  );
  expect(JSON.parse(populace('info', 'r.sqlite', '--json').stdout)).toMatchObject({
    ...{ seed: '7', hash, status: 'done', agents: 20, params: { agents: 20 }, set: ['agents'] },
    inputs: [{ file: expect.stringMatching(/opinion\.yaml$/), sha256: expect.stringMatching(/^[\da-f]{64}$/) }],
  });
  expect(populace('info', 'r.sqlite').stdout).toContain('agents = 20 (set)');
  expect(populace('unpack', 'r.sqlite', 'taken').status).toBe(2);
  expect(readdirSync(path('taken'))).toEqual(['mine.txt']);
  const [, command] = /again: populace (.*)/.exec(populace('unpack', 'r.sqlite', 'new').stderr);
  expect(JSON.parse(populace(...command.split(' '), '--json').stdout).hash).toBe(hash);
});

test.each([
  ["UPDATE inputs SET file = '/a/../../../escaped.txt'", /would not have written/],
  ["UPDATE inputs SET file = 'C:\\a\\..\\..\\escaped.txt'", /would not have written/],
  ["UPDATE inputs SET sha256 = '0'", /damaged/],
])('a file changed by %s writes nothing', async (change, message) => {
  const { folder, path } = workspace();
  await simulate('opinion', { ticks: 0, set: { agents: 20 }, out: path('r.sqlite') });
  const database = openDatabase(path('r.sqlite'));
  database.exec(change).close();
  await expect(opened(path('r.sqlite')).unpack(path('a/b/c'))).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual(['r.sqlite']);
});

test("an absolute path or a scenario's odd name stays inside the folder", async () => {
  const { path } = workspace();
  await simulate('opinion', { ticks: 0, set: { agents: 20 }, out: path('r.sqlite') });
  const database = openDatabase(path('r.sqlite'));
  database.prepare('UPDATE inputs SET file = ?').run(path('escaped.txt'));
  database.exec("UPDATE run SET value = json_set(value, '$.stem', '../up') WHERE key = 'study'").close();
  const { files } = await opened(path('r.sqlite')).unpack(path('out'));
  expect(files).toEqual([path('out/-up.yaml'), path('out/files/escaped.txt')]);
  expect(existsSync(path('escaped.txt'))).toBe(false);
});
