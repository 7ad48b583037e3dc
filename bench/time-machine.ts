import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { loadScenario, simulate } from 'populace';

import { median } from './samples.js';

const [AGENTS, TICKS, ROUNDS] = [100_000, 200, 5];

/** In a process of its own, as a command is: the seconds from its start until its first new tick can begin. */
function secondsToStart(call: 'resume' | 'fork', file: string, options: object): number {
  const program = `import { ${call} } from 'populace';
    const stop = new AbortController();
    const onStart = () => [console.log(performance.now() / 1000), stop.abort()];
    await ${call}(${JSON.stringify(file)}, { ...${JSON.stringify(options)}, onStart, signal: stop.signal });`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' }));
}

/**
 * `checkpoints` is the time of a run that keeps only metrics and keyframes, over that of one with no file. `resume` is
 * the seconds until a resume has started, and `fork` those of the slowest of forks at ten ticks, at either level.
 */
export async function timeMachineTrial(): Promise<{ checkpoints: number; resume: number; fork: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'populace-bench-'));
  try {
    const scenario = loadScenario('opinion', { set: { agents: AGENTS } });
    const [full, metrics, copy] = ['full', 'metrics', 'copy'].map((name) => join(folder, `${name}.sqlite`));
    const seconds = async (options = {}) =>
      (await simulate(scenario, { ticks: TICKS, workers: 0, overwrite: true, ...options })).seconds.simulate;
    await seconds({ out: full });
    const ratios = [];
    for (let round = 0; round < ROUNDS; round++)
      ratios.push((await seconds({ out: metrics, record: 'metrics' })) / (await seconds()));
    const forks = [full, metrics].flatMap((file) =>
      Array.from({ length: 10 }, (_, step) =>
        secondsToStart('fork', file, { at: TICKS - 17 * step, ticks: 2 * TICKS, out: copy, overwrite: true }),
      ),
    );
    const resumes = [full, metrics].map((file) => {
      copyFileSync(file, copy);
      return secondsToStart('resume', copy, { ticks: 2 * TICKS });
    });
    return { checkpoints: median(ratios), resume: Math.max(...resumes), fork: Math.max(...forks) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
