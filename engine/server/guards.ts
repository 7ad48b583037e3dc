import { timingSafeEqual } from 'node:crypto';

import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

import { TOKEN_HEADER } from './wire.js';

/** The page loads nothing from other hosts, and no other page may frame it. */
export const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ['data:'],
    fontSrc: ['data:'],
    workerSrc: ['blob:'],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

/** Another site can point a name of its own at this address, or send requests from its pages. Both are refused. */
export const ownPageOnly: MiddlewareHandler = async (context, next) => {
  const [host, origin] = [context.req.header('host') ?? '', context.req.header('origin')];
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host))
    return context.json({ message: 'The viewer answers only as 127.0.0.1 or localhost.' }, 403);
  if (origin !== undefined && origin !== `http://${host}`)
    return context.json({ message: 'The viewer answers only its own page.' }, 403);
  return next();
};

/** Every request but a GET or a HEAD needs the launch's token. So a route that writes or spends must be a POST. */
export const tokenToWrite =
  (token: string): MiddlewareHandler =>
  async (context, next) => {
    const [given, expected] = [context.req.header(TOKEN_HEADER) ?? '', token].map((text) => Buffer.from(text));
    const holds = given.length === expected.length && timingSafeEqual(given, expected);
    if (holds || ['GET', 'HEAD'].includes(context.req.method)) return next();
    return context.json(
      { message: 'To change or spend anything, open the address that `populace view` printed.' },
      403,
    );
  };
