import { simulate } from 'populace';
import { describe, expect, test, vi } from 'vitest';

import { moduleOf } from './recorded.js';
import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const opinion = {
  params: { pull: 1 },
  clock: { start: '2027-02-13T06:00', step: '6h', run: 12 },
  population: { count: 60, fields: { party: ['left', 'right'], wealth: 'uniform(0, 100)' } },
  network: { 'small-world': { degree: 4, rewire: 0.1 } },
  schedule: 'simultaneous',
  mechanics: { opinion: {} },
  metrics: { rich: { count: 'wealth * $pull > 50' } },
  events: [
    { at: 3, change: { pull: 2 } },
    { at: 4, count: 10, remove: true },
    { at: 6, add: 5, tie: { count: 3 } },
    { at: 8, count: 20, cut: {} },
  ],
};
const valuesOf = (rows) => rows.map(({ metric, ...rest }) => rest);

describe.each(['full', 'metrics'])('at the %s level', (record) => {
  async function expectDeclared(scenario, cases, options = {}) {
    const extra = Object.fromEntries(cases.map(([, declared], at) => [`m${at}`, declared]));
    const base = typeof scenario === 'string' ? { extends: scenario } : scenario;
    const expected = await (
      await recorded({ ...base, metrics: { ...base.metrics, ...extra } }, options)
    ).table('metrics');
    const run = await recorded(scenario, { ...options, record });
    for (const [at, [metric, { by }]] of cases.entries()) {
      const rows = await run.table('metrics', { metric, by });
      expect(new Set(rows.map(({ value }) => value)).size, metric).toBeGreaterThan(1);
      expect(valuesOf(rows), metric).toEqual(valuesOf(expected.filter((row) => row.metric === `m${at}`)));
    }
  }

  test('a metric asked for later equals the one declared, through deaths, births, rewiring and a change', () =>
    expectDeclared(opinion, [
      ['opinion', { mean: 'opinion', by: 'party' }],
      ['opinion > 0.5', { share: 'opinion > 0.5', by: 'floor(wealth / 50)' }],
      ['party', { histogram: 'party' }],
      ['gini(wealth)', { gini: 'wealth', by: 'party' }],
      ['count()', { count: 'true', by: 'party' }],
      ['sum(wealth * $pull)', { sum: 'wealth * $pull' }],
      ['neighbours.mean(opinion)', { mean: 'neighbours.mean(opinion)' }],
      ['ties: clustering', { ties: 'clustering' }],
      ['rich', { count: 'wealth * $pull > 50', by: 'party' }],
      ['clusters', { of: 'clusters', by: 'party' }],
      ['rich / count() * 100', { value: 'rich / count() * 100' }],
      ['m11: chance(0.5)', { share: 'chance(0.5)' }],
      [
        '{ quantiles: opinion, at: [0.2], where: wealth > 20 }',
        { quantiles: 'opinion', at: [0.2], where: 'wealth > 20' },
      ],
    ]));

  test('so does one that looks around a grid, or counts quiet ticks', () =>
    expectDeclared(
      'segregation',
      [
        ['similarity', { of: 'similarity', by: 'group' }],
        ['neighbours.count(group == me.group)', { mean: 'neighbours.count(group == me.group)' }],
        ['grid.x', { mean: 'grid.x', by: 'group' }],
      ],
      { ticks: 4 },
    ).then(() => expectDeclared({ ...opinion, mechanics: {} }, [['quiet', { value: 'quiet' }]])));

  test("so does a mechanic's function", () =>
    expectDeclared('rumour', [["knows('closure')", { share: "knows('closure')", by: 'id % 2' }]], {
      set: { agents: 80 },
      ticks: 8,
    }));

  test('no question is asked again', async () => {
    const answer = vi.fn(({ agent, content }) => (content.about ? 'hm' : agent % 3 === 0));
    const run = await recorded(
      {
        ...{ clock: { run: 3 }, population: 9, schedule: 'simultaneous' },
        mechanics: { [moduleOf('asking#poll')]: {} },
        minds: [moduleOf('asking#deliberate')],
      },
      { record, answer },
    );
    const asked = answer.mock.calls.length;
    const rows = await run.table('metrics', { metric: "count(vote == 'yes')" });
    expect(rows.map(({ value }) => value)).toEqual([0, 3, 3, 3]);
    expect(answer).toHaveBeenCalledTimes(asked);
  });
});

test('a panel holds the chosen fields at the chosen ticks or times', async () => {
  const run = await recorded(opinion, { record: 'metrics' });
  const ticks = async (options) => [...new Set((await run.table('agents', options)).map(({ tick }) => tick))];
  expect(await ticks({ every: 5 })).toEqual([0, 5, 10]);
  expect(await ticks({ every: '1d' })).toEqual([0, 4, 8, 12]);
  expect(await ticks({ every: '15h' })).toEqual([0, 2, 5, 7, 10]);
  expect(await ticks({ at: 7, every: 2 })).toEqual([7, 9, 11]);
  expect(await ticks({ at: ['2027-02-14T06:00', 1, '6h'] })).toEqual([1, 4]);
  const history = await run.table('history');
  expect(await run.table('agents', { every: 6, fields: ['opinion', 'party'] })).toEqual(
    history.filter(({ tick }) => tick % 6 === 0).map(({ tick, id, opinion, party }) => ({ tick, id, opinion, party })),
  );
});

test('the command writes them, and names what is wrong', async () => {
  const { populace, path } = workspace();
  await simulate(opinion, { out: path('run.sqlite') });
  const exported = (...args) => populace('export', 'run.sqlite', ...args);
  expect(exported('--metric', 'people: count()', '--metric', 'count(id < 3)', '--at', '0').stdout).toBe(
    'tick,time,metric,by_field,group_name,part,value\n0,2027-02-13T06:00:00,people,,,,60\n0,2027-02-13T06:00:00,count(id < 3),,,,3\n',
  );
  const { status, stdout, stderr } = exported('--metric', 'gini(welth)');
  expect([status, stdout, stderr]).toEqual([2, '', '--metric  unknown field "welth". Did you mean "wealth"?\n']);
});

test('options that do not fit are refused', async () => {
  const run = await recorded(opinion);
  for (const [table, options, message] of [
    ['metrics', { metric: 'opinion', by: 'prty' }, /--by {2}unknown field "prty"/],
    ['metrics', { metric: 'rich / count()', by: 'party' }, /whole world/],
    ['metrics', { metric: 'wealth >' }, /ends too soon/],
    ['metrics', { by: 'party' }, /--metric/],
    ['metrics', { fields: ['party'] }, /--table agents/],
    ['agents', { fields: ['prty'] }, /Did you mean "party"/],
    ['agents', { every: 0 }, /number of ticks/],
    ['agents', { at: 13 }, /no tick 13/],
  ])
    await expect(run.table(table, options)).rejects.toThrow(message);
});
