import { listScenarios, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { moduleOf, pooled, recorded } from './recorded.js';

/** Values for the params that set a scenario's size. */
const SMALL = { agents: 60, size: 8 };
const WITHOUT_CHANCE = ['cascade-granovetter'];

describe.each(listScenarios())('$name', ({ name, params }) => {
  const set = Object.fromEntries(Object.entries(SMALL).filter(([param]) => params.includes(param)));
  const options = { set, ticks: 4, seed: 7, workers: 0 };
  const hashOf = async (others = {}, scenario = name) => (await simulate(scenario, { ...options, ...others })).hash;

  test.each([1, 2, 3])('has the same hash inline and on %i workers', async (workers) => {
    const { hash, turns, pooledTurns } = await simulate(name, { ...options, ...pooled(workers) });
    expect(turns).toBeGreaterThan(0);
    expect(pooledTurns).toBe(turns);
    expect(hash).toBe(await hashOf());
  });

  test.each(['full', 'metrics'])('has the same hash with no file and with a %s recording', async (record) => {
    const { result, run } = await recorded(name, { ...options, record });
    expect(result.hash).toBe(await hashOf());
    expect(run.hash).toBe(result.hash);
  });

  test('has another hash for another seed exactly if it draws at random', async () => {
    expect((await hashOf({ seed: 8 })) === (await hashOf())).toBe(WITHOUT_CHANCE.includes(name));
  });

  test('is not changed by extra metrics', async () => {
    // With two networks, `neighbours` means nothing.
    const around = name === 'launch' ? 'follows' : 'neighbours';
    const metrics = { extra: { quantiles: 'id', by: 'id % 3' }, extra_contacts: { mean: `${around}.mean(id)` } };
    expect(await hashOf({}, { extends: name, metrics })).toBe(await hashOf());
  });
});

test.each([
  { simultaneous: {} },
  { shuffled: {} },
  { hourly: { level: 2 } },
  { heartbeat: { every: '90m' } },
  { 'event-time': { delay: '5h' } },
])('removing the first of some agents who do not interact changes no other history, under %j', async (schedule) => {
  const turnsOf = async (events) => {
    const world = await recorded({
      clock: { step: '1h', run: '2d' },
      population: { count: 6 },
      schedule,
      mechanics: { walk: { use: moduleOf('probes#walk') } },
      events,
    });
    return (await world.events('walk.turn')).map(({ agent, detail }) => ({ agent, ...detail }));
  };
  const all = await turnsOf([]);
  expect(new Set(all.map(({ agent }) => agent)).size).toBe(6);
  expect(await turnsOf([{ at: 0, where: 'id == 0', remove: true }])).toEqual(all.filter(({ agent }) => agent !== 0));
});

describe('a world whose agents, tables, texts, ties and settings change in mid-run', () => {
  const changes = [
    { at: 3, change: { fertility: 0.5 } },
    { at: 5, change: { 'walk.stride': 4 } },
  ];
  const scenario = (events = changes) => ({
    params: { fertility: 0.2 },
    clock: { run: 8 },
    population: { count: 40 },
    network: { random: { degree: 4 } },
    schedule: ['simultaneous', { 'random-picks': { picks: 5 } }],
    mechanics: {
      churn: { use: moduleOf('probes#churn'), fertility: '$fertility' },
      walk: { use: moduleOf('probes#walk') },
    },
    events: [...events, { every: 3, add: 5, tie: { count: 2 } }, { at: 4, share: 0.2, remove: true }],
  });

  test.each([1, 2, 3])('has the same hash inline and on %i workers', async (workers) => {
    const inline = await simulate(scenario(), { workers: 0 });
    const { hash, turns, pooledTurns } = await simulate(scenario(), pooled(workers));
    expect(inline.agents).toBeGreaterThan(80);
    expect(pooledTurns).toBeGreaterThanOrEqual(turns);
    expect(hash).toBe(inline.hash);
  });

  test('shows each change of settings in its hash', async () => {
    const runs = await Promise.all(
      [changes, [changes[0]], [changes[1]]].map((events) => simulate(scenario(events), { workers: 0 })),
    );
    expect(new Set(runs.map(({ hash }) => hash)).size).toBe(3);
  });

  test('is rebuilt from a recording of metrics alone', async () => {
    const full = await recorded(scenario());
    const thin = await recorded(scenario(), { record: 'metrics' });
    for (const table of ['history', 'ties', 'events']) {
      expect(await thin.run.table(table)).toEqual(await full.run.table(table));
    }
  });
});
