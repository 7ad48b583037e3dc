import { compareRuns } from 'populace';
import { expect, onTestFinished, test } from 'vitest';

import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const world = (events = [], more = {}) => ({
  clock: { run: 10 },
  population: { count: 12, fields: { wealth: 'id', motto: { names: 'any' } } },
  network: { 'small-world': { degree: 2, rewire: 0 } },
  schedule: 'simultaneous',
  metrics: { total: { sum: 'wealth' }, people: { count: 'true', by: 'wealth > 100' } },
  ...{ events, ...more },
});
const gift = { at: 4, where: 'id in [2, 7]', set: { wealth: 'wealth + 100' } };

function compared(a, b) {
  const comparison = compareRuns(a.file, b.file);
  onTestFinished(() => comparison.close());
  return comparison;
}

test.each(['full', 'metrics'])('a planted change is found at its tick, agents and field: %s', async (record) => {
  const comparison = compared(await recorded(world()), await recorded(world([gift]), { record, ticks: 8 }));
  const summary = await comparison.summary();
  expect(summary).toMatchObject({ identical: false, partsAt: 5, ticks: 8, notes: [] });
  expect(summary.events).toEqual({ a: [], b: [gift] });
  expect(summary.agents).toEqual(
    [5, 8].map((tick) => ({ tick, count: 2, ids: [2, 7], fields: { wealth: 2 }, tables: [] })),
  );
  expect(summary.metrics[0]).toEqual({
    ...{ name: 'total', partsAt: 5, a: 66, b: 266, gap: 200, widest: { tick: 5, gap: 200 } },
    gaps: [0, 0, 0, 0, 0, 200, 200, 200, 200],
  });
  expect(summary.metrics.find(({ name }) => name === 'people[true]')).toMatchObject({ partsAt: 5, a: 0, b: 2 });
  expect((await comparison.agentsAt(4)).count).toBe(0);
  expect(await comparison.table('agents', { at: [4, 6] })).toEqual([
    { tick: 6, id: 2, field: 'wealth', a: '2', b: '102', gap: 100 },
    { tick: 6, id: 7, field: 'wealth', a: '7', b: '107', gap: 100 },
  ]);
  await expect(comparison.table('agents', { at: 9 })).rejects.toThrow(/both runs/);
});

test('deaths and ties count as differences', async () => {
  const gone = await recorded(world([{ at: 1, where: 'id == 3', remove: true }]));
  expect(await compared(await recorded(world()), gone).agentsAt(2)).toMatchObject({
    ids: [2, 3, 4],
    fields: { '(alive)': 1, 'network (ties)': 2 },
  });
});

test('equal runs are identical, and a shorter one is so as far as it goes', async () => {
  const run = await recorded(world());
  expect(await compared(run, run).summary()).toMatchObject({ identical: true, partsAt: null, agents: [] });
  const shorter = await recorded(world(), { ticks: 3, record: 'metrics' });
  expect(await compared(run, shorter).summary()).toMatchObject({ identical: false, partsAt: null, ticks: 3 });
});

test('runs of other seeds and scenarios are compared in what they share', async () => {
  const other = world([], { mechanics: { opinion: {} } });
  const summary = await compared(await recorded(world()), await recorded(other, { seed: 2 })).summary();
  expect(summary.partsAt).toBe(0);
  expect(Object.keys(summary.agents[0].fields)).toEqual(['motto']);
  expect(summary.notes.join()).toMatch(/Only B has the fields opinion.opinion/);
});

test('the command prints a summary, JSON and a table', async () => {
  const files = [(await recorded(world())).file, (await recorded(world([gift]))).file];
  const { populace } = workspace();
  expect(populace('compare', ...files).stdout).toMatch(
    /part at tick 5\.\nOnly B has the event \{"at":4,.*\nAt tick 5, 2 agents differ \(2, 7\)[^]*total +66 +266 +\+200/,
  );
  expect(JSON.parse(populace('compare', ...files, '--json').stdout).partsAt).toBe(5);
  expect(populace('compare', ...files, '--table', 'metrics', '--at', '5').stdout).toMatch(
    /^tick,metric,by_field,group_name,part,a,b,gap\n5,total,,,,66,266,200\n/,
  );
});
