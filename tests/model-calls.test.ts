import { existsSync, readFileSync } from 'node:fs';

import { fork, ModelHalt, openCalls, quoteModel, resume, simulate, verify } from 'populace';
import { describe, expect, test, vi } from 'vitest';

import { completion, modelServer, spawned } from './model-server.js';
import { byteOf, pollOf, vote } from './polls.js';
import { opened } from './runs.js';
import { workspace } from './workspace.js';

const into = () => ({ out: workspace().path('run.sqlite'), workers: 0 });
const prompts = (requests) => requests.map(({ prompt }) => prompt);

test('records each call with its prompt, reply, model, sampling, tokens, cost and time', async () => {
  const server = await modelServer({ answer: vote });
  const { populace, folder } = workspace({ 'poll.json': JSON.stringify(pollOf(3, 2)) });
  const { status, stdout } = await spawned(folder, 'run', 'poll.json', ...server.flags, '--price', '1,10', '--json');
  const { run, model } = JSON.parse(stdout);
  expect([status, model]).toMatchObject([0, { calls: 6, inputTokens: 600, outputTokens: 60 }]);
  const rows = populace('export', run, '--table', 'calls', '--format', 'jsonl').stdout.trim().split('\n');
  expect(rows).toHaveLength(6);
  const first = JSON.parse(rows[0]);
  expect(first).toMatchObject({ tick: 0, agent: 0, model: 'test-model', version: 'test-model-0104', tries: 1 });
  expect(first).toMatchObject({ input_tokens: 100, output_tokens: 10, estimated: 0, cost: 0.0002 });
  expect(first.seconds).toBeGreaterThan(0);
  expect(JSON.parse(first.sampling)).toEqual({ temperature: 0.7, max_tokens: 20 });
  const sent = server.requests.find(({ prompt }) => prompt.includes('Voter 0. 0 votes'));
  expect(JSON.parse(first.question).messages).toEqual(sent.messages);
  expect(JSON.parse(first.answer)).toEqual({ type: 'text', text: JSON.stringify(vote(sent)) });
  expect(server.requests[0].schema).toMatchObject({ required: ['yes'] });
  expect(readFileSync(`${folder}/${run}`, 'latin1')).not.toContain(server.origin);
});

test('gives agents with one prompt their own samples, and those with one text one embedding', async () => {
  const server = await modelServer({ answer: vote });
  const scenario = pollOf(5, 2, { alike: true, embed: 'the mill' });
  const options = { ...server.options, model: ['test-model', 'embedding=embedder'] };
  const { hash, run } = await simulate(scenario, { ...options, ...into() });
  const count = (route) => server.requests.filter(({ path }) => path.endsWith(route)).length;
  expect([count('completions'), count('embeddings')]).toEqual([10, 1]);
  expect((await opened(run).table('agents')).map((agent) => agent.first_dimension)).toEqual([8, 8, 8, 8, 8]);
  expect(await simulate(scenario, { ...options, workers: 0 })).toMatchObject({ hash, model: { calls: 11 } });
});

test('keeps its connections from one tick to the next', async () => {
  const server = await modelServer({ answer: vote, delay: () => 100 });
  await simulate(pollOf(400, 3), { ...server.options, workers: 0 });
  expect(server.load.connections).toBeLessThanOrEqual(400);
});

test('stops before it writes anything if no model is named, and says how to get one', async () => {
  const { populace, path } = workspace({ 'poll.json': JSON.stringify(pollOf(3, 2)) });
  const { status, stderr } = populace('run', 'poll.json');
  expect([status, existsSync(path('runs'))]).toEqual([2, false]);
  expect(stderr).toMatch(/--model ollama:.*\n.*--model openai:/);
});

test('killed in the middle of a tick and resumed, repeats no recorded call, and verifies with the server gone', async () => {
  const scenario = pollOf(30, 3);
  const calm = await simulate(scenario, { ...(await modelServer({ answer: vote })).options, workers: 0 });
  let hangs = true;
  const server = await modelServer({ answer: vote, fault: ({ index }) => (hangs && index >= 45 ? 'hang' : undefined) });
  const { folder, path } = workspace({ 'poll.json': JSON.stringify(scenario) });
  const killed = spawned(folder, 'run', 'poll.json', '--out', 'run.sqlite', ...server.flags);
  await vi.waitUntil(() => server.requests.length === 60, { timeout: 60_000 });
  const live = opened(path('run.sqlite'));
  await vi.waitUntil(async () => (await live.table('calls')).length === 45, { timeout: 60_000 });
  live.close();
  killed.child.kill('SIGKILL');
  await killed;

  hangs = false;
  const { stdout } = await spawned(folder, 'resume', 'run.sqlite', '--base-url', server.options.baseUrl, '--json');
  // The 15 that were in flight may have been paid for, so they count.
  expect(JSON.parse(stdout)).toMatchObject({ hash: calm.hash, model: { calls: 90 + 15 } });
  const recorded = new Set(prompts(server.requests.slice(0, 45)));
  expect(prompts(server.requests.slice(60)).map((prompt) => recorded.has(prompt))).toEqual(Array(45).fill(false));
  server.close();
  expect(await verify(path('run.sqlite'))).toMatchObject({ verdict: 'identical' });
});

describe('a run that goes on', () => {
  test('keeps its model at any endpoint, and refuses another', async () => {
    const [first, second] = [await modelServer({ answer: vote }), await modelServer({ answer: vote })];
    const { run } = await simulate(pollOf(4, 3), { ...first.options, ...into(), maxCalls: 6 });
    const more = { ...second.options, maxCalls: 100 };
    await expect(resume(run, { ...more, model: 'other' })).rejects.toThrow(/run with test-model.*populace fork/);
    expect(await resume(run, { ...more, model: undefined })).toMatchObject({ status: 'done' });
    expect(second.requests.map(({ body }) => body.model)).toEqual(Array(6).fill('test-model'));
  });

  test('takes the right name after a wrong one, which never answered', async () => {
    const missing = { status: 404, body: { error: { message: 'No.', code: 'model_not_found' } } };
    const server = await modelServer({ fault: ({ body }) => (body.model === 'tset' ? missing : undefined) });
    const { run, reason } = await simulate(pollOf(4, 2), { ...server.options, ...into(), model: 'tset' });
    expect(reason).toContain('has no model "tset"');
    expect(await resume(run, server.options)).toMatchObject({ status: 'done' });
    expect(await verify(run)).toMatchObject({ verdict: 'identical' });
  });

  test('as a fork, reuses the answers of the same model and none of another', async () => {
    const answer = ({ prompt, body }) => ({ yes: byteOf(prompt, body.model) % 2 === 0 });
    const server = await modelServer({ answer });
    const parent = await simulate(pollOf(6, 4), { ...server.options, ...into(), record: 'metrics' });
    const same = await fork(parent.run, { at: 2, ...into() });
    expect([same.hash, same.model.calls, server.requests.length]).toEqual([parent.hash, 0, 24]);
    const other = await fork(parent.run, { at: 2, ...into(), ...server.options, model: 'other' });
    expect([other.hash === parent.hash, server.requests.length]).toEqual([false, 24 + 12]);
    server.close();
    for (const { run } of [same, other]) expect(await verify(run)).toMatchObject({ verdict: 'identical' });
    expect(await opened(other.run).table('history')).toHaveLength(6 * 5);
  });
});

test.each([
  [['m', 'chaep=small'], /the role "chaep", which no mind asks for. Did you mean "cheap"/],
  ['ollama/gemma3', /as in ollama:gemma3\.$/],
])('--model %j is refused, with what was meant', (model, message) =>
  expect(simulate(pollOf(2, 1, { role: 'cheap' }), { model })).rejects.toThrow(message),
);

describe('the budget', () => {
  test("gives a command that keeps the share of failures, and leaves out a key in the address's query", async () => {
    const { model, baseUrl } = (await modelServer({ answer: vote })).options;
    const { folder } = workspace({ 'poll.json': JSON.stringify(pollOf(2, 1)) });
    const flags = ['--model', model, '--base-url', `${baseUrl}?api-version=1&api-key=hidden`, '--max-failures', '0.5'];
    const { stderr } = await spawned(folder, 'run', 'poll.json', ...flags, '--max-calls', '1');
    expect(stderr).toMatch(/Go on with.*api-version=1&api-key=KEY.*--max-failures 0.5/);
    expect(stderr).not.toContain('hidden');
  });

  test('stops with status 3 and a command that ends the run as an unbroken one ends', async () => {
    const server = await modelServer({ answer: vote, delay: () => 5 });
    const { folder } = workspace({ 'poll.json': JSON.stringify(pollOf(20, 2)) });
    const stopped = await spawned(folder, 'run', 'poll.json', ...server.flags, '--max-calls', '25');
    expect([stopped.status, server.requests.length]).toEqual([3, 25]);
    const command = /Go on with: populace (.*)/.exec(stopped.stderr)[1].split(' ');
    const { stdout } = await spawned(folder, ...command, '--json');
    expect(server.requests).toHaveLength(40);
    const { hash, model } = await simulate(pollOf(20, 2), { ...server.options, workers: 0 });
    expect(JSON.parse(stdout)).toMatchObject({ hash, model });
  });

  test('counts retries and earlier sittings, and holds when a resume does not name it', async () => {
    const server = await modelServer({ fault: ({ index }) => (index % 3 === 1 ? { status: 500 } : undefined) });
    const { run } = await simulate(pollOf(40, 1), { ...server.options, ...into(), maxCalls: 12 });
    expect(await resume(run, server.options)).toMatchObject({ status: 'stopped', model: { calls: 12 } });
    expect(await resume(run, { ...server.options, maxCalls: 20 })).toMatchObject({ raise: { maxCalls: 40 } });
    expect(server.requests).toHaveLength(20);
  });

  test.each([
    [{ maxTokens: 5_000 }, ({ model }) => model.inputTokens + model.outputTokens, 5_000],
    [{ maxCost: 0.01, price: '1,10' }, ({ cost }) => cost, 0.01],
  ])('of %o is never passed by the calls in flight, and is nearly used', async (limit, used, most) => {
    const server = await modelServer({ delay: () => 3 });
    const result = await simulate(pollOf(300, 1), { ...server.options, ...limit, workers: 0 });
    expect(result).toMatchObject({ status: 'stopped', model: { inputTokens: 100 * server.requests.length } });
    expect(used(result)).toBeLessThanOrEqual(most);
    expect(used(result)).toBeGreaterThan(0.8 * most);
  });

  test('estimates usage that is missing or zero', async () => {
    const usages = [undefined, { prompt_tokens: 0, completion_tokens: 0 }];
    const server = await modelServer({ fault: ({ index }) => ({ body: completion('{}', { usage: usages[index] }) }) });
    const { run } = await simulate(pollOf(2, 1, { padding: 4_000 }), { ...server.options, ...into() });
    const estimate = { estimated: 1, input_tokens: expect.closeTo(1_000, -2), output_tokens: 1 };
    expect(await opened(run).table('calls')).toMatchObject([estimate, estimate]);
  });

  test('is finite by default, and in dollars needs a price', async () => {
    const server = await modelServer();
    expect(quoteModel(server.options).limits).toEqual({ maxCalls: 10_000, maxTokens: 20_000_000 });
    await expect(simulate(pollOf(2, 1), { ...server.options, maxCost: 1 })).rejects.toThrow(/needs the price.*--price/);
    expect(server.requests).toEqual([]);
  });
});

test('work outside a run is budgeted and recorded, and repeats no call', async () => {
  const server = await modelServer({ answer: ({ index }) => `reply ${index}` });
  const { path, write } = workspace();
  const request = { type: 'chat', role: 'default', messages: [{ role: 'user', content: 'Well?' }], sampling: {} };
  const sitting = async (maxCalls) => {
    const calls = openCalls(path('calls.sqlite'), { ...server.options, maxCalls });
    const replies = await Promise.all([0, 1, 2, 3, 4].map((asker) => calls.ask(request, { asker }))).catch((it) => it);
    await calls.close();
    return [replies, calls.spend.calls];
  };
  expect(await sitting(3)).toEqual([expect.any(ModelHalt), 3]);
  const [replies, calls] = await sitting(5);
  expect([new Set(replies.map(({ text }) => text)).size, calls, server.requests.length]).toEqual([5, 5, 5]);
  expect(await sitting(5)).toEqual([replies, 5]);
  expect(() => openCalls(write('notes.txt', 'My notes. '.repeat(99)), server.options)).toThrow(
    'not a file of model calls',
  );
});
