import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

import { openSweep, queueExecutor, resumeSweep, startWorker, sweep } from 'populace';
import { describe, expect, onTestFinished, test } from 'vitest';

import { modelServer } from './model-server.js';
import { machine, queueServer, until } from './queue-server.js';
import { workspace } from './workspace.js';

const small = { scenario: 'rumour', set: { agents: 60 }, ticks: 8, vary: { trust: [0.2, 0.4] }, seeds: 4 };

/** The status of a sweep and the text of its tables. */
async function tablesOf(ending, names = ['runs', 'outcomes', 'metrics', 'effects']) {
  const result = await ending;
  const { path } = workspace();
  for (const table of names) await result.export({ table, out: path(`${table}.csv`) });
  result.close();
  return [result.status, ...names.map((table) => readFileSync(path(`${table}.csv`), 'utf8'))];
}

async function workerOn({ url }, options = {}) {
  const worker = await startWorker(url, { workers: 1, ...options });
  onTestFinished(() => worker.stop({ now: true }));
  return worker;
}

/** A design whose module does something in the arm `odd`. */
function withModule(deed, seeds = 2) {
  const place = workspace({
    'odd.ts': `import { defineMechanic } from 'populace'; import { z } from 'zod';
      export default defineMechanic({
        name: 'odd', settings: z.strictObject({ on: z.number() }),
        advance: ({ settings }) => { if (settings.on) { ${deed} } },
        metrics: { on: ({ settings }) => settings.on },
      });`,
    'world.yaml':
      'params: { on: 0 }\nclock: { run: 1 }\npopulation: 2\nschedule: simultaneous\nmechanics: { ./odd.ts: { on: $on } }',
  });
  return {
    ...place,
    design: { scenario: place.path('world.yaml'), arms: { plain: {}, odd: { set: { on: 1 } } }, seeds },
  };
}

/** Answers by the prompt alone, so that a reply that reached the wrong agent would change the run. */
function reply({ enum: values, anyOf, type, items, properties = {} }, prompt) {
  if (values) return values[[...prompt].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % values.length];
  if (anyOf) return reply(anyOf[0], prompt);
  if (type === 'array') return [reply(items, prompt)];
  if (type !== 'object') return 'Fine.';
  return Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, reply(inner, prompt)]));
}

describe('with one of three workers killed and the server restarted', () => {
  test("the results are the local sweep's, row for row", async (context) => {
    const server = await queueServer(context, 'open sesame');
    const workers = await Promise.all([1, 2, 3].map(() => server.worker()));
    // Noise makes the file longer than one piece.
    const rows = Array.from({ length: 60 }, (_, row) => `${row},${randomBytes(9_000).toString('hex')}\n`);
    const { path } = workspace({ 'people.csv': `height,noise\n${rows.join('')}` });
    const population = [{ from: path('people.csv') }];
    const design = { ...small, with: { population }, set: {}, branch: 3, seeds: 24 };
    let done = 0;
    const queue = server.url.replace('//', '//:open%20sesame@');
    const remote = tablesOf(sweep(design, { queue, onProgress: (progress) => (done = progress.done) }));
    await Promise.race([remote, until(() => done >= 10)]);
    workers[0].child.kill('SIGKILL');
    await server.kill();
    expect(done).toBeLessThan(48);
    await server.start();
    expect(await remote).toEqual(await tablesOf(sweep(design, { workers: 0 })));
    expect(await server.call('KEYS', '*')).toEqual([]);
    for (const { folder } of workers) expect(readdirSync(folder)).toEqual([]);
  });

  test('so they are with model minds, where no call is repeated and the budget holds', async (context) => {
    const server = await queueServer(context);
    const workers = await Promise.all([1, 2, 3].map(() => server.worker()));
    const answer = ({ schema, prompt }) => reply(schema, prompt);
    const [model, other] = [await modelServer({ answer, delay: () => 20 }), await modelServer({ answer })];
    const design = { scenario: 'tipping', mind: 'llm', ticks: 3, vary: { agents: [4, 6, 8, 10] }, seeds: 3 };
    const names = ['runs', 'outcomes', 'metrics'];
    const local = await tablesOf(sweep(design, { ...other.options, workers: 0 }), names);
    const out = workspace().path('sweep.sqlite');
    const going = sweep(design, { ...model.options, queue: server.url, out, maxCalls: 150 });
    await until(() => model.requests.length >= 20);
    // This time the server comes back with tickets that are out of date.
    await server.call('SAVE');
    workers[0].child.kill('SIGKILL');
    await until(() => model.requests.length >= 40);
    await server.kill();
    expect(model.requests.length).toBeLessThan(150);
    await server.start();
    const stopped = await going;
    expect([stopped.status, stopped.spend.calls, model.requests.length]).toEqual(['stopped', 150, 150]);
    expect(stopped.raise.maxCalls).toBeGreaterThan(150);
    stopped.close();
    const resumed = resumeSweep(out, { ...model.options, queue: server.url, maxCalls: 1_000 });
    expect(await tablesOf(resumed, names)).toEqual(local);
    const prompts = ({ requests }) => requests.map(({ prompt }) => prompt).sort();
    expect(prompts(model)).toEqual(prompts(other));
    expect(await server.call('KEYS', '*')).toEqual([]);
  });
});

test('a wrong password or address, or no server, is refused before any file is written', async (context) => {
  const server = await queueServer(context, 'right');
  const { path, folder } = workspace();
  const refusal = (queue, more) =>
    sweep(small, { queue, out: path('a.sqlite'), ...more }).catch(({ message }) => message);
  expect(await refusal(server.url)).toContain('wants a password. Set POPULACE_QUEUE_PASSWORD');
  const wrong = await refusal(server.url.replace('//', '//:hunter2@'));
  expect(wrong).toContain(`${server.url} refused the password`);
  const mistyped = await refusal(server.url.replace('//', '//:hunter2/#@'));
  expect(mistyped).toContain('--queue takes an address such as');
  expect(await refusal(server.url, { workers: 2 })).toContain('Give --workers to `populace worker`');
  await server.kill();
  const worker = machine(['worker', '--queue', server.url.replace('//', '//hunter2@')]);
  expect([await worker.ended, worker.printed]).toEqual([2, expect.stringContaining('No queue server answers')]);
  expect(wrong + mistyped + worker.printed).not.toContain('hunter2');
  expect(readdirSync(folder)).toEqual([]);
});

test('a sweep waits for a worker, and after Ctrl-C leaves nothing behind and resumes', async (context) => {
  const server = await queueServer(context, 'hunter2');
  const { folder, path } = workspace({ 'small.json': JSON.stringify(small) });
  const queue = server.url.replace('//', '//:hunter2@');
  const first = machine(['sweep', 'small.json', '--out', 'a.sqlite', '--queue', queue], { folder });
  await first.says(`Waiting for a worker. Start one with: populace worker --queue ${server.url}`);
  first.child.kill('SIGINT');
  expect(await first.ended).toBe(3);
  expect(await server.call('KEYS', '*')).toEqual([]);
  await workerOn({ url: queue });
  const [, command] = /Go on with: populace (.*)/.exec(first.printed);
  expect(command).toBe(`resume a.sqlite --queue ${server.url}`);
  const second = machine(command.split(' '), { folder, password: 'hunter2' });
  expect(await second.ended).toBe(0);
  expect(first.printed + second.printed + readFileSync(path('a.sqlite'), 'latin1')).not.toContain('hunter2');
  expect(await tablesOf(openSweep(path('a.sqlite')))).toEqual(await tablesOf(sweep(small, { workers: 0 })));
});

test('two sweeps share a server, and a worker that is stopped politely has no run done twice', async (context) => {
  const server = await queueServer(context);
  const [leaving, staying] = [await server.worker(), await workerOn(server)];
  const designs = [small, { ...small, set: { agents: 50 }, seeds: 60 }];
  const ending = Promise.all(designs.map((design) => tablesOf(sweep(design, { queue: server.url }))));
  await until(() => staying.runs > 4);
  leaving.child.kill('SIGTERM');
  expect(await leaving.ended).toBe(0);
  expect(await ending).toEqual(await Promise.all(designs.map((design) => tablesOf(sweep(design, { workers: 0 })))));
  expect(staying.runs + Number(/Stopped, after (\d+)/.exec(leaving.printed)[1])).toBe(128);
  expect(await server.call('KEYS', '*')).toEqual([]);
});

test('a module is run only by a worker that allows it, and no job of another build by any', async (context) => {
  const server = await queueServer(context);
  const strict = await workerOn(server);
  const { design, path } = withModule("throw new Error('Odd.');");
  const executor = await queueExecutor(server.url);
  onTestFinished(() => executor.close());
  const rebuilt = (job) => ({ ...job, engine: job.engine.replace(/\+.*/, '+0ther') });
  const older = { ...executor, capacity: 1, run: (job, ...rest) => executor.run(rebuilt(job), ...rest) };
  const refused = await Promise.all([
    sweep(design, { queue: server.url, out: path('a.sqlite') }),
    sweep(small, { executor: older }),
  ]);
  for (const each of refused) each.close();
  expect(refused.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/every worker refuses.*without --allow-modules/),
    expect.stringMatching(/every worker refuses.*the sweep has .*\+0ther/),
  ]);
  await server.worker('--allow-modules');
  const remote = await tablesOf(resumeSweep(path('a.sqlite'), { queue: server.url }));
  expect(remote).toEqual(await tablesOf(sweep(design, { workers: 0 })));
  expect(remote[1]).toContain('Odd.');
  expect(strict.runs).toBe(0);
});

test('an input that does not match its hash is never used', async (context) => {
  const server = await queueServer(context);
  const worker = await workerOn(server);
  const executor = await queueExecutor(server.url);
  onTestFinished(() => executor.close());
  const spoilt = (host) => ({
    ...host,
    input: async (hash) => Buffer.concat([await host.input(hash), Buffer.from(' ')]),
  });
  const run = (job, host, signal) => executor.run(job, spoilt(host), signal);
  const result = await sweep(small, { executor: { capacity: 1, run } });
  result.close();
  expect([result.status, result.reason, worker.runs]).toEqual([
    ...['stopped', expect.stringContaining('an input does not match its hash')],
    0,
  ]);
});

test('a run that kills its worker each time is a failed row, and those beside it are done', async (context) => {
  const server = await queueServer(context);
  const { design } = withModule("process.kill(process.pid, 'SIGKILL');", 1);
  const going = sweep(design, { queue: server.url });
  for (let deaths = 0; deaths < 3; deaths++) {
    const { ended } = machine(['worker', '--queue', server.url, '--workers', '2', '--allow-modules']);
    expect(await ended).toBeNull();
  }
  await server.worker('--allow-modules');
  const result = await going;
  expect(result.cells.map(({ status }) => status)).toEqual(['done', 'failed']);
  expect(result.cells[1].reason).toContain('its worker died each of the 3 times');
  result.close();
  expect(await server.call('KEYS', '*')).toEqual([]);
});

test("a worker clears away a killed sweep's tickets, and can be stopped while the server is down", async (context) => {
  const server = await queueServer(context);
  const worker = await server.worker();
  const { child, ended } = machine(['sweep', 'rumour', '--seeds', '1000', '--queue', server.url]);
  const keys = () => server.call('DBSIZE');
  await until(async () => (await keys()) > 10);
  child.kill('SIGKILL');
  await ended;
  await until(async () => (await keys()) === 0);
  await server.kill();
  await worker.says('No queue server answers');
  worker.child.kill('SIGTERM');
  expect(await worker.ended).toBe(0);
  expect(worker.printed).not.toContain('Error');
});

test('an audit on the queue finds what a local one does', async (context) => {
  const server = await queueServer(context);
  const worker = await workerOn(server);
  const claim = 'audit rumour --set agents=60 --ticks 8 --vary trust=0.1,0.5 --outcome aware --direction higher';
  const words = `${claim} --seeds 4 --only seeds --out a`.split(' ');
  const audits = [machine([...words, '--queue', server.url]), machine([...words, '--workers', '0'])];
  expect(await Promise.all(audits.map(({ ended }) => ended))).toEqual([0, 0]);
  const [remote, local] = audits.map(({ folder }) => JSON.parse(readFileSync(`${folder}/a/audit.json`, 'utf8')));
  expect({ ...remote, cost: remote.cost.runs }).toEqual({ ...local, cost: worker.runs });
  expect(await server.call('KEYS', '*')).toEqual([]);
});
