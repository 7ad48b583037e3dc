import { readFileSync } from 'node:fs';

import { estimate, fork, openRun, resume, simulate, verify, waveResults } from 'populace';
import { expect, test } from 'vitest';

import { openDatabase } from '../engine/record/sqlite.js';
import { modelServer } from './model-server.js';
import { workspace } from './workspace.js';

const items = {
  view: { ask: 'Where do you stand?', scale: { from: 0, to: 10 }, rule: '10 * opinion + uniform(-0.4, 0.4)' },
  why: 'Why so?',
};
const world = {
  clock: { step: '1h', run: 4 },
  population: { count: 6 },
  schedule: 'shuffled',
  mechanics: { opinion: {} },
  minds: [{ where: 'id < 4', use: 'llm' }, { use: 'rule' }],
};
const surveyed = { ...world, surveys: { poll: { waves: { first: 0, middle: '90m', last: 4 }, items } } };

/** Its answers depend on the prompt, so a changed memory would show. */
const serve = () =>
  modelServer({
    answer({ prompt }) {
      if (prompt.includes('Why so?')) return { answer: 'MY SECRET REASON' };
      if (prompt.includes('Where do you stand?')) return { answer: `${prompt.length % 11}` };
      return { reason: 'So.', action: 'adopt', opinion: (prompt.length % 10) / 10 };
    },
  });

async function wavesOf(file) {
  const run = openRun(file);
  return run.table('waves').finally(() => run.close());
}

test('waves change no history, enter no memory, say who answered, and stay out of a shareable copy', async () => {
  const [{ path }, { options, requests }] = [workspace(), await serve()];
  const { hash, model } = await simulate(surveyed, { out: path('a.sqlite'), ...options });
  expect(requests.filter(({ prompt }) => /SECRET|stand\?[^]*Why so|Why so[^]*stand\?/.test(prompt))).toEqual([]);
  expect((await estimate(surveyed)).calls).toBe(model.calls);
  expect((await simulate(world, options)).hash).toBe(hash);
  const rows = await wavesOf(path('a.sqlite'));
  expect(rows).toHaveLength(3 * 6 * 2);
  expect([...new Set(rows.map(({ wave, tick }) => `${wave} ${tick}`))]).toEqual(['first 0', 'middle 2', 'last 4']);
  expect(rows.slice(7, 10)).toMatchObject([
    { id: 3, answer: 'MY SECRET REASON', answered_by: 'model test-model' },
    { id: 4, item: 'view', answered_by: 'rule', missing: null },
    { id: 4, item: 'why', answer: null, missing: 'no rule' },
  ]);
  const run = openRun(path('a.sqlite'));
  await run.share({ out: path('shared.sqlite') }).finally(() => run.close());
  expect(await wavesOf(path('shared.sqlite'))).toEqual([]);
  expect(readFileSync(path('shared.sqlite'), 'latin1')).not.toMatch(/SECRET|Where do you stand/);
});

test('waves are resumed, forked and verified with the run, and no call is made twice', async () => {
  const [{ path }, { options, requests, close }] = [workspace(), await serve()];
  await simulate(surveyed, { out: path('whole.sqlite'), ...options });
  const [whole, calls] = [await wavesOf(path('whole.sqlite')), requests.length];
  const file = path('broken.sqlite');
  // These budgets end inside the first wave, a tick, and the other two waves.
  expect((await simulate(surveyed, { out: file, ...options, maxCalls: 3 })).status).toBe('stopped');
  for (const maxCalls of [10, 19, calls - 2]) {
    expect((await verify(file)).verdict).toBe('identical');
    expect((await resume(file, { ...options, maxCalls })).status).toBe('stopped');
  }
  expect((await resume(file, { ...options, maxCalls: calls })).status).toBe('done');
  expect(await wavesOf(file)).toEqual(whole);
  for (const at of [1, 2, 3, 4]) {
    await fork(file, { at, out: path(`${at}.sqlite`), ...options });
    expect(await wavesOf(path(`${at}.sqlite`))).toEqual(whole);
  }
  expect(requests).toHaveLength(2 * calls);
  close();
  for (const name of ['broken', 1, 3]) expect((await verify(path(`${name}.sqlite`))).verdict).toBe('identical');
  openDatabase(file).exec('UPDATE wave_answers SET value = 99 WHERE tick = 4 AND place = 0').close();
  expect(await verify(file)).toMatchObject({ verdict: 'different', tick: 4, field: 'waves' });
});

test('an item of a wave needs a rule, so that the scenario runs with no model', async () => {
  const surveys = { poll: { waves: { first: 0 }, items: { view: { ...items.view, rule: undefined } } } };
  await expect(simulate({ ...world, minds: [], surveys })).rejects.toThrow('add a `rule`');
});

test('on rules a wording moves support through its number, and with no number it does not', async () => {
  const { path } = workspace();
  const changes = async (name, set) => {
    await simulate('announcement', { out: path(name), set });
    const figures = (await waveResults(path(name))).filter(({ statistic, by }) => statistic === 'change' && by);
    return Object.fromEntries(figures.map(({ group, value }) => [group, value]));
  };
  const usual = await changes('usual.sqlite', {});
  expect(usual.A).toBeGreaterThan(usual.none + 0.2);
  expect(usual.C).toBeLessThan(usual.none - 0.1);
  expect(await changes('none.sqlite', { effect_a: 0, effect_b: 0, effect_c: 0 })).toEqual({
    A: 0,
    B: 0,
    C: 0,
    none: 0,
  });
  expect(await changes('reworded.sqlite', { wording_a: 'Other words.' })).toEqual(usual);
  expect((await changes('silent.sqlite', { talk: 0 })).none).toBe(0);
});

test("an analyst's own file drops in, and a model is shown its columns and one wording", async () => {
  const { path } = workspace({ 'staff.csv': `Team;Years\n${'Sales;3\nStores;11\n'.repeat(4)}` });
  const { options, requests } = await modelServer({
    answer: ({ prompt, schema }) =>
      schema.properties.answer
        ? { answer: schema.properties.answer.enum[+prompt.includes('more buses')] }
        : { reason: 'So.', action: 'believe', claim: 0 },
  });
  const out = path('staff.sqlite');
  await simulate('announcement', { out, mind: 'llm', set: { people: path('staff.csv'), trust: 1 }, ...options });
  expect(requests.filter(({ prompt }) => !/(Sales|Stores)\n/.test(prompt) || /leaning|wording/.test(prompt))).toEqual(
    [],
  );
  const changes = (await waveResults(out)).filter(({ statistic, by }) => statistic === 'change' && by);
  expect(changes.map(({ group, value }) => [group, value])).toEqual([
    ['A', 1],
    ['B', 0],
    ['C', 0],
    ['none', 0],
  ]);
});
