import fc from 'fast-check';
import { defineMechanic, fork, resume, simulate, verify } from 'populace';
import { describe, expect, test } from 'vitest';

import { plurality, runoff } from '../engine/mechanics/governance/counting.js';
import { played } from './players.js';
import { mean, pooled, range, recorded } from './recorded.js';
import { scripted } from './scripted.js';
import { workspace } from './workspace.js';

const polity = (governance = {}, more = {}) => ({
  population: 10,
  mechanics: {
    governance: { articles: { 'ledger.tax': {}, 'governance.threshold': { min: 0.3 } }, ...governance },
    ledger: { wage: 100, tax: 0.2 },
  },
  ...more,
});

const amend = (agent, setting, value) => [agent, 'amend', { setting, value }];
const proposal = (situation, id) => situation.seen.open.find((open) => open.proposal.id === id).proposal;
const vote = (agent, id, approve) => [agent, 'vote', (situation) => ({ proposal: proposal(situation, id), approve })];
const votes = (id, yes, no = 0) => range(yes + no).map((agent) => vote(agent, id, agent < yes));
const ranks = (choices) => Object.fromEntries(choices.map((each, at) => [['first', 'second', 'third'][at], each]));
const rank = (agent, ...ids) => [agent, 'rank', (situation) => ranks(ids.map((id) => proposal(situation, id)))];
const paid = async (run) => (await run.metric('tax_revenue')).map((sum, at, all) => sum - all[at - 1]).slice(1);

describe('amendments', () => {
  test('a voted tax change alters what is paid from the next tick, and a failed one does not', async () => {
    const play = (yes) => scripted(polity(), [[amend(0, 'ledger.tax', 0.09)], votes(0, yes, 10 - yes), [], []]);
    const { run, column, events } = await play(6);
    expect(await paid(run)).toEqual([200, 200, 90, 90]);
    expect(await column('money')).toEqual(Array(10).fill(80 + 80 + 91 + 91));
    const [[decided], [changed]] = [await events('governance.decided'), await events('governance.setting-changed')];
    expect(changed).toMatchObject({ cause: decided.id, detail: { change: { 'ledger.tax': 0.09 } } });
    expect(await paid((await play(5)).run)).toEqual([200, 200, 200, 200]);
  });

  test.each([
    [7, [200, 200, 200, 200, 500]],
    [6, [200, 200, 200, 200, 200]],
  ])('with %i of 10 for a lower threshold, four can or cannot then raise the tax', async (yes, expected) => {
    const script = [
      [amend(0, 'governance.threshold', 0.4)],
      votes(0, yes),
      [amend(0, 'ledger.tax', 0.5)],
      votes(1, 4, 6),
      [],
    ];
    expect(await paid((await scripted(polity({ ballot: 'threshold' }), script)).run)).toEqual(expected);
  });

  test('a question keeps the threshold under which it was opened', async () => {
    const script = [
      [amend(0, 'governance.threshold', 0.4)],
      [...votes(0, 7), amend(9, 'ledger.tax', 0.5)],
      votes(1, 4),
    ];
    expect((await scripted(polity({ ballot: 'threshold' }), script)).metrics).toMatchObject({
      questions: 2,
      amendments: 1,
    });
  });

  test('nothing passes without a quorum, and the votes of the dead do not count', async () => {
    const script = [[amend(0, 'ledger.tax', 0.5)], votes(0, 3, 2), []];
    const passed = async (...given) => (await scripted(polity(...given), script)).metrics.amendments;
    expect([await passed({ quorum: 0.5 }), await passed({ quorum: 0.6 }), await passed({ lasts: 2 })]).toEqual([
      1, 0, 1,
    ]);
    expect(await passed({ lasts: 2 }, { events: [{ at: 2, where: 'id == 0', remove: true }] })).toBe(0);
  });

  test('a ranked ballot passes the choice that wins on transfers', async () => {
    const ballots = range(9).map((agent) =>
      agent < 4 ? rank(agent, 0) : agent < 7 ? rank(agent, 1) : rank(agent, 2, 1),
    );
    const script = [[amend(0, 'ledger.tax', 0.3), amend(1, 'ledger.tax', 0.4)], [...ballots, rank(9, 1, 1)], []];
    const { run, reasons } = await scripted(polity({ ballot: 'ranked' }), script);
    expect(await paid(run)).toEqual([200, 200, 300]);
    expect(reasons).toEqual(['you ranked one choice twice']);
  });

  test('a flag can be amended, and a resolution joins the constitution', async () => {
    const script = [
      [amend(0, 'ledger.taxed', 0), [1, 'move', { words: 'No fishing at night.' }]],
      [...votes(0, 1), ...votes(1, 1)],
      [],
    ];
    let shown;
    script[2].push([0, 'move', (situation) => ({ words: (shown = situation.describe()) })]);
    const { run } = await scripted(polity({ articles: { 'ledger.taxed': {} } }), script);
    expect(await paid(run)).toEqual([200, 200, 0]);
    expect(shown).toContain(
      'ledger.taxed is 0. It can be a whole number from 0 up to 1.\n- Resolved: "No fishing at night."',
    );
  });

  test('a second vote is rejected, and changes nothing', async () => {
    const script = [[amend(0, 'ledger.tax', 0.5)], [...votes(0, 1, 1), vote(0, 0, true)], [vote(0, 0, true)]];
    const { reasons, metrics } = await scripted(polity({ lasts: 2 }), script);
    expect(reasons).toEqual(['you have voted on that already', expect.stringMatching(/available/)]);
    expect(metrics).toMatchObject({ questions: 1, amendments: 0, turnout: 0.2 });
  });

  test.each([
    ['ledger.tax', 1.5, 'ledger.tax must be a number from 0 up to 1'],
    ['ledger.tax', -0.1, 'ledger.tax must be a number from 0 up to 1'],
    ['ledger.tax', 0.2, 'ledger.tax is 0.2 already'],
    ['ledger.wage', 2.5, 'ledger.wage must be a whole number from 0 up to 500'],
    ['ledger.wage', 501, 'ledger.wage must be a whole number from 0 up to 500'],
    ['election.lasts', 6, 'election.lasts cannot be 6. a `term` must be at least twice'],
  ])('an amendment of %s to %d is rejected, and changes nothing', async (setting, value, reason) => {
    const scenario = polity({ articles: { 'ledger.tax': {}, 'ledger.wage': { max: 500 }, 'election.lasts': {} } });
    scenario.mechanics.election = {};
    const { reasons, result } = await scripted(scenario, [[amend(0, setting, value)], []]);
    expect(reasons).toEqual([expect.stringContaining(reason)]);
    expect(result.hash).toBe((await scripted(scenario, [[], []])).result.hash);
  });

  test.each([
    [{ 'ledger.taxx': {} }, 'Did you mean "ledger.tax"?'],
    [{ 'ledger.treasury': {} }, 'read only at the start'],
    [{ 'ledger.brackets': {} }, 'is not a number'],
    [{ 'ledger.tax': { min: 2 } }, 'leave no value'],
  ])('the articles %j are refused before the run', async (articles, message) => {
    await expect(simulate(polity({ articles }, { schedule: 'shuffled', clock: { run: 1 } }))).rejects.toThrow(message);
  });
});

describe('a changed setting', () => {
  // The thieves' rule reads the fine, so a thread that missed the change would give another history.
  const scenario = {
    clock: { run: 12 },
    population: 12,
    schedule: 'simultaneous',
    mechanics: {
      governance: { initiative: 0.05, articles: { 'theft.fine': { prefer: 9 } } },
      theft: { fine: 0, temptation: 0.5, diligence: 0 },
      ledger: { wage: 10 },
    },
  };

  test('holds under workers, resume, fork and verify', async () => {
    const { result, run } = await recorded(scenario);
    const thefts = await run.metric('thefts');
    expect(thefts[8]).toBeGreaterThan(0);
    expect(thefts[12]).toBe(thefts[8]);
    expect((await simulate(scenario, pooled(2))).hash).toBe(result.hash);
    expect(await verify(result.run)).toMatchObject({ verdict: 'identical' });
    const { path } = workspace();
    expect((await fork(result.run, { at: 8, out: path('fork.sqlite'), workers: 0 })).hash).toBe(result.hash);
    await simulate(scenario, { ticks: 8, out: path('half.sqlite'), workers: 0 });
    expect((await resume(path('half.sqlite'), { ticks: 12, workers: 0 })).hash).toBe(result.hash);
  });

  test('is checked against its schema, and is never an expression', async () => {
    const reasons = [];
    const tries = [
      ['ledger.tax', 2],
      ['ledger.tax', 'money / 100'],
      ['ledger.goods', 1],
      ['ledger.tax', 0.5],
    ];
    const decree = defineMechanic({
      name: 'decree',
      setup: ({ change }) => reasons.push(...tries.map(([name, value]) => change(name, value)?.reason)),
    });
    const mechanics = { decree, ledger: { wage: 10 } };
    const { metrics } = await simulate({ population: 1, schedule: 'shuffled', mechanics }, { ticks: 1, workers: 0 });
    expect(reasons).toEqual([
      ...[/cannot be 2/, /cannot be "money/, /only at the start/].map((each) => expect.stringMatching(each)),
      undefined,
    ]);
    expect(metrics.tax_revenue).toBe(5);
  });
});

describe('elections', () => {
  // Tennessee's capital, the textbook case: Memphis has a plurality, and Knoxville wins the runoff.
  const tennessee = [
    [42, [0, 1, 2, 3]],
    [26, [1, 2, 3, 0]],
    [15, [2, 3, 1, 0]],
    [17, [3, 2, 1, 0]],
  ].flatMap(([count, ballot]) => Array(count).fill(ballot));

  test('plurality and instant runoff give their known winners', () => {
    expect([plurality(range(4), tennessee), runoff(range(4), tennessee)]).toEqual([0, 3]);
  });

  test('the first choice of a majority always wins a runoff', () => {
    const ballots = fc.array(fc.shuffledSubarray(range(5), { minLength: 1 }), { maxLength: 20 });
    const wins = (others, best) => runoff(range(5), [...others, ...Array(others.length + 1).fill([best])]) === best;
    fc.assert(fc.property(ballots, fc.nat(4), wins), { seed: 1 });
  });

  test.each([
    ['plurality', 0],
    ['ranked', 5],
  ])('on rules, a %s election seats agent %i, who is paid', async (ballot, winner) => {
    const election = {
      ballot,
      prizes: [20],
      ambition: 1,
      candidates: 'id == 0 || id == 5 || id == 8',
      stance: 'id < 4 ? 0 : id < 7 ? 5 : 8',
    };
    const { column } = await recorded(
      { population: 9, schedule: 'simultaneous', mechanics: { election, ledger: {} } },
      { ticks: 2 },
    );
    expect(await column('elected')).toEqual(range(9).map((id) => id === winner));
    expect((await column('money'))[winner]).toBe(20);
  });

  test('a second vote is rejected, and the next election replaces the holder', async () => {
    const stand = (agent) => [agent, 'stand', { words: 'Me.' }];
    const elect = (agent) => [agent, 'elect', ({ seen }) => ({ candidate: seen.candidates[0].who })];
    const script = [[stand(0)], [elect(1), elect(1)], [stand(2)], [elect(1)]];
    const { reasons, column } = await scripted({ population: 3, mechanics: { election: { term: 2 } } }, script);
    expect(reasons).toEqual(['you have voted in this election already']);
    expect([await column('elected', 2), await column('elected', 4)]).toEqual([
      [true, false, false],
      [false, false, true],
    ]);
  });
});

describe('theft', () => {
  let victim;
  const steal = (amount) => [
    0,
    'steal',
    ({ seen }) => ({ from: (victim = seen.others.find(({ id }) => id === 1)), amount }),
  ];
  const sanction = [2, 'sanction', ({ seen }) => ({ case: seen.cases[0].case })];
  const mechanics = { theft: { detection: 1, fine: 3, suspension: 1 }, ledger: { start: { money: 10 } } };

  test('a sanction repays, fines and suspends, once', async () => {
    const idle = [0, 'steal', () => ({ from: victim, amount: 1 })];
    const { column, reasons, metrics } = await scripted({ population: 3, mechanics }, [
      [steal(6), steal(4)],
      [sanction, sanction],
      [idle],
      [steal(1)],
    ]);
    expect([await column('money', 1), await column('money', 3)]).toEqual([
      [14, 6, 10],
      [7, 10, 10],
    ]);
    expect(reasons).toEqual(['you can take at most 5', expect.any(String), expect.stringMatching(/available/)]);
    expect(metrics).toMatchObject({ thefts: 2, sanctions: 1, treasury: 3 });
  });
});

test('a bought turn is paid for and taken, and only by those who can pay', async () => {
  const { result, column } = await recorded(
    {
      population: 3,
      schedule: ['round-robin', { 'extra-turns': { price: 2, most: 2, eagerness: 1 } }],
      mechanics: { channel: { talkative: 1 }, ledger: { start: { money: '3 * id' } } },
    },
    { ticks: 1 },
  );
  expect([await column('bought'), await column('money')]).toEqual([
    [0, 1, 2],
    [0, 1, 2],
  ]);
  // Three in the round, three to buy, two extra, two to buy again, one extra. The last has nothing new to say.
  expect([result.turns, result.metrics.messages, result.metrics.treasury]).toEqual([11, 5, 6]);
});

describe('colony', () => {
  const over = async (set) => {
    const runs = [];
    for (const seed of [1, 2]) runs.push((await simulate('colony', { set, seed, ticks: 24, workers: 0 })).metrics);
    return (metric) => mean(runs.map((metrics) => metrics[metric]));
  };

  test('a lower threshold passes more laws, which curb theft, and with no proposals it does nothing', async () => {
    const [half, all] = [await over({ threshold: 0.5 }), await over({ threshold: 1 })];
    expect(half('amendments')).toBeGreaterThan(all('amendments') + 1);
    expect(half('thefts')).toBeLessThan(all('thefts'));
    const mute = async (threshold) =>
      (await simulate('colony', { set: { threshold, initiative: 0 }, ticks: 16, workers: 0 })).metrics;
    expect(await mute(0.5)).toEqual(await mute(1));
  });

  test('those who never recharge die after 30 hours of energy and 48 without', async () => {
    const mechanics = { production: { tasks: { recharge: { where: false } } } };
    const { run } = await recorded({ extends: 'colony', mechanics }, { set: { initiative: 0 } });
    expect((await run.metric('alive')).indexOf(0)).toBe(5 + 8 + 1);
  });

  test('plays through on a stand-in for a model', async () => {
    const { metrics, model } = await simulate('colony', { ...played().options, mind: 'llm', ticks: 6 });
    expect(model.failures).toBe(0);
    expect(Math.min(metrics.messages, metrics.questions, metrics.extra_turns)).toBeGreaterThan(0);
  });
});
