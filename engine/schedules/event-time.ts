import { defineMechanic, duration, integer, inTurn, number, z, type Timers } from '../authoring/index.js';

const MOST_ROUNDS = 1_000;

export const eventTime = defineMechanic({
  name: 'event-time',
  description: 'Each agent holds one timer, and the clock jumps to the step in which the next one rings.',
  settings: z.strictObject({
    delay: duration(z.number().positive())
      .optional()
      .describe('The wait after each turn. Without it, all act once at the start, and then mechanics set the timers.'),
    random: z.boolean().default(true).describe('Whether waits are exponential, with `delay` as their mean.'),
  }),
  fields: { wake: number({ optional: true, description: 'When the timer rings.' }) },
  globals: { rounds: integer({ description: 'The batches so far in this tick.' }) },
  start({ me, clock, random, settings: { delay, random: varies } }) {
    me.wake = clock.time + (delay === undefined ? 0 : varies ? random.exponential(delay) : delay);
  },
  offers: ({ own, clock, globals }): Timers => ({
    wake(agent, delay) {
      if (delay !== undefined && delay <= 0 && globals.rounds >= MOST_ROUNDS) {
        throw new Error(
          'Agents have been woken with no delay 1,000 times in a row, so time never moves. Give a delay.',
        );
      }
      own(agent).wake = delay === undefined ? undefined : clock.time + delay;
    },
  }),
  *batches(context) {
    const { clock, globals, random, settingsOf } = context;
    for (; ; globals.rounds++) {
      const rung = context.agents.filter(({ wake }) => wake !== undefined && wake <= clock.time);
      if (rung.size === 0) break;
      const due = rung.shuffled(random).top(rung.size, ({ wake }) => -wake!);
      due.forEach((agent) => {
        const { delay, random: varies } = settingsOf(agent);
        // The wait counts from when the timer rang, so that rounding to steps does not slow anyone down.
        const wait = varies && delay ? random.of(agent, `${agent.wake}`).exponential(delay) : delay;
        agent.wake = wait === undefined ? undefined : agent.wake! + wait;
      });
      yield inTurn(due);
    }
    globals.rounds = 0;
  },
  nextTime({ agents }) {
    let next = Infinity;
    agents.forEach(({ wake }) => (next = Math.min(next, wake ?? Infinity)));
    return next === Infinity ? undefined : next;
  },
});
