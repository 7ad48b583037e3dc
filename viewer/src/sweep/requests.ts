import { request } from '../source/server.js';

export const askSweep = (id: string, part: string, query = ''): Promise<Response> =>
  request(`sweeps/${encodeURIComponent(id)}/${part}?${query}`);

export const readSweep = async <Answer>(id: string, part: 'detail' | 'figure', query?: string): Promise<Answer> =>
  (await (await askSweep(id, part, query)).json()) as Answer;
