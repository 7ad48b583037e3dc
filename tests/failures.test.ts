import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';

import { RunError, simulate } from 'populace';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

import { opened } from './runs.js';
import { bin, workspace } from './workspace.js';

/** A world in which agent 7 runs `rule` (line 5) and `resolve` (line 8) in tick 3. */
const faulty = ({ rule = '', resolve = '', advance = '' }) =>
  workspace({
    'fault.ts': `import { defineMechanic, number } from 'populace';
      export default defineMechanic({
        name: 'fault', fields: { age: number() },
        rule({ me, act }: any) {
          if (me.id === 7 && me.age === 3) { ${rule} }
          act.grow(); },
        actions: { grow: { description: 'Grow.', resolve({ me }) {
          if (me.id === 7 && me.age === 3) { ${resolve} }
          me.age += 1; } } },
        advance({ agents, spawn, clock }) { if (clock.tick === 3) { ${advance} } },
      });
      let calls = 0; for (let i = 0; i < 3; i++) calls++;`,
    'town.yaml': `clock: { run: 6 }
population: { count: 20 }
schedule: simultaneous
mechanics: { ./fault.ts: {} }
metrics: { age: { mean: age } }`,
  });

async function failure({ path }, options) {
  vi.stubEnv('POPULACE_LOOP_SECONDS', '0.1');
  onTestFinished(() => vi.unstubAllEnvs());
  const settings = { out: path('run.sqlite'), smallestPooledBatch: 1, workers: 0, ...options };
  const error = await simulate(path('town.yaml'), settings).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RunError);
  return error;
}

async function expectEarlierTicks(file, status) {
  const run = opened(file);
  expect([run.status, run.metric('age')]).toEqual([status, [0, 1, 2, 3]]);
  expect((await run.table('agents')).map(({ age }) => age)).toEqual(Array(20).fill(3));
}

describe('a fault names its agent, tick and source line, and the earlier ticks stay readable', () => {
  test.each([
    [{ rule: 'throw new Error("no luck");' }, 0, 'no luck'],
    [{ rule: 'throw new Error("no luck");' }, 2, 'no luck'],
    [{ resolve: '({} as any).no.such;' }, 0, "reading 'such'"],
    [{ resolve: 'me.age = 0 / 0;' }, 0, /age.*NaN|NaN.*age/],
    [{ rule: 'me.age = 1;' }, 0, /resolve/],
    [{ rule: 'me.age = 1;' }, 1, /resolve/],
    [{ rule: 'Math.random();' }, 0, 'Draw from `random`'],
    [{ resolve: 'calls += 1;' }, 0, 'variable "calls" was changed'],
    [{ rule: '{ let calls = 0; calls++; } throw new Error("inner");' }, 0, 'inner'],
    [{ rule: 'for (;;);' }, 0, 'seems endless'],
    [{ rule: 'for (;;);' }, 1, 'seems endless'],
    [{ resolve: 'const again = (): number => 1 + again(); again();' }, 0, 'call stack'],
  ])('%j on %i workers', async (fault, workers, reason) => {
    const error = await failure(faulty(fault), { workers });
    expect(error.message).toMatch(new RegExp(`fault\\.ts:${fault.rule ? 5 : 8}:\\d+ {2}tick 3, agent 7: `));
    expect(error.message).toMatch(reason);
    await expectEarlierTicks(error.run, 'failed');
  });
});

test('a dead worker is reported with the agent whose turn it had', async () => {
  const error = await failure(faulty({ rule: 'process.exit(9);' }), { workers: 2 });
  expect(error.message).toMatch('tick 3, agent 7: A worker thread died');
  await expectEarlierTicks(error.run, 'failed');
});

test('births without end are reported at their source line', async () => {
  const error = await failure(faulty({ advance: 'const parent = agents.at(7); for (;;) spawn(parent);' }));
  expect(error.message).toMatch(/fault\.ts:10:\d+ {2}tick 3.*seems endless/);
  await expectEarlierTicks(error.run, 'failed');
});

test('a population cannot grow past the limit', async () => {
  const folder = faulty({});
  appendFileSync(folder.path('town.yaml'), '\nevents: [{ when: age == 3, add: 19999990 }]');
  const error = await failure(folder);
  expect(error.message).toMatch(/tick 3.*limit of 20,000,000/);
  expect(opened(error.run).metric('age').slice(0, 3)).toEqual([0, 1, 2]);
});

test('a loop with no delay is reported', async () => {
  const folder = workspace({
    'town.yaml': 'population: { count: 1 }\nschedule: { ./again.ts: {} }\nmechanics: { opinion: {} }',
    'again.ts': `import { defineMechanic, inTurn } from 'populace';
      export default defineMechanic({ name: 'again', *batches({ agents, clock }) {
        while (clock.tick === 2) yield inTurn(agents);
      } });`,
  });
  const error = await failure(folder);
  expect(error.message).toMatch(/tick 2, agent 0: .*10,000/);
  expect(opened(error.run).ticks).toBe(2);
});

test('the command exits with status 1 when a rule throws', async () => {
  const { populace, path } = faulty({ rule: 'throw new Error("no luck");' });
  const { status, stderr } = populace('run', 'town.yaml', '--out', 'run.sqlite');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/\nfault\.ts:5:\d+ {2}tick 3, agent 7: no luck\n/)]);
  await expectEarlierTicks(path('run.sqlite'), 'failed');
});

/** A thread that ends abruptly takes its uncommitted ticks along, so the command says which are left. */
function expectTicksAsSaid(said, file, status) {
  const run = opened(file);
  expect([run.status, run.metric('age')]).toEqual([status, [0, 1, 2, 3].slice(0, run.ticks + 1)]);
  expect(said).toMatch(new RegExp(`Stopped in tick 3, .*\nTicks 0 to ${run.ticks} are in`));
}

test("the command exits with status 1 when the simulation's thread dies", () => {
  const { populace, path } = faulty({ rule: 'process.exit(9);' });
  const { status, stderr } = populace('run', 'town.yaml', '--out', 'run.sqlite');
  expect(status).toBe(1);
  expectTicksAsSaid(stderr, path('run.sqlite'), 'failed');
});

describe.skipIf(process.platform === 'win32')('Ctrl-C leaves status 3 and one file', () => {
  async function interrupt({ folder, path }, cue, ...flags) {
    const child = spawn(process.execPath, [bin, 'run', 'town.yaml', ...flags], { cwd: folder });
    onTestFinished(() => child.kill('SIGKILL'));
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    await vi.waitUntil(() => said.includes(cue), { timeout: 60_000 });
    child.kill('SIGINT');
    expect((await once(child, 'close'))[0]).toBe(3);
    expect(readdirSync(path('runs'))).toEqual(['town-1.sqlite']);
    return { said, file: path('runs/town-1.sqlite') };
  }

  test('in a long run', async () => {
    const { said, file } = await interrupt(faulty({}), 'Running', '--ticks', '10000000');
    const run = opened(file);
    expect([run.status, run.metric('age').at(-1)]).toEqual(['stopped', run.ticks]);
    expect(said).toMatch(`tick ${run.ticks}, because it was interrupted`);
  });

  test('inside a stuck rule', async () => {
    const { said, file } = await interrupt(faulty({ rule: 'console.error("stuck"); for (;;);' }), 'stuck');
    expectTicksAsSaid(said, file, 'stopped');
  });
});

test('a nearly full disk stops the run cleanly', async () => {
  const { path, folder } = workspace();
  const result = await simulate('opinion', { out: path('run.sqlite'), minFreeBytes: Infinity, workers: 0 });
  expect(result).toMatchObject({ status: 'stopped', reason: expect.stringContaining('nearly full') });
  expect(readdirSync(folder)).toEqual(['run.sqlite']);
  expect(opened(result.run)).toMatchObject({ status: 'stopped', ticks: result.ticks, hash: result.hash });
});

test('a file is replaced only when that is asked for', async () => {
  const out = workspace({ 'run.sqlite': 'precious' }).path('run.sqlite');
  await expect(simulate('opinion', { out, ticks: 1 })).rejects.toThrow('--force');
  await expect(simulate('opinion', { out, overwrite: true, set: { agents: -1 } })).rejects.toThrow('at least 0');
  expect(readFileSync(out, 'utf8')).toBe('precious');
  await simulate('opinion', { out, ticks: 1, overwrite: true });
  expect(opened(out).ticks).toBe(1);
});
