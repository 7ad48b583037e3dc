import type { Catalogue, Refusal } from '../../../engine/server/protocol.js';
import { decode, keyOf, TOKEN_HEADER } from '../../../engine/server/wire.js';
import type { Source } from './source.js';

/** Moves the launch's token out of the address, so that a copied address does not carry it. */
function takeToken() {
  const params = new URLSearchParams(location.hash.slice(1));
  if (!params.has('token')) return;
  localStorage.setItem('token', params.get('token')!);
  params.delete('token');
  history.replaceState(null, '', `#${params.toString()}`);
}

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`api/${path}`, init).catch((cause: unknown) => {
    throw new Error('The server does not answer. Check that `populace view` is still running.', { cause });
  });
  if (response.ok) return response;
  const refusal = (await response.json().catch(() => null)) as Refusal | null;
  throw new Error(refusal?.message ?? `The server refused ${path} (HTTP ${response.status}).`);
}

export function serverSource(): Source {
  takeToken();
  addEventListener('hashchange', takeToken);
  return {
    live: true,
    runs: async () => (await (await request('runs')).json()) as Catalogue,
    offers: () => true,
    async read(run, topic, query) {
      const response = await request(`runs/${encodeURIComponent(run)}/${keyOf(topic, query)}`);
      return decode(await response.arrayBuffer()) as never;
    },
    async send(run, order, body) {
      const path = `runs/${encodeURIComponent(run)}/${order}`;
      const headers = { 'content-type': 'application/json', [TOKEN_HEADER]: localStorage.getItem('token') ?? '' };
      return (await (await request(path, { method: 'POST', headers, body: JSON.stringify(body) })).json()) as never;
    },
  };
}
