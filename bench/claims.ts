import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { openRun, simulate } from 'populace';

/** The same spread as `rumour` has by default, with no record of who told whom. */
const asContagion = (agents: number, seeds: number) => ({
  population: { count: agents },
  network: { random: { degree: 8 } },
  schedule: 'simultaneous',
  mechanics: {
    contagion: {
      states: ['unaware', 'believes'],
      transitions: [
        { from: 'unaware', to: 'believes', rate: "1 - exp(log(0.91) * neighbours.count(state == 'believes'))" },
        { from: 'believes', to: 'unaware', rate: 0.05 },
      ],
    },
  },
  events: [{ at: 0, count: seeds, set: { state: 'believes' } }],
  metrics: { believing: { share: "state == 'believes'" } },
});

/** `rumour` beside `contagion`, both recorded at the level `metrics`, and then `why` on the rumour's file. */
export async function claimsTrial(agents: number, ticks: number) {
  const folder = mkdtempSync(join(tmpdir(), 'populace-bench-'));
  try {
    const seeds = Math.ceil(agents / 100);
    const options = { ticks, workers: 0, record: 'metrics', overwrite: true, out: join(folder, 'run.sqlite') } as const;
    const contagion = await simulate(asContagion(agents, seeds), options);
    const rumour = await simulate('rumour', { ...options, set: { agents, seeds } });
    const run = openRun(options.out);
    const started = performance.now();
    await run.why(agents - 1, 'closure');
    const whySeconds = (performance.now() - started) / 1_000;
    const [{ events }] = await run.query('SELECT max(events) AS events FROM ticks');
    run.close();
    return {
      believing: { rumour: rumour.metrics.believing, contagion: contagion.metrics.believing },
      seconds: { rumour: rumour.seconds.simulate, contagion: contagion.seconds.simulate, why: whySeconds },
      events: events as number,
      megabytes: statSync(options.out).size / 1e6,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
