import { Hono } from 'hono';

import { Replays } from '../replays.js';
import { sent } from '../requests.js';
import type { Shelf } from '../shelf.js';
import { answer, isTopic } from '../topics/index.js';
import { encode } from '../wire.js';

/** A turn is always replayed, and events are where the file left them out. */
const REPLAYED = ['turns', 'log', 'causes', 'feed'];

/** The list of runs, and every topic of each. */
export function readingRoutes(shelf: Shelf): { routes: Hono; close(): Promise<void> } {
  const replays = new Replays();
  const routes = new Hono()
    .get('/runs', async (context) => context.json(await shelf.catalogue()))
    .get('/runs/:id/:topic', async (context) => {
      const { id, topic } = context.req.param();
      const run = shelf.open(id);
      if (!run) return context.json({ message: `There is no run "${id}".` }, 404);
      if (!isTopic(topic)) return context.json({ message: `There is no topic "${topic}".` }, 404);
      const query = context.req.query();
      if (REPLAYED.includes(topic)) return sent(context, await replays.ask({ file: run.file, id, topic, query }));
      return run.reading(async (record) => sent(context, encode(await answer(record, id, topic, query))));
    });
  return { routes, close: () => replays.close() };
}
