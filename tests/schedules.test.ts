import { defineMechanic, timers, z } from 'populace';
import { describe, expect, test } from 'vitest';

import { ascending, mean, moduleOf, range, recorded } from './recorded.js';

/** Every turn of a run, in order, with its agent, tick and time. */
async function turnsUnder(schedule, count, clock, rest = {}) {
  const mechanics = { walk: { use: moduleOf('probes#walk') } };
  const { events } = await recorded({ clock, population: { count }, schedule, mechanics, ...rest });
  return (await events('walk.turn')).map(({ agent, tick, detail }) => ({ agent, tick, time: detail.time }));
}

const agentsIn = (turns, tick) => turns.filter((turn) => turn.tick === tick).map(({ agent }) => agent);
const timesOf = (turns, agent) => turns.filter((turn) => turn.agent === agent).map(({ time }) => time);
const gapsOf = (times) => times.slice(1).map((time, at) => time - times[at]);

test.each([
  ['simultaneous', [0, 0, 0, 0]],
  ['shuffled', [0, 1, 2, 3]],
  ['round-robin', [0, 1, 2, 3]],
  ['random-picks', [0, 1, 2, 3]],
])('under %s, four turns see %j votes before their own', async (schedule, seen) => {
  const { run } = await recorded(
    {
      population: { count: 4 },
      schedule,
      mechanics: { poll: { use: moduleOf('asking#poll') } },
      minds: [{ use: moduleOf('asking#oracle') }],
    },
    { ticks: 1, answer: () => ({ action: 'vote', given: { inFavour: true } }) },
  );
  expect(ascending((await run.table('calls')).map(({ question }) => parseInt(JSON.parse(question))))).toEqual(seen);
});

test.each(['simultaneous', 'shuffled'])('%s resolves everyone once a tick, and favours nobody', async (schedule) => {
  const turns = await turnsUnder(schedule, 3, { run: 300 });
  const orders = range(300).map((tick) => agentsIn(turns, tick).join(''));
  const possible = ['012', '021', '102', '120', '201', '210'];
  expect([...new Set(orders)].sort()).toEqual(possible);
  // Each count is binomial, with a mean of 50 and a standard deviation of 6.5.
  for (const order of possible) expect(Math.abs(orders.filter((each) => each === order).length - 50)).toBeLessThan(26);
});

describe('random picks', () => {
  test('miss a share 1/e of the agents in a tick', async () => {
    const picked = agentsIn(await turnsUnder('random-picks', 4_000, { run: 1 }), 0);
    expect(picked).toHaveLength(4_000);
    expect(Math.abs(1 - new Set(picked).size / 4_000 - 1 / Math.E)).toBeLessThan(0.02);
  });

  test('are as many as `picks` says', async () => {
    expect(await turnsUnder({ 'random-picks': { picks: 7 } }, 3, { run: 2 })).toHaveLength(14);
  });

  test('are all drawn from those for whom `where` holds', async () => {
    const turns = await turnsUnder({ 'random-picks': { picks: 7, where: 'id < 2' } }, 30, { run: 2 });
    expect(turns.map(({ agent }) => agent < 2)).toEqual(Array(14).fill(true));
  });
});

describe('round robin', () => {
  const orders = (turns, ticks) => range(ticks).map((tick) => agentsIn(turns, tick).join(''));

  test('goes on from where the last tick ended', async () => {
    expect(orders(await turnsUnder({ 'round-robin': { turns: 2 } }, 3, { run: 3 }), 3)).toEqual(['01', '20', '12']);
  });

  test("keeps to ids when a newcomer takes a dead agent's row", async () => {
    const events = [
      { at: 1, where: 'id == 0', remove: true },
      { at: 2, add: 1 },
    ];
    expect(orders(await turnsUnder('round-robin', 3, { run: 3 }, { events }), 3)).toEqual(['012', '12', '123']);
  });

  test('spends no turns on those for whom `where` does not hold', async () => {
    const turns = await turnsUnder({ 'round-robin': { turns: 1, where: 'id % 2 == 1' } }, 4, { run: 3 });
    expect(orders(turns, 3)).toEqual(['1', '3', '1']);
  });
});

describe('hourly activity', () => {
  const activity = range(24).map((hour) => +(hour === 9));

  test('follows the hour of the day, shifted for each agent', async () => {
    const clock = { start: '2027-02-13T06:00', step: '1h', run: '2d' };
    const turns = await turnsUnder({ hourly: { activity, shift: 'id * 20' } }, 2, clock);
    expect(range(2).map((agent) => timesOf(turns, agent).map((time) => time / 3_600))).toEqual([
      [3, 27],
      [23, 47],
    ]);
  });

  test.each(['1h', '10m'])('gives as many turns an hour with a step of %s', async (step) => {
    const clock = { start: '2027-02-13T09:00', step, run: '1h' };
    const turns = await turnsUnder({ hourly: { activity, level: 0.5 } }, 2_000, clock);
    expect(Math.abs(turns.length - 1_000)).toBeLessThan(4 * Math.sqrt(1_000));
  });

  test('refuses a step longer than an hour', async () => {
    await expect(turnsUnder('hourly', 1, { step: '2h' })).rejects.toThrow(/step/);
  });
});

describe('heartbeat', () => {
  test('wakes each agent at its own interval', async () => {
    const turns = await turnsUnder({ heartbeat: { every: 'hours(id + 1)' } }, 3, { step: '30m', run: '12h' });
    for (const agent of range(3)) {
      expect(gapsOf(timesOf(turns, agent))).toEqual(Array(12 / (agent + 1) - 1).fill(3_600 * (agent + 1)));
    }
  });

  test('spreads the first beats evenly', async () => {
    const turns = await turnsUnder({ heartbeat: { every: '4h' } }, 1_000, { step: '1h', run: 4 });
    for (const tick of range(4)) expect(Math.abs(agentsIn(turns, tick).length - 250)).toBeLessThan(55);
  });

  test('wakes an agent at most once a tick', async () => {
    expect(await turnsUnder({ heartbeat: { every: '1m' } }, 2, { step: '1h', run: 3 })).toHaveLength(6);
  });
});

describe('event time', () => {
  test('jumps from one timer to the next', async () => {
    const schedule = { 'event-time': { delay: 'hours(2 + id)', random: false } };
    const turns = await turnsUnder(schedule, 2, { step: '1s', run: '5h' });
    expect(turns).toEqual([
      { agent: 0, tick: 1, time: 7_200 },
      { agent: 1, tick: 2, time: 10_800 },
      { agent: 0, tick: 3, time: 14_400 },
    ]);
  });

  test('gives Poisson counts, also where several timers of one agent ring in a step', async () => {
    const turns = await turnsUnder({ 'event-time': { delay: '30m' } }, 500, { step: '1h', run: '6h' });
    const counts = range(500).map((agent) => timesOf(turns, agent).length);
    // The last tick starts at 5h, by when ten timers have rung on average.
    expect(Math.abs(mean(counts) - 10)).toBeLessThan(0.6);
    expect(Math.abs(mean(counts.map((count) => (count - 10) * (count - 10))) - 10)).toBeLessThan(2.6);
  });

  test("lets a mechanic set another agent's timer, also to ring within the tick", async () => {
    const turns = [];
    const relay = defineMechanic({
      name: 'relay',
      uses: { timers },
      setup: ({ agents, timers }) => agents.slice(1).forEach((agent) => timers.wake(agent, undefined)),
      actions: {
        pass: {
          description: 'Pass it on.',
          resolve({ me, agents, clock, timers }) {
            turns.push([me.id, clock.time]);
            if (me.id < 2) timers.wake(agents.at(me.id + 1), 600 * me.id);
          },
        },
      },
      rule: ({ act }) => act.pass(),
    });
    await recorded({ clock: { step: '1m' }, population: { count: 3 }, schedule: 'event-time', mechanics: { relay } });
    expect(turns).toEqual([
      [0, 0],
      [1, 0],
      [2, 600],
    ]);
  });

  test('stops at an intervention between two timers', async () => {
    const events = [{ at: '90m', add: 1 }];
    const schedule = { 'event-time': { delay: '2h', random: false } };
    expect(timesOf(await turnsUnder(schedule, 1, { step: '1m', run: '4h' }, { events }), 1)).toEqual([3.5 * 3_600]);
  });

  test('with no delay gives everyone a first turn, and ends the run when no timer is set', async () => {
    const { result } = await recorded({ clock: { step: '1m' }, population: { count: 2 }, schedule: 'event-time' });
    expect(result).toMatchObject({ turns: 2, status: 'done', reason: 'nobody is left to wake' });
  });
});

test('stages run in order, each for its own kinds and mechanics', async () => {
  const log = [];
  const use = defineMechanic({
    name: 'logged',
    kinds: ['person', 'firm'],
    settings: z.strictObject({ word: z.string() }),
    rule: ({ me, settings }) => void log.push(`${me.id} ${settings.word}`),
  });
  await recorded({
    clock: { run: 1 },
    population: [{ count: 2 }, { kind: 'firm', count: 1 }],
    schedule: [
      { 'round-robin': { kind: 'firm', mechanics: ['hire'] } },
      { 'round-robin': { kind: 'person', mechanics: ['shop'] } },
      { 'round-robin': { where: 'id == 1' } },
    ],
    mechanics: { hire: { use, word: 'hires' }, shop: { use, word: 'shops' } },
  });
  expect(log).toEqual(['2 hires', '0 shops', '1 shops', '1 hires', '1 shops']);
});
