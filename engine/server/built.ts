import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { packageRoot } from '../scenario/shipped.js';

/** The folder of the built page. */
export function builtViewer(): string {
  const folder = join(packageRoot, 'dist/viewer');
  if (!existsSync(folder)) throw new Error('The viewer has not been built. Run: npm run build');
  return folder;
}
