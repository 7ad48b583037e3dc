import { category, defineMechanic, integer, number, reference } from 'populace';
import { describe, expect, test } from 'vitest';

import { ascending, range, recorded } from './recorded.js';

const live = (mechanic, rest = {}) =>
  recorded({
    clock: { run: 3 },
    population: { count: 3 },
    schedule: 'simultaneous',
    mechanics: { life: defineMechanic({ name: 'life', ...mechanic }) },
    ...rest,
  });

/** A mechanic whose agents all take one action in every turn. */
const always = (resolve) => ({ actions: { go: { description: 'Go.', resolve } }, rule: ({ act }) => act.go() });

describe('kinds', () => {
  const population = [{ count: 2 }, { kind: 'firm', count: 1 }];
  const ageing = { fields: { age: integer() }, ...always(({ me }) => void me.age++) };

  test('a mechanic applies to people, and other kinds lack its fields', async () => {
    const { result, column } = await live(ageing, { population });
    expect(await column('age')).toEqual([3, 3, null]);
    expect(result.agents).toBe(2);
  });

  test('a mechanic can name other kinds', async () => {
    expect(await (await live({ ...ageing, kinds: ['firm'] }, { population })).column('age')).toEqual([null, null, 3]);
  });

  test('a child can be of another kind than its parent', async () => {
    const { column } = await live({ setup: ({ agents, spawn }) => void spawn(agents.at(0), 'firm') }, { population });
    expect(await column('kind')).toEqual(['person', 'person', 'firm', 'firm']);
  });
});

describe('births', () => {
  test.each(['simultaneous', 'shuffled', 'round-robin'])(
    'under %s a child first acts in the next tick',
    async (schedule) => {
      const { result } = await live(
        always(({ me, spawn }) => void spawn(me)),
        { schedule },
      );
      expect([result.agents, result.turns]).toEqual([24, 3 + 6 + 12]);
    },
  );

  test("a child has its parent's persona, fresh fields and luck of its own", async () => {
    const { column, events } = await live(
      {
        fields: { coins: integer({ initial: 5 }), luck: number() },
        start: ({ me, random }) => void (me.luck = random.next()),
        ...always(({ me, spawn }) => void [(me.coins = 0), spawn(me), spawn(me)]),
      },
      { clock: { run: 1 }, schedule: 'round-robin', population: { count: 2, fields: { clan: "id == 0 ? 'a' : 'b'" } } },
    );
    expect((await column('clan')).join('')).toBe('abaabb');
    expect(await column('coins')).toEqual([0, 0, 5, 5, 5, 5]);
    expect(new Set(await column('luck')).size).toBe(6);
    expect((await events('birth')).map(({ detail }) => detail.parent)).toEqual([0, 0, 1, 1]);
  });

  test('rows are reused, and ids never are', async () => {
    const rows = new Set();
    const succeed = ({ me, spawn, remove }) => void [rows.add(spawn(me).row), remove(me)];
    const { column, events } = await live(always(succeed), { clock: { run: 20 } });
    expect((await events('birth')).map(({ agent }) => agent)).toEqual(range(60).map((at) => at + 3));
    expect(ascending(await column('id'))).toEqual([60, 61, 62]);
    expect(rows.size).toBe(6);
  });
});

describe('deaths', () => {
  const duel = {
    sees: { other: reference() },
    observe: ({ me, agents }) => ({ other: agents.find((agent) => !agent.is(me)) }),
    actions: {
      shoot: {
        description: 'Shoot.',
        takes: { other: reference() },
        resolve: ({ remove }, { other }) => void remove(other),
      },
    },
    rule: ({ seen, act }) => act.shoot(seen),
  };
  const once = { clock: { run: 1 }, population: { count: 2 } };

  test('the intents of one who died earlier in the batch are rejected', async () => {
    const { result, events } = await live(duel, once);
    expect((await events('life.shoot')).map(({ rejected }) => rejected !== null)).toEqual([false, true]);
    expect(result.agents).toBe(1);
  });

  test('one who died earlier in the tick gets no turn', async () => {
    expect((await live(duel, { ...once, schedule: 'shuffled' })).result).toMatchObject({ agents: 1, turns: 1 });
  });

  test('an action aimed at one who has just died is rejected', async () => {
    const schedule = { simultaneous: { where: 'id > 0' } };
    const { events } = await live(duel, { clock: { run: 1 }, schedule });
    expect((await events('life.shoot')).map(({ rejected }) => rejected)).toEqual([null, '"other" is no longer there']);
  });

  test('a reference goes missing with its target, and stays so when the row is reused', async () => {
    const { run } = await live(
      {
        fields: { friend: reference() },
        setup: ({ agents: [first, second] }) => void (first.friend = second),
        metrics: { friends: ({ agents }) => agents.count(({ friend }) => friend !== undefined) },
      },
      {
        events: [
          { at: 1, where: 'id == 1', remove: true },
          { at: 2, add: 1 },
        ],
      },
    );
    expect(run.metric('friends')).toEqual([1, 1, 0, 0]);
    expect((await run.table('history')).filter(({ id }) => id === 0).map(({ friend }) => friend)).toEqual([
      1,
      1,
      null,
      null,
    ]);
  });

  test('counts of labels follow births, deaths and changes', async () => {
    const { run } = await live(
      {
        fields: { coat: category(['dark', 'pale']) },
        ...always(({ me, spawn, remove, random }) => {
          if (random.chance(0.3)) spawn(me);
          if (random.chance(0.3)) remove(me);
          me.coat = random.pick(['dark', 'pale']);
        }),
        metrics: { scanned: ({ agents }) => agents.count(({ coat }) => coat === 'pale') },
      },
      { clock: { run: 10 }, population: { count: 100 }, metrics: { tallied: { count: "coat == 'pale'" } } },
    );
    expect(run.metric('scanned').at(-1)).toBeGreaterThan(0);
    expect(run.metric('tallied')).toEqual(run.metric('scanned'));
  });

  test.each(['simultaneous', 'shuffled', 'random-picks', 'round-robin'])(
    '%s runs on with nobody left',
    async (schedule) => {
      const { result } = await live(
        always(() => {}),
        { schedule, events: [{ at: 1, remove: true }] },
      );
      expect(result).toMatchObject({ status: 'done', ticks: 3, agents: 0, turns: 3 });
    },
  );
});

describe('a run ends', () => {
  const growing = {
    fields: { height: integer() },
    ...always(({ me }) => void (me.height = Math.min(4, me.height + 1))),
  };
  const metrics = { total: { sum: 'height' } };

  test.each([
    ['total >= 6', 2],
    ['mean(height) == 3', 3],
    ['quiet >= 2', 6],
    ['total >= 0', 1],
  ])('after the first tick in which `%s` holds', async (stop, ticks) => {
    const { result } = await live(growing, { clock: { run: 50 }, metrics, stop });
    expect(result).toMatchObject({ ticks, status: 'done', reason: `\`${stop}\` holds` });
  });

  test.each([
    [{ run: 7 }, 7],
    [{ step: '10m', run: '1h' }, 6],
    [{ start: '2027-02-13', step: '12h', run: '2027-02-15' }, 4],
  ])('at the end of the clock %j if its condition never holds', async (clock, ticks) => {
    const { result } = await live(growing, { clock, metrics, stop: 'total > 12' });
    expect(result).toMatchObject({ ticks, reason: 'it ran its full length' });
  });
});
