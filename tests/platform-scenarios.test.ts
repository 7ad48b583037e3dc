import { simulate, sweep } from 'populace';
import { expect, onTestFinished, test } from 'vitest';

import { mean, range, recorded } from './recorded.js';
import { workspace } from './workspace.js';

const outcome = async (name, set, options) => (await simulate(name, { set, workers: 0, ...options })).metrics;

async function overSeeds(seeds, measure) {
  const values = [];
  for (const seed of range(seeds)) values.push(await measure(seed));
  return values;
}

test('in `microblog`, homophily sorts follows by side, and without it they stay mixed', async () => {
  const index = async (homophily) =>
    (await outcome('microblog', { agents: 400, feed: 'random', influence: 0, homophily }, { ticks: 96 })).ei_index;
  expect(await index(1)).toBeLessThan(-0.1);
  expect(Math.abs(await index(0))).toBeLessThan(0.06);
});

test('in `microblog`, the engagement feed concentrates attention', async () => {
  const gini = async (feed) => (await outcome('microblog', { feed })).attention_gini;
  expect(await gini('engagement')).toBeGreaterThan((await gini('chronological')) + 0.1);
});

test('like-minded persuaders make views firmer and opposing ones milder, but only through influence', async () => {
  const firmness = async (persuaders, influence) =>
    (await outcome('microblog-persuaders', { agents: 300, persuaders, influence })).firmness;
  const none = await firmness('none', 0.05);
  expect(await firmness('like-minded', 0.05)).toBeGreaterThan(none + 0.05);
  expect(await firmness('opposing', 0.05)).toBeLessThan(none - 0.05);
  expect(await firmness('like-minded', 0)).toBe(await firmness('opposing', 0));
});

test('bans hold a lie back, but not if nothing is detected', async () => {
  const believing = async (ban, detection) =>
    (await outcome('microblog-bans', { agents: 500, ban, detection })).believing;
  const none = await believing('none', 0.7);
  for (const ban of ['sender', 'ties']) {
    expect(await believing(ban, 0.7)).toBeLessThan(none - 0.1);
    expect(await believing(ban, 0)).toBe(none);
  }
});

test('an announcement spreads on both platforms and sells, and without one nothing does', async () => {
  const { result, run } = await recorded('launch', { set: { agents: 300 }, ticks: 16 });
  expect(result.metrics.aware).toBeGreaterThan(0.5);
  expect(result.metrics.sales).toBeGreaterThan(0);
  for (const name of ['microblog', 'forum'])
    expect((await run.table(`${name}.tellings`, { at: 16 })).length).toBeGreaterThan(3);
  await expect(run.socialisation()).rejects.toThrow(/platforms microblog and forum/);
  expect(await outcome('launch', { agents: 300, announcers: 0 }, { ticks: 16 })).toMatchObject({ aware: 0, sales: 0 });
});

test('the herd sweep shows an effect with herding on, and none with it off', async () => {
  const result = await sweep('herd', {
    set: { agents: 400 },
    seeds: 10,
    workers: 0,
    out: workspace().path('herd.sqlite'),
  });
  onTestFinished(() => result.close());
  const effects = (condition, name) =>
    result.cells
      .filter((cell) => cell.condition === condition)
      .map(({ outcomes }) => outcomes.find(({ outcome }) => outcome === name).value);
  for (const [name, sign] of [
    ['up', 1],
    ['down', -1],
  ]) {
    expect(Math.abs(mean(effects(0, name)))).toBeLessThan(0.06);
    expect(sign * mean(effects(1, name))).toBeGreaterThan(0.2);
  }
});

const socialised = async (set, seed, ticks = 144) => {
  const { run } = await recorded('agent-forum', { set, seed, ticks, record: 'metrics' });
  return run.socialisation({ shuffles: 199 });
};

test('each test of movement fires on a population that learns in its way', async () => {
  const learners = (await socialised({ learning: 0.5 }, 1, 336)).tests;
  for (const name of ['scores', 'drift']) expect(learners[name].p, name).toBeLessThan(0.02);
  const { tests, days } = await socialised({ agents: 150, imitation: 0.5 }, 1);
  expect(tests.replies.p).toBeLessThan(0.02);
  expect(days).toHaveLength(3);
  expect(days[0].births).toBeGreaterThan(10 * days[2].births);
  expect(days[1].centroid).toBeGreaterThan(3 * days[1].pairwise);
});

test('the tests fire on about 5% of populations that do not learn', async () => {
  const results = await overSeeds(40, (seed) => socialised({ agents: 30 }, seed));
  const all = results.flatMap(({ tests }) => [tests.scores.p, tests.replies.p, tests.drift.p]);
  // Of 120 fair tests, from 1 to 13 fire in over 99 cases of 100, and their mean p has a standard error of 0.026.
  const fired = all.filter((p) => p <= 0.05).length;
  expect(fired).toBeGreaterThanOrEqual(1);
  expect(fired).toBeLessThanOrEqual(13);
  expect(Math.abs(mean(all) - 0.5)).toBeLessThan(0.08);
});

test('`persistence` fires where a few always write the most, and on about 5% of populations that are alike', async () => {
  const tested = async (seed, posting, commenting) => {
    const platform = { actions: ['post', 'comment'], feed: 'random', window: 1, posting, commenting, voting: 0 };
    const scenario = {
      clock: { step: '1d', run: 7 },
      population: { count: 60 },
      network: { random: { degree: 0 }, directed: true },
      schedule: 'simultaneous',
      mechanics: { platform },
    };
    const { run } = await recorded(scenario, { seed, record: 'metrics' });
    return (await run.socialisation({ shuffles: 199 })).tests.persistence.p;
  };
  expect(await tested(1, 'id < 10 ? 1 : 0.1', 'id < 10 ? 0 : 0.9')).toBeLessThan(0.02);
  const all = await overSeeds(40, (seed) => tested(seed, 0.3, 0.7));
  expect(all).not.toContain(null);
  // Of 40 fair tests, at most 6 fire in over 99 cases of 100. Overlaps tie often, which lifts the mean p above a half.
  expect(all.filter((p) => p <= 0.05).length).toBeLessThanOrEqual(6);
  expect(mean(all)).toBeGreaterThan(0.4);
  expect(mean(all)).toBeLessThan(0.7);
});

test('a run with no platform, or too little writing, is told so', async () => {
  await expect((await recorded('rumour', { ticks: 0 })).run.socialisation()).rejects.toThrow(/no platform/);
  const { tests } = await (await recorded('forum', { set: { agents: 5 }, ticks: 0 })).run.socialisation();
  expect(tests.scores).toEqual({ cases: 0, observed: null, expected: null, p: null });
});
