import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { engineVersion } from '../conduct/header.js';
import { packageRoot } from '../scenario/shipped.js';
import { InputError } from '../world/problems.js';

/**
 * The version, and a digest of all the code that does a sweep's runs, as in `0.1.0+3f9a0c1b22de`. Checkouts share a
 * version between releases, so that alone would let one sweep mix the runs of two engines.
 */
export const engineBuild = (): string =>
  `${engineVersion()}+${readFileSync(join(packageRoot, 'dist', 'threads', 'sweep.digest'), 'utf8')}`;

/** Refuses to add runs to those of another build. */
export function checkBuild(file: string, build: string): void {
  if (build === engineBuild()) return;
  throw new InputError(
    `${file} was begun with Populace ${build}, whose runs may differ from those of ${engineBuild()}. Go on with that build, or start again.`,
  );
}
