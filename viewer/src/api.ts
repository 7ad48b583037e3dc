import type { Frame, Refusal, RunDetail, RunListing, Ties } from '../../engine/server/protocol.js';

export const fetchRuns = () => get<RunListing[]>('api/runs');

export const fetchRun = (id: string) => get<RunDetail>(runPath(id));

export function fetchFrame(id: string, tick: number, field: string | undefined) {
  const query = field === undefined ? '' : `?field=${encodeURIComponent(field)}`;
  return get<Frame>(`${runPath(id)}/frames/${tick}${query}`);
}

export const fetchTies = (id: string, tick: number) => get<Ties>(`${runPath(id)}/ties/${tick}`);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

const runPath = (id: string) => `api/runs/${encodeURIComponent(id)}`;

async function get<Answer>(path: string): Promise<Answer> {
  const response = await fetch(path).catch((cause: unknown) => {
    throw new Error('The server does not answer. Check that it is still running.', { cause });
  });
  if (response.ok) return (await response.json()) as Answer;
  const refusal = (await response.json().catch(() => null)) as Refusal | null;
  throw new Error(refusal?.message ?? `The server refused ${path} (HTTP ${response.status}).`);
}
