import { defineMechanic, together, z } from '../authoring/index.js';

const HOUR = 3_600;

/** A made-up day: asleep at night, about by day, busiest in the evening. */
// prettier-ignore
const DAY = [
  0.05, 0.02, 0.02, 0.02, 0.02, 0.05, 0.15, 0.3, 0.4, 0.4, 0.4, 0.4,
  0.5, 0.5, 0.4, 0.4, 0.4, 0.5, 0.6, 0.7, 0.7, 0.6, 0.4, 0.15,
];

export const hourly = defineMechanic({
  name: 'hourly',
  description: 'Each agent acts with a chance that depends on the hour of the day. Those who act decide together.',
  settings: z.strictObject({
    activity: z
      .array(z.number().min(0).max(1))
      .length(24)
      .default(DAY)
      .describe('The mean number of turns in each hour, from midnight on.'),
    level: z.number().min(0).default(1).describe("Multiplies an agent's activity."),
    shift: z.number().default(0).describe("Hours by which an agent's day runs late."),
  }),
  longestStep: HOUR,
  batches({ agents, clock, random, settingsOf }) {
    const active = agents.filter((agent) => {
      const { activity, level, shift } = settingsOf(agent);
      const hour = ((Math.floor(clock.hour - shift) % 24) + 24) % 24;
      return random.nextOf(agent) < (activity[hour] * level * clock.step) / HOUR;
    });
    return [together(active)];
  },
});
