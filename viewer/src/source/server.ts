import type { Refusal } from '../../../engine/server/protocol.js';
import { decode, keyOf, TOKEN_HEADER } from '../../../engine/server/wire.js';
import type { Source } from './source.js';

/** Moves the launch's token, and the id of the run that it operates, out of the address, so that a copied address does not carry it. */
function takeToken() {
  const params = new URLSearchParams(location.hash.slice(1));
  if (!params.has('token')) return;
  localStorage.setItem('token', params.get('token')!);
  localStorage.setItem('live', params.get('live') ?? '');
  params.delete('token');
  params.delete('live');
  history.replaceState(null, '', `#${params.toString()}`);
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const headers = init?.headers ?? {
    'content-type': 'application/json',
    [TOKEN_HEADER]: localStorage.getItem('token') ?? '',
  };
  const response = await fetch(`api/${path}`, { ...init, headers }).catch((cause: unknown) => {
    throw new Error('The server does not answer. Check that the command that started it is still running.', { cause });
  });
  if (response.ok) return response;
  const refusal = (await response.json().catch(() => null)) as Refusal | null;
  throw new Error(refusal?.message ?? `The server refused ${path} (HTTP ${response.status}).`);
}

/** Asks for JSON. With a body, it is a POST. */
export async function exchange<Answer>(path: string, body?: object, headers?: HeadersInit): Promise<Answer> {
  const response = await request(path, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
  return (await response.json()) as Answer;
}

export const sweepPath = (id: string, part: string, query = ''): string =>
  `sweeps/${encodeURIComponent(id)}/${part}?${query}`;

export function serverSource(): Source {
  takeToken();
  addEventListener('hashchange', takeToken);
  return {
    served: true,
    operates: (run) => run === localStorage.getItem('live'),
    runs: () => exchange('runs'),
    offers: () => true,
    async read(run, topic, query) {
      const response = await request(`runs/${encodeURIComponent(run)}/${keyOf(topic, query)}`);
      return decode(await response.arrayBuffer()) as never;
    },
    send: (run, order, body) => exchange(`runs/${encodeURIComponent(run)}/${order}`, body),
  };
}
