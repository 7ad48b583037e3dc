import { spawnSync } from 'node:child_process';
import { setImmediate } from 'node:timers/promises';

import { simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { ascending, moduleOf, pooled, range, recorded } from './recorded.js';
import { root } from './workspace.js';

const use = (name, settings = {}) => ({ use: moduleOf(name), ...settings });

const polling = {
  clock: { run: 3 },
  population: { count: 12, fields: { district: 'id % 4' } },
  schedule: 'simultaneous',
  mechanics: { poll: use('asking#poll') },
};

/** Each case's scenario, and an answerer that depends on the question alone. */
const CASES = {
  twice: {
    scenario: { ...polling, minds: [use('asking#deliberate', { where: 'id % 3 > 0' }), 'rule'] },
    answer: ({ content }) => (content.thought ? Number(content.thought) % 2 === 0 : `${content.whim}`),
  },
  quota: {
    scenario: { ...polling, minds: [use('asking#delegate', { quota: 2 })] },
    answer: () => true,
  },
  conversation: {
    scenario: {
      clock: { run: 2 },
      population: { count: 6 },
      network: { 'small-world': { degree: 2, rewire: 0 } },
      schedule: [{ shuffled: { where: 'id == 0' } }, { simultaneous: { where: 'tick > 0' } }],
      mechanics: { conversation: use('conversation#conversation') },
      minds: [use('asking#oracle')],
    },
    answer: ({ agent, content }) => ({ action: 'say', given: { words: `${content}${agent}` } }),
  },
  narrator: {
    scenario: {
      clock: { run: 3 },
      population: [{ count: 4 }, { kind: 'narrator', count: 1 }],
      schedule: 'simultaneous',
      mechanics: { narration: use('narration#narration') },
      minds: [use('asking#oracle', { where: "kind == 'narrator'" }), 'rule'],
    },
    answer: ({ tick }) => ({
      action: 'narrate',
      given: [
        { actor: 2, outcome: 'success', gold: 7 },
        { actor: 1, outcome: 'success', gold: 1_000 },
        { actor: 9, outcome: 'success', gold: 1 },
      ][tick],
    }),
  },
  feed: {
    scenario: {
      clock: { run: 6 },
      population: { count: 10 },
      schedule: 'simultaneous',
      mechanics: { feed: use('feed#feed') },
    },
  },
  auction: {
    scenario: {
      clock: { run: 4 },
      population: { count: 3, fields: { eagerness: '2 + 2 * id' } },
      schedule: { auction: use('auction#auction') },
      mechanics: { ledger: use('auction#ledger'), poll: use('asking#poll') },
      minds: ['rule'],
    },
  },
};

const play = (name, options = {}) => recorded(CASES[name].scenario, { answer: CASES[name].answer, ...options });

/** Holds answers back until no more questions come, and then lets them go one by one. `choose` says which is next. */
function reordered(answer, choose) {
  const held = [];
  async function release() {
    do {
      await setImmediate();
      held.splice(choose(held.length), 1)[0]();
    } while (held.length > 0);
  }
  return (question) =>
    new Promise((resolve) => {
      if (held.push(() => resolve(answer(question))) === 1) void release();
    });
}

const ORDERS = [() => 0, (count) => count - 1, (count) => count >> 1];

describe.each(Object.keys(CASES))('%s', (name) => {
  const { scenario, answer } = CASES[name];

  test('has one hash at every worker count and in every order of replies', async () => {
    const { hash, model } = await simulate(scenario, { answer, workers: 0 });
    for (const [index, order] of ORDERS.entries()) {
      const inline = await simulate(scenario, { answer: reordered(answer, order), workers: 0 });
      const threaded = await simulate(scenario, { answer: reordered(answer, order), ...pooled(index + 1) });
      expect(inline).toMatchObject({ hash, model, status: 'done' });
      expect(threaded).toMatchObject({ hash, model, pooledTurns: inline.turns });
    }
  });

  test('has its events and states rebuilt from a recording of metrics and answers', async () => {
    const [full, thin] = [await play(name), await play(name, { record: 'metrics' })];
    for (const table of ['events', 'history']) {
      const rows = await full.run.table(table);
      expect(rows).not.toEqual([]);
      expect(await thin.run.table(table)).toEqual(rows);
    }
  });
});

describe('a mind that asks twice', () => {
  test('pays once for each question, and acts once, on both answers', async () => {
    const asked = [];
    const { result, run, events } = await play('twice', {
      answer: (question) => (asked.push(question.key), CASES.twice.answer(question)),
    });
    expect([asked.length, new Set(asked).size, result.model.calls]).toEqual([48, 48, 48]);
    expect(await events('deliberate.remember')).toHaveLength(8 * 3);
    expect(await events('poll.vote')).toHaveLength(12 * 3);
    for (const { id, thought, vote } of await run.table('agents')) {
      expect(vote).toBe(id % 3 > 0 && Number(thought) % 2 === 0 ? 'yes' : 'no');
    }
  });

  test('sees earlier turns of the tick under a schedule of one at a time', async () => {
    const scenario = { ...polling, schedule: 'round-robin', minds: [use('asking#deliberate')] };
    const { run } = await recorded(scenario, { answer: CASES.twice.answer, ticks: 1 });
    const seen = (await run.table('calls')).flatMap(({ question }) => JSON.parse(question).about ?? []);
    expect(seen).toEqual(range(12).map((cast) => `${cast} votes have been cast.`));
  });

  test('stops the run when the answerer fails, and keeps the ticks and the answers before that', async () => {
    const given = [];
    const { result, run } = await play('twice', {
      answer(question) {
        if (given.length === 20) throw new Error('the line is dead');
        given.push(question.key);
        return CASES.twice.answer(question);
      },
    });
    expect(result).toMatchObject({ status: 'stopped', ticks: 1, reason: expect.stringContaining('the line is dead') });
    expect([run.status, run.hash]).toEqual(['stopped', (await play('twice', { ticks: 1 })).result.hash]);
    expect((await run.table('calls')).map(({ key }) => key).sort()).toEqual(given.sort());
  });

  test('stops the run when nothing is there to answer', async () => {
    const { result } = await play('twice', { answer: undefined });
    expect(result).toMatchObject({ status: 'stopped', ticks: 0, reason: expect.stringContaining('deliberate') });
  });
});

describe('groups under a quota', () => {
  test('those chosen share one answer each, and the rest follow the rule', async () => {
    const { run, column } = await play('quota');
    const calls = await run.table('calls');
    expect(calls.map(({ tick }) => tick)).toEqual([0, 0, 1, 1, 2, 2]);
    for (const tick of range(3)) {
      const answered = calls.filter((call) => call.tick === tick).map(({ group_name }) => Number(group_name));
      expect(await column('vote', tick + 1)).toEqual(range(12).map((id) => (answered.includes(id % 4) ? 'yes' : 'no')));
    }
  });

  test('the quota holds across the batches of a tick', async () => {
    const { result } = await recorded({ ...CASES.quota.scenario, schedule: 'shuffled' }, { answer: () => true });
    expect(result.model.calls).toBe(2 * 3);
  });
});

test('a conversation goes back and forth within a tick to its depth, each line caused by the last', async () => {
  const { events, column } = await play('conversation', { ticks: 1 });
  const lines = await events('conversation.say');
  const other = lines[0].detail.to;
  expect([1, 5]).toContain(other);
  expect(lines.map(({ agent }) => agent)).toEqual([0, other, 0, other]);
  expect(lines.map(({ cause }) => cause)).toEqual([null, ...lines.slice(0, 3).map(({ id }) => id)]);
  expect(lines[3].detail.words).toBe(`0${other}0${other}`);
  expect(await column('unanswered')).toEqual(range(6).map((id) => +(id === other)));
});

test('a narrator hears all attempts once a tick, and its outcomes are checked like any action', async () => {
  const { result, run, events, column } = await play('narrator');
  const heard = (await run.table('calls')).map(({ question }) => ascending(question.match(/\d+/g).map(Number)));
  expect(heard).toEqual([range(4), range(4), range(4)]);
  expect((await events('narration.narrate')).map(({ rejected }) => rejected)).toEqual([
    null,
    '"gold" must be a whole number from 0 to 10, not 1000',
    'they attempted nothing',
  ]);
  expect(await column('gold')).toEqual([0, 0, 7, 0, 0]);
  expect(result.agents).toBe(4);
});

test("a feed shows others' posts, ranked by their likes before the batch, and each before it is liked", async () => {
  const { result, events } = await play('feed');
  const [posts, likes, shown] = [await events('feed.post'), await events('feed.like'), await events('feed.shown')];
  for (const tick of range(6)) {
    const ranked = posts
      .filter((post) => post.tick < tick)
      .map(({ agent }, id) => ({
        id,
        agent,
        likes: likes.filter((like) => like.tick < tick && like.detail.post === id),
      }))
      .sort((a, b) => b.likes.length - a.likes.length);
    for (const agent of range(10)) {
      const expected = ranked.filter((post) => post.agent !== agent).slice(0, 2);
      const got = shown.filter((event) => event.tick === tick && event.agent === agent);
      expect(got.map(({ detail }) => detail.post)).toEqual(expected.map(({ id }) => id));
    }
  }
  expect(likes.length).toBeGreaterThan(30);
  for (const { id, tick, agent, detail } of likes) {
    const showing = shown.find(
      (each) => each.tick === tick && each.agent === agent && each.detail.post === detail.post,
    );
    expect(showing.id).toBeLessThan(id);
  }
  expect(result.metrics.views).toBe(shown.length);
});

test('an auction gives the turn to the highest bid that can be paid, and charges the second', async () => {
  // Bids are 2, 4 and 6, from purses of 10. The keenest pays 4 twice and then cannot cover its bid.
  const { run, events, column } = await play('auction');
  expect((await events('poll.vote')).map(({ agent }) => agent)).toEqual([2, 2, 1, 1]);
  expect(await column('coins')).toEqual([10, 6, 2]);
  expect(run.metric('treasury')).toEqual([0, 4, 8, 10, 12]);
  const refused = (await events('auction.bid')).filter(({ rejected }) => rejected);
  expect(refused).toMatchObject([2, 3].map((tick) => ({ tick, agent: 2, rejected: 'you cannot pay that' })));
});

test('the modules pass strict tsc against the built types, and their marked misuses do not', () => {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'tests/mechanics'];
  const { status, stdout } = spawnSync(process.execPath, tsc, { cwd: root, encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
