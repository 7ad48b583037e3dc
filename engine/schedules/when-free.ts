import { defineMechanic, duration, flag, integer, together, z, type Engagements } from '../authoring/index.js';

export const whenFree = defineMechanic({
  name: 'when-free',
  description: 'Those who are not busy, and those whom a mechanic has roused, decide together. The rest cost no turn.',
  settings: z.strictObject({
    idle: duration(z.number().positive())
      .default(900)
      .describe('How long an agent who is free, and takes up nothing, waits for its next turn.'),
  }),
  worldwide: ['idle'],
  fields: {
    busy_until: integer({ internal: true, description: 'In seconds from the start.' }),
    roused: flag({ internal: true }),
  },
  longestStep: 3_600,
  offers: ({ own, clock }): Engagements => ({
    until: (agent) => own(agent).busy_until,
    isFree: (agent) => own(agent).busy_until <= clock.time,
    occupy: (agent, until) => void (own(agent).busy_until = Math.ceil(until)),
    rouse: (agent) => void (own(agent).roused = true),
  }),
  *batches({ agents, clock: { time }, settings }) {
    const anyRoused = agents.countOf('roused', true) > 0;
    const due = anyRoused
      ? agents.filter((agent) => agent.busy_until <= time || agent.roused)
      : agents.between('busy_until', -Infinity, time);
    if (anyRoused) due.forEach((agent) => (agent.roused = false));
    yield together(due);
    due.between('busy_until', -Infinity, time).forEach((agent) => (agent.busy_until = Math.ceil(time + settings.idle)));
  },
});
