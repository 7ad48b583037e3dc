import { Hono, type Context } from 'hono';

import type { Shelf } from '../shelf.js';
import { answer, isTopic } from '../topics/index.js';
import { encode } from '../wire.js';

export const sent = (context: Context, value: unknown): Response =>
  context.body(encode(value), 200, { 'content-type': 'application/octet-stream', 'cache-control': 'no-store' });

/** The list of runs, and every topic of each. */
export const readingRoutes = (shelf: Shelf): Hono =>
  new Hono()
    .get('/runs', async (context) => context.json(await shelf.catalogue()))
    .get('/runs/:id/:topic', async (context) => {
      const { id, topic } = context.req.param();
      const run = shelf.open(id);
      if (!run) return context.json({ message: `There is no run "${id}".` }, 404);
      if (!isTopic(topic)) return context.json({ message: `There is no topic "${topic}".` }, 404);
      return run.reading(async (record) => sent(context, await answer(record, id, topic, context.req.query())));
    });
