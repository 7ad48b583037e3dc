import { join } from 'node:path';

import { listScenarios, openRun, simulate } from 'populace';
import { onTestFinished } from 'vitest';

import { root, workspace } from './workspace.js';

/** How a scenario names an export of tests/mechanics, such as `market#ledger`, so that workers can load it. */
export const moduleOf = (name) => join(root, 'tests/mechanics', name.replace('#', '.ts#'));

/** Options that send every batch to this many workers. */
export const pooled = (workers) => ({ workers, smallestPooledBatch: 1 });

/** Runs a scenario into a temporary file, and opens that until the test ends. */
export async function recorded(scenario, options = {}) {
  const result = await simulate(scenario, { workers: 0, out: workspace().path('run.sqlite'), ...options });
  const run = openRun(result.run);
  onTestFinished(() => run.close());
  const events = async (type) =>
    (await run.table('events'))
      .filter((event) => event.type === type)
      .map((event) => ({ ...event, detail: JSON.parse(event.detail) }));
  const column = async (field, at) => (await run.table('agents', { at })).map((agent) => agent[field]);
  return { result, run, events, column };
}

/** Values that make a shipped scenario small, for those of its params that set its size. */
export function smallIn(scenario) {
  const { params } = listScenarios().find(({ name }) => name === scenario);
  return Object.fromEntries(Object.entries({ agents: 60, size: 8 }).filter(([param]) => params.includes(param)));
}

export const range = (count) => Array.from({ length: count }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const ascending = (values) => values.toSorted((a, b) => a - b);
