import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { sweep, type Design } from 'populace';

/** From the design to its file and its effects, with the start of the threads. */
async function timed(design: Design, workers: number) {
  const folder = mkdtempSync(join(tmpdir(), 'populace-bench-'));
  try {
    const started = performance.now();
    const result = await sweep(design, { workers, out: join(folder, 'sweep.sqlite') });
    const [effects, summaries] = [result.effects(), result.summaries()];
    const seconds = (performance.now() - started) / 1_000;
    result.close();
    if (result.status !== 'done' || result.cells.some(({ status }) => status !== 'done'))
      throw new Error('Not every run of the sweep was done.');
    return { seconds, runs: result.cells.length, effects, summaries };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Milliseconds for each run that has next to nothing to simulate. */
export async function sweepOverheadTrial(seeds: number) {
  const design = { scenario: 'tipping', set: { agents: 4 }, ticks: 1, vary: { committed: [0.25, 0.5] }, seeds };
  const { seconds, runs } = await timed(design, 1);
  return (1_000 * seconds) / runs;
}

/** The sweep that bench/mesa/batch.py runs. `content` is the mean end state of each arm. */
export async function schellingSweepTrial(
  size: Record<string, number>,
  wanted: number[],
  seeds: number,
  workers: number,
) {
  const { wanted: _, ...set } = size;
  const design = { scenario: 'bench/models/schelling.yaml', set, vary: { wanted }, seeds };
  const { seconds, runs, summaries } = await timed({ ...design, outcomes: { content: { final: 'content' } } }, workers);
  return { seconds, runs, content: summaries.filter(({ part }) => part === 'mean').map(({ estimate }) => estimate!) };
}

/** How many times as many runs independent seeds would need: the variance of a difference without pairing, over that with. */
export async function sharedSeedsTrial(seeds: number) {
  const designs: Record<string, [Design, string]> = {
    '`rumour`, trust 0.3 and 0.33': [{ scenario: 'rumour', ticks: 10, vary: { trust: [0.3, 0.33] } }, 'aware'],
    '`rumour`, the same from tick 5': [
      { scenario: 'rumour', ticks: 10, vary: { trust: [0.3, 0.33] }, branch: 5 },
      'aware',
    ],
    '`epidemic` from one case, R0 2 and 2.2': [
      { scenario: 'epidemic', set: { cases: 1, agents: 2_000 }, vary: { r0: [2, 2.2] } },
      'attack_rate',
    ],
    '`segregation`, wanting 0.3 and 0.35': [
      { scenario: 'segregation', set: { size: 30 }, vary: { wanted: [0.3, 0.35] } },
      'similarity',
    ],
  };
  const savings: [string, number][] = [];
  for (const [name, [design, final]] of Object.entries(designs))
    savings.push([name, (await timed({ ...design, seeds, outcomes: { [final]: { final } } }, 2)).effects[0].saving!]);
  return savings;
}
