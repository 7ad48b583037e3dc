import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

import { onTestFinished } from 'vitest';

import { bin } from './workspace.js';

/** A reply of OpenAI's protocol. `more` replaces parts of it. */
export const completion = (content, more = {}) => ({
  model: 'test-model-0104',
  choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 100, completion_tokens: 10 },
  ...more,
});

/**
 * An OpenAI-compatible server on a loopback port, until the test ends. It is no language model.
 *
 * Each function is given the request: `{ index, tries, path, headers, body, messages, prompt, schema, at }`, where `prompt`
 * is all of its text and `tries` counts the requests with this body so far.
 * - `answer` returns the reply's text, or an object to send as JSON text. `embed` returns a vector.
 * - `delay` returns milliseconds to wait.
 * - `fault` may return 'drop', 'hang', 'break' (the reply ends midway), or `{ status, headers, body }` to send instead.
 */
export async function modelServer({
  answer = () => '{}',
  embed = ({ prompt }) => [prompt.length, 1],
  delay = () => 0,
  fault = () => undefined,
} = {}) {
  const requests = [];
  const seen = new Map();
  const load = { now: 0, most: 0, connections: 0 };

  const usual = (request) => {
    if (request.path.endsWith('/chat/completions')) {
      const reply = answer(request);
      return { body: completion(typeof reply === 'string' ? reply : JSON.stringify(reply)) };
    }
    if (!request.path.endsWith('/embeddings')) return { status: 404, body: '404 page not found' };
    const data = request.body.input.map((prompt) => ({ embedding: embed({ ...request, prompt }) }));
    return { body: { model: 'test-embedder', data, usage: { prompt_tokens: 5 * data.length } } };
  };

  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => '');
    const body = JSON.parse(raw || '{}');
    const { messages = [], input = [] } = body;
    const request = {
      ...{ index: requests.length, tries: seen.set(raw, (seen.get(raw) ?? 0) + 1).get(raw), at: performance.now() },
      ...{ path: incoming.url.split('?')[0], url: incoming.url, headers: incoming.headers, body, messages },
      prompt: [messages.map(({ content }) => content), input].flat().join('\n'),
      schema: body.response_format?.json_schema?.schema,
    };
    requests.push(request);
    load.most = Math.max(load.most, ++load.now);
    const wait = delay(request);
    if (wait > 0) await setTimeout(wait);
    load.now--;
    const reply = fault(request) ?? usual(request);
    if (reply === 'hang') return;
    if (reply === 'drop') return response.destroy();
    if (reply === 'break') return response.writeHead(200).write('{"choices": [{"mess', () => response.destroy());
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {}));
  });
  server.on('connection', () => load.connections++);
  await once(server.listen(0, '127.0.0.1', 4_096), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const options = { model: 'test-model', baseUrl: `${origin}/v1` };
  return { origin, options, flags: ['--model', options.model, '--base-url', options.baseUrl], requests, load, close };
}

/** Runs the command line without blocking this process, whose servers must go on answering. `.child` is the process. */
export function spawned(folder, ...args) {
  const child = spawn(process.execPath, [bin, ...args], { cwd: folder });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    { child },
  );
}
