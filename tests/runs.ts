import { openRun, simulate } from 'populace';
import { onTestFinished } from 'vitest';

import { workspace } from './workspace.js';

/** Opens a run file until the test ends. */
export function opened(file) {
  const run = openRun(file);
  onTestFinished(() => run.close());
  return run;
}

/** Runs a scenario into a temporary file, and opens that. */
export async function recorded(scenario, options = {}) {
  const out = workspace().path('run.sqlite');
  await simulate(scenario, { workers: 0, out, ...options });
  return opened(out);
}
