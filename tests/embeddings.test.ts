import { openCalls } from 'populace';
import { expect, onTestFinished, test } from 'vitest';

import { modelServer } from './model-server.js';

async function embedding(texts, serving, options = {}) {
  const server = await modelServer(serving);
  const calls = openCalls(undefined, { baseUrl: server.options.baseUrl, model: 'embedding=embedder', ...options });
  onTestFinished(() => calls.close());
  const vectors = await Promise.all(texts.map((text) => calls.ask({ type: 'embedding', role: 'default', text })));
  const sent = server.requests.filter(({ path }) => path.endsWith('/embeddings')).map(({ body }) => body.input);
  return { lengths: vectors.map(([length]) => length), sent, calls };
}

const textsOf = (lengths) => lengths.map((length) => 'x'.repeat(length));
const refusing = (longest, reply) => ({
  fault: ({ body: { input = [] } }) => (input.some(({ length }) => length > longest) ? reply : undefined),
});

test('texts that are asked for together share requests, and each gets its own vector', async () => {
  const lengths = Array.from({ length: 70 }, (_, at) => at + 1);
  const result = await embedding(textsOf(lengths));
  expect(result.lengths).toEqual(lengths);
  expect(result.sent.map(({ length }) => length).sort()).toEqual([32, 32, 6]);
  expect(result.calls.spend).toMatchObject({ calls: 3, inputTokens: 5 * 70 });
});

test.each([
  [400, "This model's maximum context length is 8192 tokens"],
  [500, 'input is too large to process. increase the physical batch size'],
])('a text that gets HTTP %i for its length is halved, and those beside it stay whole', async (status, message) => {
  const server = refusing(300, { status, body: { error: { message } } });
  const { lengths, calls } = await embedding(textsOf([10, 1_000, 300]), server);
  expect(lengths).toEqual([10, 250, 300]);
  expect(calls.notes).toEqual([expect.stringContaining('too long for embedder')]);
});

test('a server that takes no text at all stops the work', async () => {
  await expect(embedding(textsOf([200]), refusing(0, { status: 413 }))).rejects.toThrow(/refused to embed/);
});

test('a reply with too few vectors is no answer', async () => {
  const short = { body: { data: [{ embedding: [0] }] } };
  const fault = ({ path, tries }) => (path.endsWith('/embeddings') && tries === 1 ? short : undefined);
  expect((await embedding(textsOf([3, 4]), { fault })).lengths).toEqual([3, 4]);
});
