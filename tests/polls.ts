import { createHash } from 'node:crypto';
import { join } from 'node:path';

import { root } from './workspace.js';

const mechanics = join(root, 'tests/mechanics');

/** A scenario in which every agent asks a model how to vote, once a tick. `settings` are those of its mind. */
export const pollOf = (agents, ticks, settings = {}, more = {}) => ({
  population: [{ count: agents }],
  clock: { run: ticks },
  schedule: 'simultaneous',
  mechanics: { poll: { use: `${mechanics}/asking.ts#poll` } },
  minds: [{ use: `${mechanics}/consulting.ts`, ...settings }],
  ...more,
});

/** A number from 0 to 255 that depends on nothing but its arguments. */
export const byteOf = (...given) => createHash('sha256').update(given.join()).digest()[0];

export const vote = ({ prompt }) => ({ yes: byteOf(prompt) % 2 === 0 });
