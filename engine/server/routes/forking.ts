import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';

import { Hono } from 'hono';
import { z } from 'zod';

import type { ModelOptions } from '../../models/options.js';
import { InputError } from '../../world/problems.js';
import type { ForkOrder } from '../fork-thread.js';
import type { Orders } from '../protocol.js';
import { bodyOf, eventsIn, whole } from '../requests.js';
import type { Shelf } from '../shelf.js';
import { Thread } from '../thread.js';

const MOST_AT_ONCE = 4;
/** How long a fork gets to stop by itself before its thread is ended. */
const GRACE_MS = 3_000;

const order: z.ZodType<Orders['fork']['body']> = z.strictObject({
  tick: whole,
  set: z.record(z.string(), z.string()),
  events: z.string(),
  without: z.array(z.string()).optional(),
  ticks: whole.optional(),
});

/** A free name beside the parent. */
function placeFor(parent: string, at: number): string {
  const { dir, name } = parse(parent);
  for (let copy = 1; ; copy++) {
    const file = join(dir, `${name}-fork-${at}${copy === 1 ? '' : `.${copy}`}.sqlite`);
    if (!existsSync(file)) return file;
  }
}

/** Starts and stops forks. The page follows one as it does any run in progress. */
export function forkingRoutes(shelf: Shelf, models: ModelOptions): { routes: Hono; close(): Promise<void> } {
  /** Each with the id of its run, once that has begun. */
  const running = new Map<Thread<'begun'>, { id?: string }>();
  const routes = new Hono()
    .post('/runs/:id/fork', async (context) => {
      const { file } = shelf.need(context.req.param('id'));
      const { tick: at, events, ...changes } = await bodyOf(context, order);
      if (running.size >= MOST_AT_ONCE)
        throw new InputError(`${MOST_AT_ONCE} forks are running already. Wait for one to end, or stop it.`);
      const out = placeFor(file, at);
      const given: ForkOrder = { file, options: { ...models, ...changes, at, events: eventsIn(events), out } };
      const thread = new Thread<'begun'>(new URL('../fork-thread.js', import.meta.url), given);
      const job: { id?: string } = {};
      running.set(thread, job);
      void thread.ended.then(() => running.delete(thread));
      await thread.report('The fork ended before its first tick.');
      return context.json<Orders['fork']['result']>({ id: (job.id = shelf.add(out)) });
    })
    .post('/runs/:id/stop', async (context) => {
      const [thread] = [...running].find(([, { id }]) => id === context.req.param('id')) ?? [];
      if (!thread) throw new InputError('this viewer is not running that run. Stop it where it was started.');
      await thread.stop('it was stopped from the viewer', GRACE_MS);
      return context.json({});
    });
  return {
    routes,
    async close() {
      await Promise.all([...running.keys()].map((thread) => thread.stop('the viewer was closed', GRACE_MS)));
    },
  };
}
