import { readFileSync } from 'node:fs';

import { resume, simulate, verify } from 'populace';
import { describe, expect, test, vi } from 'vitest';

import { completion, modelServer } from './model-server.js';
import { byteOf, pollOf, vote } from './polls.js';
import { opened } from './runs.js';
import { workspace } from './workspace.js';

const into = () => ({ out: workspace().path('run.sqlite'), workers: 0 });
const failure = (status, error, headers = {}) => ({ status, body: { error }, headers });
const run = async (serving, options = {}, scenario = pollOf(20, 1)) => {
  const server = await modelServer(serving);
  return { server, result: await simulate(scenario, { ...server.options, ...into(), ...options }) };
};

const FAULTS = {
  'rate limit': failure(429, { message: 'Slow down.' }, { 'retry-after-ms': '20' }),
  'server error': failure(500, { message: 'Oops.' }),
  'dropped connection': 'drop',
  'broken reply': 'break',
  'no reply': 'hang',
  'bytes that are no JSON': { body: '\u0000\u0001 rubbish' },
  'JSON that is no reply': { body: { choices: [] } },
  'a web page': { status: 502, body: '<html>Bad gateway</html>' },
  'an error inside a 200': failure(200, { code: 502, message: 'The provider failed.' }),
};

test.each([0, 1, 3])('a hostile server gives the hash of a calm one, with %i workers', async (workers) => {
  const scenario = pollOf(30, 2);
  const calm = await run({ answer: vote }, {}, scenario);
  const names = Object.keys(FAULTS);
  const fired = new Set();
  const answered = [];
  const fault = ({ index, tries }) => {
    const name = index % 4 === 1 && tries < 3 && names[((index - 1) / 4) % names.length];
    return name ? (fired.add(name), FAULTS[name]) : void answered.push(index);
  };
  const { server, result } = await run(
    { answer: vote, fault, delay: ({ prompt, tries }) => byteOf(prompt, tries) / 8 },
    { workers, smallestPooledBatch: 1, timeout: 0.5 },
    scenario,
  );
  expect(result).toMatchObject({ status: 'done', hash: calm.result.hash, pooledTurns: workers && 60 });
  expect([...fired].sort()).toEqual(names.sort());
  expect(answered).not.toEqual(answered.toSorted((a, b) => a - b));
  expect(result.model.calls).toBeGreaterThanOrEqual(server.requests.length);
  // The hash could have differed: it depends on the answers.
  const contrary = await run({ answer: (request) => ({ yes: !vote(request).yes }) }, {}, scenario);
  expect(contrary.result.hash).not.toBe(result.hash);
});

describe('what only the user can mend stops the run after one request', () => {
  test.each([
    [failure(401, { message: 'No key.' }), /needs a key \(HTTP 401: No key\.\)\. Set POPULACE_API_KEY/],
    [failure(404, { message: 'The model `test-model` does not exist.' }), /has no model "test-model".*--model/],
    [{ status: 404, body: '<html>Not found</html>' }, /a web page.*--base-url/],
    [failure(429, { message: 'You exceeded your quota.', code: 'insufficient_quota' }), /has no credit/],
    [failure(402, { message: 'Pay up.' }), /has no credit/],
    [failure(200, { message: 'More credits are needed.', code: 402 }), /has no credit/],
    [failure(400, { message: 'Invalid schema.' }), /refused the request \(HTTP 400: Invalid schema\.\)/],
    [failure(429, { message: 'Later.' }, { 'retry-after': '7200' }), /asks for a wait of 120 minutes/],
  ])('%j', async (reply, reason) => {
    const { server, result } = await run({ fault: () => reply });
    expect(result).toMatchObject({ status: 'stopped', ticks: 0, reason: expect.stringMatching(reason) });
    expect(server.requests).toHaveLength(1);
  });

  test('an address where nothing listens', async () => {
    const server = await modelServer();
    server.close();
    const result = await simulate(pollOf(20, 1), { ...server.options, workers: 0 });
    expect(result).toMatchObject({ reason: expect.stringContaining('cannot be reached (ECONNREFUSED)') });
    expect(result.model).toMatchObject({ calls: 1, inputTokens: 0 });
  });
});

test('an outage stops the run, which resumes to the result of an unbroken one', async () => {
  const scenario = pollOf(10, 3);
  const calm = await run({ answer: vote }, {}, scenario);
  const down = ({ index }) => (index >= 15 ? failure(503, { message: 'Down.' }) : undefined);
  const { result } = await run({ answer: vote, fault: down }, { patience: 0.2 }, scenario);
  expect(result).toMatchObject({
    status: 'stopped',
    ticks: 1,
    reason: expect.stringMatching(/has not answered.*Down/),
  });
  expect(await resume(result.run, calm.server.options)).toMatchObject({ hash: calm.result.hash });
  expect(calm.server.requests).toHaveLength(30 + 15);
  expect(await verify(result.run)).toMatchObject({ verdict: 'identical' });
});

test('an interruption ends a wait, and keeps the answers that were on their way', async () => {
  const stop = new AbortController();
  const fault = ({ index }) => (index === 1 ? failure(429, {}, { 'retry-after': '600' }) : undefined);
  const server = await modelServer({ fault, delay: ({ index }) => (index > 1 ? 200 : 50) });
  const onTrouble = vi.fn();
  const running = simulate(pollOf(20, 1), { ...server.options, ...into(), signal: stop.signal, onTrouble });
  await vi.waitUntil(() => server.requests.length === 5, { interval: 5, timeout: 30_000 });
  stop.abort('it was time');
  const result = await running;
  expect(result).toMatchObject({ status: 'stopped', reason: 'it was time' });
  expect(await opened(result.run).table('calls')).toHaveLength(4);
  expect(onTrouble).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('Trying again in 600 s'));
});

test.each([
  ['Retry-After', failure(429, {}, { 'retry-after': '1' })],
  ["Google's body", failure(429, { details: [{ retryDelay: '1s' }] })],
])('no call is sent during the wait that %s asks for', async (_, reply) => {
  const { server } = await run({ fault: ({ index }) => (index === 0 ? reply : undefined) });
  expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(990);
});

test.each([
  [{ requestsPerMinute: 3_000 }, 20],
  [{ tokensPerMinute: 330_000, concurrency: 1 }, 20],
])('%o spaces the calls', async (limit, gap) => {
  const started = performance.now();
  const { server } = await run({}, limit);
  expect(server.requests.at(-1).at - started).toBeGreaterThan(19 * gap);
});

test('an outage stops the run when its patience ends, however many calls wait', async () => {
  const { server, result } = await run({ fault: () => failure(503, 'Down.') }, { patience: 0.3 }, pollOf(300, 1));
  expect(result).toMatchObject({ status: 'stopped', reason: expect.stringContaining('has not answered') });
  expect(server.requests.length).toBeLessThan(10);
});

test('concurrency rises to its limit, and falls to what a server accepts', async () => {
  const open = await run({ delay: () => 100 }, { concurrency: 12 }, pollOf(60, 1));
  expect(open.server.load.most).toBe(12);

  let busy = 0;
  const admitted = new Set();
  const { server, result } = await run(
    {
      delay: ({ index }) => (busy < 8 ? (busy++, admitted.add(index), 10) : 0),
      fault: ({ index }) => (admitted.has(index) ? void busy-- : failure(429, {})),
    },
    {},
    pollOf(400, 1),
  );
  expect(result.status).toBe('done');
  expect(server.requests.length).toBeLessThan(1.5 * 400);
});

test('endpoints of one role share the work, and carry on without one that is gone', async () => {
  const servers = await Promise.all([0, 1, 2].map(() => modelServer({ answer: vote, delay: () => 5 })));
  servers[0].close();
  const baseUrl = servers.map(({ options }) => options.baseUrl);
  const { status, notes } = await simulate(pollOf(60, 1), { model: 'test-model', baseUrl, workers: 0 });
  expect([status, notes]).toEqual(['done', [expect.stringContaining(`${baseUrl[0]} cannot be reached`)]]);
  expect(servers[1].requests.length + servers[2].requests.length).toBe(60);
  expect(Math.min(servers[1].requests.length, servers[2].requests.length)).toBeGreaterThan(0);
});

test.each([
  ['overflow', failure(400, { message: 'Too long.', code: 'context_length_exceeded' })],
  ['overflow', failure(400, { message: 'Too long.', type: 'exceed_context_size_error' })],
  ['overflow', failure(400, { message: "This model's maximum context length is 4096 tokens." })],
  ['cut-off', { body: completion('', { choices: [{ message: { content: null }, finish_reason: 'length' }] }) }],
  ['refusal', { body: completion('', { choices: [{ message: { refusal: 'No.' }, finish_reason: 'stop' }] }) }],
  ['refusal', failure(400, { message: 'Filtered.', code: 'content_filter' })],
  // With llama.cpp this is about parallel calls, so the same prompt is sent again.
  ['text', failure(500, { message: 'Context size has been exceeded.' })],
])('the answer is %s after %j', async (type, reply) => {
  const { result } = await run({ fault: ({ index }) => (index === 0 ? reply : undefined) }, {}, pollOf(1, 1));
  const [{ answer }] = await opened(result.run).table('calls');
  expect(JSON.parse(answer).type).toBe(type);
});

test('what a model refuses to be sent is left out, recorded as such, and reported', async () => {
  const fault = ({ body }) => {
    if ('max_tokens' in body)
      return failure(400, { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." });
    if ('temperature' in body)
      return failure(400, { message: "Unsupported value: 'temperature' does not support 0.7." });
  };
  const { server, result } = await run({ fault });
  expect([result.notes, server.requests.length]).toEqual([['test-model refuses a temperature, so none was sent.'], 22]);
  expect((await opened(result.run).table('calls'))[0].sampling).toBe('{"max_completion_tokens":20}');

  const stubborn = await run({ fault: () => failure(400, { message: 'temperature is not supported' }) });
  expect([stubborn.result.status, stubborn.server.requests.length]).toEqual(['stopped', 2]);
});

test('a key that the server repeats is in no message and not in the file', async () => {
  const key = 'sk-test-0123456789abcdef';
  vi.stubEnv('POPULACE_API_KEY', key);
  const { result } = await run({
    answer: ({ headers }) => `You sent ${headers.authorization}`,
    fault: ({ index, headers }) => (index > 0 ? failure(401, { message: `Bad: ${headers.authorization}` }) : undefined),
  }).finally(() => vi.unstubAllEnvs());
  expect(result.reason).toMatch(/refused the key.*Bearer \[key\].*Check POPULACE_API_KEY/);
  expect(readFileSync(result.run, 'latin1')).toContain('You sent Bearer [key]');
  expect(readFileSync(result.run, 'latin1')).not.toContain(key);
});
