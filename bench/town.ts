import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { loadScenario, simulate } from 'populace';

import { opinion } from './floors/opinion.js';
import { median } from './samples.js';

const ROUNDS = 3;

/**
 * Seconds for `town` with full recording, and a day of `city` beside the `opinion` floor: over as many floor turns as
 * the city took, and over one floor turn for each person in each tick.
 */
export async function townTrial(agents: number) {
  const folder = mkdtempSync(join(tmpdir(), 'populace-bench-'));
  const city = loadScenario('city', { set: { agents } });
  const rounds: Record<string, number>[] = [];
  try {
    for (let seed = 1; seed <= ROUNDS; seed++) {
      const { seconds: small } = await simulate('town', { seed, out: join(folder, `${seed}.sqlite`) });
      const { seconds, turns, ticks } = await simulate(city, { seed });
      const floor = opinion({ agents, degree: 10, confidence: 0.2, steps: ticks }, seed);
      rounds.push({
        town: small.setup + small.simulate,
        city: seconds.simulate,
        turns: turns / agents,
        byTurn: seconds.simulate / turns / (floor.simulateSeconds / floor.turns),
        byTick: seconds.simulate / floor.simulateSeconds,
      });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const [town, day, turns, byTurn, byTick] = (['town', 'city', 'turns', 'byTurn', 'byTick'] as const).map((key) =>
    median(rounds.map((round) => round[key])),
  );
  return { town, day, turns, byTurn, byTick };
}
