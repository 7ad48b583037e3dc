import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';

import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';

import { checkModelOptions, type ModelOptions } from '../models/options.js';
import { codeOf } from '../record/sqlite.js';
import { InputError, messageOf } from '../world/problems.js';
import { builtViewer } from './built.js';
import { headers, ownPageOnly, tokenToWrite } from './guards.js';
import { comparingRoutes } from './routes/comparing.js';
import { forkingRoutes } from './routes/forking.js';
import { interviewingRoutes } from './routes/interviewing.js';
import { readingRoutes } from './routes/reading.js';
import { sweepRoutes } from './routes/sweeps.js';
import { Shelf } from './shelf.js';

/** The models are those that interviews and forks ask. */
export interface ViewerOptions extends ModelOptions {
  port?: number;
}

export interface Viewer {
  /** Enough to read the runs. */
  url: string;
  /** The address with this launch's token, which anything that writes or spends needs. */
  link: string;
  close(): Promise<void>;
}

/** Serves the viewer on the loopback address, with these runs and folders alone. Without a port, any free one is taken. */
export async function serveRuns(
  paths: readonly string[],
  { port = 0, ...models }: ViewerOptions = {},
): Promise<Viewer> {
  checkModelOptions(models);
  const root = builtViewer();
  const shelf = new Shelf(paths);
  const token = randomBytes(16).toString('hex');
  const services = [
    comparingRoutes(shelf),
    forkingRoutes(shelf, models),
    interviewingRoutes(shelf, models),
    readingRoutes(shelf),
  ];
  const app = new Hono().use(headers, ownPageOnly, tokenToWrite(token));
  for (const { routes } of services) app.route('/api', routes);
  app
    .route('/api', sweepRoutes(shelf))
    .use(serveStatic({ root }))
    .onError((error, context) => context.json({ message: messageOf(error) }, error instanceof InputError ? 400 : 500));
  try {
    const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port }) as Server;
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    return {
      url,
      // A browser never sends what follows the #, so the token is in no request's address.
      link: `${url}#token=${token}`,
      async close() {
        server.close().closeAllConnections();
        await once(server, 'close');
        await Promise.all(services.map((service) => service.close()));
        shelf.close();
      },
    };
  } catch (error) {
    shelf.close();
    throw codeOf(error) === 'EADDRINUSE'
      ? new InputError(`port ${port} is in use. Choose another, or 0 for any.`)
      : error;
  }
}
