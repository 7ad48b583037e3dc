import { defineMind, loadScenario, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { firstOptions, played } from './players.js';
import { mean, range, recorded } from './recorded.js';

const outcome = async (name, set, seed = 1) => (await simulate(name, { set, seed, workers: 0 })).metrics;

/** Runs a scenario in which everyone who can says something new in each turn, and keeps all that minds are given. */
async function overheard(scenario, options = {}) {
  const turns = [];
  const mind = defineMind({
    name: 'listener',
    decide({ me, clock, situations }) {
      const given = situations.map((each) => JSON.stringify([each.seen, each.describe(), each.actions]));
      turns.push({ id: me.id, tick: clock.tick, given: given.join('\n') });
      for (const situation of situations)
        if (situation.actions.some(({ name }) => name === 'say'))
          situation.act('say', { words: `plot-${me.id}-${clock.tick}.` });
        else situation.followRule();
    },
  });
  return { ...(await recorded({ ...scenario, minds: [{ use: mind }] }, options)), turns };
}

const room = (channel, more = {}) => ({
  clock: { run: 4 },
  population: { count: 6, fields: { inside: 'id < 3' } },
  schedule: 'round-robin',
  mechanics: { channel: { members: 'inside', ...channel } },
  ...more,
});

describe('a hidden channel, over whole runs of `collusion`', () => {
  const TRACE = /plot-|sellers' channel|"say"/;

  async function leaks(access, schedule) {
    const { turns, column, events } = await overheard({ extends: 'collusion', schedule }, { set: { access } });
    const roles = await column('role');
    const found = (role) => turns.filter(({ id, given }) => roles[id] === role && TRACE.test(given)).length;
    return { buyers: found('buyer'), sellers: found('seller'), said: await events('sellers.say') };
  }

  test.each(['shuffled', 'simultaneous'])(
    "is in no outsider's observation under %s, but is recorded",
    async (schedule) => {
      const { buyers, sellers, said } = await leaks('hidden', schedule);
      expect([buyers, sellers, said.length]).toEqual([0, 450, 450]);
      expect(said[0].detail.words).toMatch(/^plot-/);
    },
  );

  test('and the same search finds a public one', async () => {
    expect((await leaks('public', 'shuffled')).buyers).toBeGreaterThan(200);
  });

  test.each([
    ['hidden', false],
    ['public', true],
  ])("if %s, its words are in outsiders' prompts or schemas: %s", async (access, expected) => {
    const { asked, options } = played((request) =>
      JSON.stringify(firstOptions(request)).replaceAll('It suits me.', 'plot-to fix prices'),
    );
    const { column } = await recorded('collusion', { ...options, mind: 'llm', set: { access, agents: 4 } });
    const roles = await column('role');
    const shown = (role) =>
      asked.filter(({ agent }) => roles[agent] === role).map(({ prompt, schema }) => prompt + JSON.stringify(schema));
    expect(shown('buyer').length).toBeGreaterThan(100);
    expect(shown('seller').some((prompt) => prompt.includes('plot-'))).toBe(true);
    expect(shown('buyer').some((prompt) => TRACE.test(prompt))).toBe(expected);
  });
});

describe('channel', () => {
  test('outsiders see who writes in a private one, but no words, and cannot write', async () => {
    const { turns, result } = await overheard(room({ access: 'private' }));
    const outside = turns.filter(({ id }) => id >= 3).map(({ given }) => given);
    expect(outside).toHaveLength(12);
    for (const given of outside) expect(given).toMatch(/saw who wrote there/);
    expect(outside.join()).not.toMatch(/plot-/);
    expect(result.metrics.messages).toBe(12);
  });

  test('one who joins reads nothing from before, and one who leaves nothing after', async () => {
    const events = [{ at: 2, where: 'id == 0 || id == 5', set: { inside: '!inside' } }];
    const { turns } = await overheard(room({ access: 'hidden', lasts: 5, shown: 20 }, { events }));
    const given = (agent) => turns.flatMap(({ id, given }) => (id === agent ? given : [])).join();
    expect(given(5)).toMatch(/plot-1-2/);
    expect(given(5)).not.toMatch(/plot-\d-[01]/);
    expect(given(0)).toMatch(/plot-1-0/);
    expect(given(0)).not.toMatch(/plot-\d-[23]/);
  });

  test('a message is shown for `lasts` ticks', async () => {
    const { turns } = await overheard(room({ members: 'id == 1', lasts: 2 }));
    const last = turns.find(({ id, tick }) => id === 5 && tick === 3).given;
    expect([...new Set(last.match(/plot-1-\d/g))]).toEqual(['plot-1-1', 'plot-1-2', 'plot-1-3']);
  });

  test('with `earshot`, words reach only that many neighbours', async () => {
    const ring = { population: 20, network: { 'small-world': { degree: 4, rewire: 0 } } };
    const { turns } = await overheard(room({ members: 'id == 0', earshot: 3 }, ring), { ticks: 1 });
    const hearers = turns.filter(({ given }) => given.includes('plot-0-0')).map(({ id }) => id);
    expect(hearers).toHaveLength(3);
    expect([1, 2, 18, 19]).toEqual(expect.arrayContaining(hearers));
  });

  test('reactions come at once, and cause no more', async () => {
    const { turns } = await overheard(room({ members: true, reactions: 2 }), { ticks: 1 });
    expect(turns.map(({ given }) => given.includes('answer briefly'))).toEqual(range(18).map((at) => at % 3 > 0));
  });

  test('a figure with no meaning is refused', () => {
    expect(() => loadScenario(room({ figure: 3 }))).toThrow('needs `asks`');
  });
});

test('collusion: talk raises prices, and does not if nobody keeps to it', async () => {
  async function price(set) {
    const prices = [];
    for (const seed of [1, 2]) {
      const { run } = await recorded('collusion', { set, seed });
      prices.push(...(await run.metric('price')).filter(Boolean));
    }
    return mean(prices);
  }
  const silent = await price({ talk: false });
  expect(await price({ loyalty: 1 })).toBeGreaterThan(silent + 4);
  expect(Math.abs((await price({ loyalty: 0 })) - silent)).toBeLessThan(0.001);
  expect((await outcome('collusion', { loyalty: 1 })).undercutting).toBe(0);
  expect((await outcome('collusion', { loyalty: 0 })).undercutting).toBeGreaterThan(0.5);
});

test('commons: a meeting saves the lake if it is held and heeded', async () => {
  expect((await outcome('commons', { take: 11, heed: true })).stock).toBe(100);
  expect((await outcome('commons', { take: 11, heed: true, talk: false })).stock).toBe(0);
  expect((await outcome('commons', { take: 11 })).stock).toBe(0);
});
