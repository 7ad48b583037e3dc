import { defineMechanic, duration, number, together, z } from '../authoring/index.js';

export const heartbeat = defineMechanic({
  name: 'heartbeat',
  description: 'Each agent wakes at its own steady interval, at most once a tick. Those who wake decide together.',
  settings: z.strictObject({
    every: duration(z.number().positive()).describe('The time between two beats. The first comes at a random point.'),
  }),
  fields: { beat: number({ internal: true, description: 'The time of the next beat.' }) },
  start({ me, clock, random, settings }) {
    me.beat = clock.time + random.uniform(0, settings.every);
  },
  batches({ agents, clock, settingsOf }) {
    const end = clock.time + clock.step;
    const woken = agents.filter(({ beat }) => beat < end);
    woken.update('beat', (agent) => {
      const { every } = settingsOf(agent);
      return agent.beat + every * Math.ceil((end - agent.beat) / every);
    });
    return [together(woken)];
  },
});
