import type { IncomingMessage } from 'node:http';

import type { Endpoint } from './endpoints.js';

const CONNECT_MS = 10_000;

async function responseOf(incoming: IncomingMessage): Promise<Response> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) =>
    incoming
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', resolve)
      .on('error', reject),
  );
  const { statusCode: status, headers } = incoming;
  return new Response(chunks.length > 0 ? Buffer.concat(chunks) : null, {
    status,
    headers: headers as Record<string, string>,
  });
}

/**
 * Stands in for `fetch`, which costs more than all the rest of a call, gives up after five minutes, and carries most
 * kinds of key along a redirect. This follows none.
 */
export const fetchFrom =
  ({ query, concurrency }: Endpoint) =>
  (url: string | URL | Request, { method, headers, body, signal }: RequestInit = {}): Promise<Response> =>
    new Promise<IncomingMessage>((resolve, reject) => {
      signal?.throwIfAborted();
      const address = `${url as string}${query}`;
      // Loaded only now, since most runs call no model.
      const { request: send, globalAgent } = process.getBuiltinModule(
        address.startsWith('https:') ? 'node:https' : 'node:http',
      ) as typeof import('node:http');
      // Node keeps 256, so each round of more calls would connect anew. An agent of our own would pass the user's proxy by.
      globalAgent.maxFreeSockets = Math.max(globalAgent.maxFreeSockets, concurrency);
      const request = send(address, { method, headers: headers as Record<string, string> }, resolve);
      signal?.addEventListener('abort', () => request.destroy(signal.reason as Error));
      request.on('error', reject).on('socket', (socket) => {
        if (!socket.connecting) return;
        const timer = setTimeout(() => request.destroy(new Error('CONNECT_TIMEOUT')), CONNECT_MS);
        for (const event of ['connect', 'close']) socket.once(event, () => clearTimeout(timer));
      });
      request.end(body as string | undefined);
    }).then(responseOf);
