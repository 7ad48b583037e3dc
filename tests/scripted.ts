import { defineMind } from 'populace';

import { recorded } from './recorded.js';

/**
 * Runs a scenario one agent at a time, in the order of ids. `script` has a list for each tick, of steps such as
 * `[agent, action, given]`, where `given` can be a function of the situation.
 */
export async function scripted(scenario, script, options = {}) {
  const mind = defineMind({
    name: 'scripted',
    decide({ me, clock, situations }) {
      for (const [agent, action, given] of script[clock.tick] ?? []) {
        const situation = situations.find(({ actions }) => actions.some(({ name }) => name === action));
        if (agent === me.id) situation?.act(action, typeof given === 'function' ? given(situation) : given);
      }
    },
  });
  const played = await recorded(
    { schedule: 'round-robin', ...scenario, minds: [{ use: mind }] },
    { ticks: script.length, ...options },
  );
  const reasons = (await played.run.table('events')).flatMap(({ rejected }) => rejected ?? []);
  return { ...played, reasons, metrics: played.result.metrics };
}
