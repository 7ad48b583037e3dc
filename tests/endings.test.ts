import { readdirSync } from 'node:fs';

import {
  audit,
  checkScenario,
  checkSweep,
  estimate,
  estimateSweep,
  firstPrompt,
  loadScenario,
  openCalls,
  sweep,
} from 'populace';
import { expect, test } from 'vitest';

import { modelServer } from './model-server.js';
import { workspace } from './workspace.js';

const world = (more) => `params: { x: 1 }
clock: { run: 1 }
population: { count: 2 }
schedule: simultaneous
mechanics: { ./frail.ts: {} }
metrics: { y: { value: $x } }
${more}`;

const folder = () =>
  workspace({
    'frail.ts': `import { defineMechanic } from 'populace';
export default defineMechanic({ name: 'frail', actions: { wave: { description: 'Wave.', resolve() {} } }, describe: () => '', rule() {}, advance() { throw new Error('It broke.'); } });`,
    'curious.ts': `import { defineMind } from 'populace';
export default defineMind({ name: 'curious', decide: ({ ask }) => void ask('Why?') });`,
    'frail.yaml': world(''),
    'curious.yaml': world('minds: [{ use: ./curious.ts }]'),
  });

const SWEEP = ['--vary', 'x=1,2', '--seeds', '2'];
const AUDIT = [...SWEEP, '--outcome', 'y', '--direction', 'higher', '--only', 'claim'];

test.each([
  ['sweep', SWEEP, 1],
  ['audit', AUDIT, 1],
  ['calibrate', ['--fit', 'x=1:2', '--maximise', 'y', '--points', '4', '--seeds', '3'], 2],
])('`%s` does not end well if every run failed', (command, flags, expected) => {
  const { status, stdout, stderr } = folder().populace(command, 'frail.yaml', ...flags, '--workers', '0');
  expect(stdout + stderr).toContain('It broke.');
  expect(status).toBe(expected);
});

test.each([
  ['run', []],
  ['sweep', SWEEP],
  ['audit', AUDIT],
])('`%s` offers no command to go on with where only a program could answer', (command, flags) => {
  const { status, stderr } = folder().populace(command, 'curious.yaml', ...flags, '--workers', '0');
  expect(stderr).toContain('nothing is there to answer it. A program can');
  expect(stderr).not.toContain('Go on');
  expect(status).toBe(3);
});

test('what a loaded scenario cannot take is refused, and not passed over', async () => {
  const loaded = loadScenario('tipping', { mind: 'llm' });
  expect(() => checkScenario(loaded, { set: { agents: 4 } })).toThrow('loaded already');
  await expect(estimate(loaded, { mind: 'rule' })).rejects.toThrow('loaded already');
  await expect(firstPrompt(loaded, { ticks: -1 })).rejects.toThrow('whole number');
});

test('a sweep tells of a server that is in trouble', async () => {
  const heard = [];
  const stop = new AbortController();
  const server = await modelServer({ fault: () => ({ status: 429, headers: { 'retry-after': '5' } }) });
  const onTrouble = (message) => stop.abort(heard.push(message));
  const design = { scenario: 'tipping', set: { agents: 4 }, ticks: 1, seeds: 1, mind: 'llm' };
  (await sweep(design, { ...server.options, workers: 0, signal: stop.signal, onTrouble })).close();
  expect(heard).toEqual([expect.stringContaining('Trying again in 5 s')]);
});

test('a model that only a design names can have a key of its own, as it can an address', async () => {
  const design = { scenario: 'tipping', set: { agents: 4 }, ticks: 1, seeds: 1, mind: 'llm', model: 'other' };
  const own = { baseUrl: 'model-1=http://localhost:1/v1', keyEnv: 'model-1=PATH' };
  expect(await estimateSweep(design, own)).toMatchObject({ calls: 4 });
});

test('an audit that is refused makes no folder, and replaces no results', async () => {
  const { path, folder } = workspace({ taken: '' });
  const world = { scenario: 'tipping', set: { agents: 4 }, ticks: 1, seeds: 2, vary: { committed: [0.25, 0.5] } };
  const design = { ...world, outcome: checkSweep(world).layout.outcomes[0].name, direction: 'higher', only: ['claim'] };
  const out = path('out');
  await expect(audit(design, { out, workers: 999 })).rejects.toThrow('workers must be');
  await expect(audit(design, { out: path('taken/out'), workers: 0 })).rejects.toThrow('Choose another place');
  expect(readdirSync(folder)).toEqual(['taken']);
  await audit(design, { out, workers: 0 });
  await expect(audit(design, { out, workers: 999, overwrite: true })).rejects.toThrow('workers must be');
  expect(readdirSync(out)).toContain('claim.sqlite');
});

test('a file of calls that cannot be written, and a length past the limit, are bad input', () => {
  const { path, folder } = workspace({ taken: '' });
  for (const file of [folder, path('taken/own.calls')]) expect(() => openCalls(file)).toThrow('Name another');
  expect(() => checkSweep({ scenario: 'tipping', vary: { ticks: [1, 2e12] } })).toThrow('from 0 to 50,000,000');
});
