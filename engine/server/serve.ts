import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';

import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type Context } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

import type { RunRecord } from '../analysis/record.js';
import { openRun, type Run } from '../analysis/run.js';
import { codeOf } from '../record/sqlite.js';
import { packageRoot } from '../scenario/shipped.js';
import { InputError, messageOf } from '../world/problems.js';
import { detailOf, listingOf } from './detail.js';
import { frameOf, tiesOf } from './frames.js';

export interface Viewer {
  url: string;
  close(): Promise<void>;
}

const PAGE = join(packageRoot, 'dist/viewer');

/** Serves the viewer, and these runs alone, on the loopback address. Without a port, any free one is taken. */
export async function serveRuns(files: readonly string[], { port = 0 }: { port?: number } = {}): Promise<Viewer> {
  if (!existsSync(PAGE)) throw new Error('The viewer has not been built. Run: npm run build');
  const runs = new Map<string, Run>();
  const closeRuns = () => runs.forEach((run) => run.close());
  try {
    for (const file of files) {
      const name = basename(file, '.sqlite');
      runs.set(runs.has(name) ? `${name} (${runs.size + 1})` : name, openRun(file));
    }
    const server = serve({ fetch: routes(runs).fetch, hostname: '127.0.0.1', port }) as Server;
    await once(server, 'listening');
    return {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
      async close() {
        server.close().closeAllConnections();
        await once(server, 'close');
        closeRuns();
      },
    };
  } catch (error) {
    closeRuns();
    throw codeOf(error) === 'EADDRINUSE'
      ? new InputError(`port ${port} is in use. Choose another, or 0 for any.`)
      : error;
  }
}

function routes(runs: ReadonlyMap<string, Run>): Hono {
  const about =
    (answer: (record: RunRecord, id: string, context: Context) => Promise<object>) => async (context: Context) => {
      const id = context.req.param('id')!;
      const run = runs.get(id);
      return run
        ? context.json(await run.reading((record) => answer(record, id, context)))
        : context.json({ message: `There is no run "${id}".` }, 404);
    };
  const tickOf = ({ req }: Context) => Number(req.param('tick'));
  return new Hono()
    .use(
      secureHeaders({
        contentSecurityPolicy: {
          defaultSrc: ["'self'"],
          imgSrc: ["'self'", 'data:'],
          styleSrc: ["'self'", "'unsafe-inline'"],
        },
      }),
    )
    .use(async (context, next) => {
      // Another site can point a name of its own at this address, and its pages would then read the runs.
      if (/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(context.req.header('host') ?? '')) return next();
      return context.json({ message: 'The viewer answers only as 127.0.0.1 or localhost.' }, 403);
    })
    .get('/api/runs', async (context) =>
      context.json(await Promise.all([...runs].map(([id, run]) => run.reading((record) => listingOf(id, record))))),
    )
    .get(
      '/api/runs/:id',
      about((record, id) => detailOf(id, record)),
    )
    .get(
      '/api/runs/:id/frames/:tick',
      about((record, _, context) => frameOf(record, tickOf(context), context.req.query('field'))),
    )
    .get(
      '/api/runs/:id/ties/:tick',
      about((record, _, context) => tiesOf(record, tickOf(context))),
    )
    .use(serveStatic({ root: PAGE }))
    .onError((error, context) => context.json({ message: messageOf(error) }, error instanceof InputError ? 400 : 500));
}
