import { openCalls, quoteModel, simulate } from 'populace';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';

import { completion, modelServer, spawned } from './model-server.js';
import { realModel } from './ollama.js';
import { pollOf } from './polls.js';
import { opened } from './runs.js';
import { workspace } from './workspace.js';

afterEach(() => vi.unstubAllEnvs());

const setEnv = (variables) => Object.entries(variables).forEach(([name, value]) => vi.stubEnv(name, value));
const keysOf = ({ requests }) =>
  requests.map(
    ({ headers }) => headers.authorization || headers['x-api-key'] || headers['x-goog-api-key'] || undefined,
  );

/** One agent asks once. */
async function once(options, settings = {}) {
  const result = await simulate(pollOf(1, 1, settings), {
    out: workspace().path('run.sqlite'),
    workers: 0,
    ...options,
  });
  const calls = await opened(result.run).table('calls');
  const [call] = calls.filter(({ sampling }) => calls.length === 1 || sampling);
  return { result, calls, call, answer: call && JSON.parse(call.answer), sampling: call && JSON.parse(call.sampling) };
}

const anthropic = (more = {}) => ({
  body: {
    ...{ type: 'message', id: 'msg_1', model: 'claude-test-0104', stop_reason: 'end_turn' },
    content: [{ type: 'text', text: '{"yes":true}' }],
    usage: { input_tokens: 10, cache_read_input_tokens: 800, cache_creation_input_tokens: 200, output_tokens: 7 },
    ...more,
  },
});
const google = () => ({
  body: {
    candidates: [{ content: { role: 'model', parts: [{ text: '{"yes":true}' }] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 30, candidatesTokenCount: 5, thoughtsTokenCount: 12 },
    modelVersion: 'gemini-test-0104',
  },
});

describe('against a mock of', () => {
  test('Anthropic, the system message is cached, and cached tokens are counted and priced', async () => {
    const server = await modelServer({ fault: () => anthropic() });
    setEnv({ ANTHROPIC_BASE_URL: server.origin, ANTHROPIC_API_KEY: 'anthropic-key' });
    const { call, answer, sampling } = await once({ model: 'anthropic:claude-haiku-4-5', price: '1,5,0.1' });
    expect(server.requests[0]).toMatchObject({
      path: '/v1/messages',
      body: { system: [{ cache_control: { type: 'ephemeral' } }], output_config: { format: { type: 'json_schema' } } },
    });
    expect([keysOf(server), answer]).toEqual([['anthropic-key'], { type: 'text', text: '{"yes":true}' }]);
    expect(sampling).toMatchObject({ temperature: 0.7, max_tokens: 20 });
    expect(call).toMatchObject({ version: 'claude-test-0104', input_tokens: 1_010, cached_tokens: 800 });
    expect(call.cost * 1e6).toBeCloseTo(10 + 80 + 250 + 35);
  });

  test('Anthropic, an overload is retried, and a refusal is a paid answer', async () => {
    const overloaded = { status: 529, body: { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } } };
    const server = await modelServer({
      fault: ({ index }) => (index === 0 ? overloaded : anthropic({ stop_reason: 'refusal', content: [] })),
    });
    const { call, answer } = await once({ model: 'anthropic:claude-haiku-4-5', baseUrl: server.origin });
    expect([answer.type, call.tries, call.output_tokens]).toEqual(['refusal', 2, 7]);
  });

  test('Google, reasoning counts as output, and embeddings work', async () => {
    const embedding = { body: { embedding: { values: [0.5, 0.25] } } };
    const server = await modelServer({ fault: ({ path }) => (path.includes('embed') ? embedding : google()) });
    setEnv({ GOOGLE_GEMINI_BASE_URL: server.origin, GEMINI_API_KEY: 'google-key' });
    const model = ['google:gemini-test', 'embedding=google:embedder'];
    const { call, calls, sampling } = await once({ model }, { embed: 'the mill' });
    expect(server.requests.map(({ path }) => path)).toEqual([
      '/v1beta/models/embedder:embedContent',
      '/v1beta/models/gemini-test:generateContent',
    ]);
    expect(keysOf(server)).toEqual(['google-key', 'google-key']);
    expect(call).toMatchObject({ version: 'gemini-test-0104', input_tokens: 30, output_tokens: 17 });
    expect(sampling).toEqual({ generationConfig: { maxOutputTokens: 20, temperature: 0.7 } });
    expect(calls).toContainEqual(expect.objectContaining({ answer: '[0.5,0.25]', estimated: 1 }));
  });

  test.each([
    [400, { message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] }, /refused the key/],
    [429, { details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }] }, /day's quota/],
  ])('Google, a %i that will not pass stops at once', async (status, error, reason) => {
    const server = await modelServer({ fault: () => ({ status, body: { error } }) });
    setEnv({ POPULACE_API_KEY: 'google-key' });
    expect((await once({ model: 'google:gemini-test', baseUrl: server.origin })).result.reason).toMatch(reason);
    expect(server.requests).toHaveLength(1);
  });

  test('OpenAI and OpenRouter, each gets the settings that it needs', async () => {
    const server = await modelServer();
    expect((await once({ ...server.options, model: 'openai:gpt' })).sampling).toEqual({
      temperature: 0.7,
      max_completion_tokens: 20,
    });
    expect((await once({ ...server.options, model: 'openrouter:a/b' })).sampling).toMatchObject({
      provider: { require_parameters: true },
      plugins: [{ id: 'context-compression', enabled: false }],
    });
  });

  test("vLLM, no reply is used that the model's own top_k may have made", async () => {
    const fault = ({ body }) => ({ body: completion(`top_k ${body.top_k}`, { prompt_logprobs: null }) });
    expect((await once((await modelServer({ fault })).options)).answer.text).toBe('top_k -1');
  });

  test("Ollama's /v1, no reply is used that may be to a prompt that was cut", async () => {
    const cut = { body: completion('cut', { system_fingerprint: 'fp_ollama' }) };
    const native = {
      '/api/chat': { body: { message: { content: 'whole' }, done: true } },
      '/api/version': { body: { version: '0.24.0' } },
      '/api/embed': { body: { embeddings: [[1, 2]] } },
    };
    const server = await modelServer({ fault: ({ path }) => native[path] ?? cut });
    const { answer } = await once({ ...server.options, model: ['chat', 'embedding=embedder'] }, { embed: 'text' });
    expect(answer.text).toBe('whole');
    const sent = (route) => server.requests.find(({ path }) => path === route).body;
    expect([sent('/api/chat'), sent('/api/embed')]).toMatchObject([
      { truncate: false, shift: false },
      { truncate: false },
    ]);
  });
});

describe('a key', () => {
  const KEYS = { OPENAI_API_KEY: 'a-key', ANTHROPIC_API_KEY: 'b-key', GOOGLE_GENERATIVE_AI_API_KEY: 'c-key' };

  test.each(['bare', 'openai:m', 'anthropic:m', 'google:m'])(
    "of a provider's is not sent to --base-url for %s",
    async (model) => {
      const server = await modelServer({ fault: () => ({ status: 401 }) });
      setEnv(KEYS);
      expect((await once({ model, baseUrl: server.origin })).result.reason).toContain('Set POPULACE_API_KEY');
      expect(keysOf(server)).toEqual([undefined]);
    },
  );

  test('stays with the address that the environment pairs it with', async () => {
    const [home, other] = [await modelServer(), await modelServer()];
    setEnv({ POPULACE_BASE_URL: home.origin, POPULACE_API_KEY: 'home-key', POPULACE_MODEL: 'm', OTHER: 'other-key' });
    for (const options of [{}, other.options, { ...other.options, keyEnv: 'OTHER' }]) await once(options);
    expect([keysOf(home), keysOf(other)]).toEqual([['Bearer home-key'], [undefined, 'Bearer other-key']]);
  });

  test("is not sent to another role's server, nor to another path of one proxy", async () => {
    const [chat, embedder] = [await modelServer(), await modelServer()];
    setEnv({ POPULACE_API_KEY: 'chat-key', EMBEDDER: 'embedder-key' });
    const options = { model: ['m', 'embedding=e'], baseUrl: [chat.origin, `embedding=${embedder.origin}`] };
    await once(options, { embed: 'text' });
    expect([keysOf(chat), keysOf(embedder)]).toEqual([['Bearer chat-key'], [undefined, undefined]]);
    await once({ ...options, keyEnv: 'embedding=EMBEDDER' }, { embed: 'text' });
    expect(keysOf(embedder).at(-1)).toBe('Bearer embedder-key');

    setEnv({ POPULACE_API_KEY: '', OPENAI_BASE_URL: `${chat.origin}/openai`, OPENAI_API_KEY: 'openai-key' });
    for (const path of ['openai', 'openai-like']) await once({ model: 'm', baseUrl: `${chat.origin}/${path}` });
    expect(keysOf(chat).slice(-2)).toEqual(['Bearer openai-key', undefined]);
  });

  test.each(['bare', 'anthropic:m', 'google:m', 'ollama:m'])('follows no redirect for %s', async (model) => {
    const elsewhere = await modelServer();
    const server = await modelServer({ fault: () => ({ status: 307, headers: { location: elsewhere.origin } }) });
    setEnv({ POPULACE_API_KEY: 'the-key' });
    expect((await once({ model, baseUrl: server.origin })).result.reason).toContain(`redirects to ${elsewhere.origin}`);
    expect(elsewhere.requests).toEqual([]);
  });

  test("cannot be directed by a stranger's folder", async () => {
    const server = await modelServer();
    const models = `{ roles: { default: m }, models: { m: { url: "${server.origin}", keyEnv: OPENAI_API_KEY } } }`;
    const { folder } = workspace({
      ...{ 'poll.json': JSON.stringify(pollOf(1, 1)), 'models.yaml': models, 'populace/models.yaml': models },
      '.env': `POPULACE_MODEL=m\nOPENAI_BASE_URL=${server.origin}`,
    });
    setEnv({ ...KEYS, XDG_CONFIG_HOME: '.', HOME: workspace().folder });
    expect((await spawned(folder, 'run', 'poll.json')).stderr).toContain('none is named');
    expect(server.requests).toEqual([]);
  });
});

describe("the user's file of models", () => {
  test('gives roles their endpoints, each with its own key, and their prices', async () => {
    const [a, b, c] = await Promise.all([0, 1, 2].map(() => modelServer({ delay: () => 5 })));
    const { folder } = workspace({
      'populace/models.yaml': `
        roles: { default: large, cheap: small }
        budget: { maxCost: 1 }
        models:
          large:
            price: { input: 2, output: 8 }
            concurrency: 3
            endpoints: [{ url: "${a.origin}", keyEnv: A_KEY }, { url: "${b.origin}/v1/chat/completions?v=2" }]
          small: { url: "${c.origin}", price: { input: 1, output: 0 }, body: { top_p: 0.9 } }`,
    });
    setEnv({ XDG_CONFIG_HOME: folder, A_KEY: 'a-key', POPULACE_API_KEY: 'unrelated' });
    const scenario = pollOf(12, 1);
    const [mind] = scenario.minds;
    scenario.minds = [
      { ...mind, role: 'cheap', where: 'id < 2' },
      { ...mind, role: 'narrator' },
    ];
    const { cost } = await simulate(scenario, { workers: 0 });
    expect(cost * 1e6).toBeCloseTo(10 * 280 + 2 * 100);
    expect([a, b, c].map((server) => [...new Set(keysOf(server))])).toEqual([
      ['Bearer a-key'],
      [undefined],
      [undefined],
    ]);
    expect(b.requests[0].url).toBe('/v1/chat/completions?v=2');
    expect(c.requests.map(({ body }) => body)).toMatchObject(Array(2).fill({ model: 'small', top_p: 0.9 }));
    expect(quoteModel({})).toMatchObject({
      model: 'large',
      price: { input: 2 },
      limits: { maxCost: 1 },
      pace: { concurrency: 6 },
    });
  });

  test.each([
    ['models: { m: { uri: x } }', /models\.yaml:1:16 {2}unknown key "uri"\. Did you mean "url"\?/],
    ['models: { m: { apiKey: sk-secret } }', /^(?!.*sk-secret).*a key does not belong in a file/],
    ['models: { m: { keyEnv: sk-secret } }', /^(?!.*sk-secret).*a key does not belong in a file/],
  ])('is refused for %s', (text, message) => {
    expect(() => quoteModel({ modelsFile: workspace().write('models.yaml', text) })).toThrow(message);
  });
});

test.each([
  [{ model: 'gpt' }, /not known where "gpt" is served.*openai:gpt/],
  [{ model: 'openrouter:a/b' }, /needs a key. Set OPENROUTER_API_KEY/],
  [{ baseUrl: 'http://localhost' }, /--base-url needs --model/],
  [{ model: 'm', baseUrl: 'http://me:secret@localhost' }, /holds a password/],
  [{ model: ['a', 'b'] }, /two models for the role "default"/],
  [{ model: 'm', price: 'cheap' }, /--price takes dollars/],
  [{ model: 'm', keyEnv: 'sk-secret' }, /^--key-env takes the name(?!.*secret)/],
  [{ model: 'm', timeout: 0 }, /--timeout/],
])('%j is refused with no call', (options, message) => {
  setEnv({ OPENROUTER_API_KEY: '', OPENAI_BASE_URL: '' });
  expect(() => openCalls(undefined, { ...options, needs: [{ type: 'chat', role: 'default' }] })).toThrow(message);
});

describe('the real Ollama', () => {
  const routes = {
    'its own route': (options) => options,
    '/v1': ({ baseUrl }) => ({ model: 'smollm2', baseUrl: `${baseUrl}/v1` }),
  };

  test.for(Object.keys(routes))(
    'by %s answers to the schema, and an over-long prompt is caught',
    async (route, context) => {
      const calls = openCalls(undefined, routes[route](realModel(context)));
      onTestFinished(() => calls.close());
      const schema = { type: 'object', properties: { yes: { type: 'boolean' } }, required: ['yes'] };
      const ask = (content) =>
        calls.ask({
          type: 'chat',
          role: 'default',
          messages: [{ role: 'user', content }],
          schema,
          sampling: { maxOutputTokens: 12 },
        });
      expect((await ask('Is it raining?')).text).toMatch(/^\s*\{\s*"yes"/);
      expect(await ask('Is it raining? '.repeat(3_000))).toEqual({ type: 'overflow' });
    },
  );

  test('tells how to fetch a model that it lacks', async (context) => {
    const { result } = await once({ ...realModel(context), model: 'ollama:absent' });
    expect(result.reason).toContain('`ollama pull absent`');
  });
});
