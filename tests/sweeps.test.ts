import { readFileSync } from 'node:fs';

import {
  checkSweep,
  estimateSweep,
  loadScenario,
  localExecutor,
  openSweep,
  rerunCell,
  resumeSweep,
  simulate,
  sweep,
  verify,
} from 'populace';
import { describe, expect, onTestFinished, test } from 'vitest';

import { differenceInterval } from '../engine/experiments/statistics/intervals.js';
import { inFile } from './files.js';
import { modelServer, spawned } from './model-server.js';
import { workspace } from './workspace.js';

async function swept(design, options = {}) {
  const result = await sweep(design, { ...(!options.executor && { workers: 0 }), ...options });
  onTestFinished(() => result.close());
  return result;
}

const rumour = { scenario: 'rumour', set: { agents: 100 }, ticks: 12, seeds: 4 };
const trusts = { ...rumour, vary: { trust: [0.1, 0.5] } };

/** A world whose one metric is a formula of its params. */
const formula = (params, value) => ({
  ...{ params, clock: { run: 0 }, population: { count: 1 }, schedule: 'simultaneous' },
  metrics: { y: { value } },
});

describe('a sweep', () => {
  test('has the runs that `run` gives, in one order, however it is carried out', async () => {
    const inline = await swept(trusts);
    const alone = await simulate('rumour', { seed: 2, ticks: 12, set: { agents: 100, trust: 0.5 } });
    expect(inline.cells[3]).toMatchObject({ id: 4, seed: '2', hash: alone.hash });
    expect(inline.cells[3].outcomes[0].value).toBe(alone.metrics[inline.cells[3].outcomes[0].outcome]);
    const threads = localExecutor(2);
    onTestFinished(() => threads.close());
    const posted = (value) => JSON.parse(JSON.stringify(value));
    const run = async (job, ...rest) => posted(await threads.run(posted(job), ...rest)).flatMap((each) => [each, each]);
    const distant = await swept(trusts, { executor: { capacity: 8, run } });
    for (const table of ['outcomes', 'runs', 'metrics', 'effects', 'bands'])
      expect(await distant.table(table)).toEqual(await inline.table(table));
  });

  test('gives exactly zero for a treatment that does nothing', async () => {
    const scenario = { extends: 'rumour', population: { count: 100, fields: { badge: 0 } } };
    const arms = { control: {}, placebo: { events: [{ at: 3, share: 0.5, set: { badge: 1 } }] } };
    const result = await swept({ ...rumour, set: {}, scenario, arms });
    const [{ cells }, effects] = [result, result.effects()];
    expect(cells[0].hash).not.toBe(cells[1].hash);
    expect(effects.length).toBeGreaterThan(0);
    for (const effect of effects) expect(effect).toMatchObject({ estimate: 0, low: 0, high: 0 });
  });

  test('gives a band of no width while arms have one history, though their runs have two humps', async () => {
    const arms = { control: {}, same: {}, faster: { set: { r0: 6 } } };
    const design = {
      scenario: 'epidemic',
      set: { cases: 1, agents: 200, r0: 3 },
      ticks: 40,
      seeds: 12,
      branch: 30,
      arms,
    };
    const result = await swept(design);
    expect(result.bands('attack_rate')[0].points[29].method).toBe('padded-t');
    const [same, faster] = result
      .bands('attack_rate', { difference: true })
      .map(({ points }) => points.filter(({ low, high }) => low !== 0 || high !== 0).map(({ time }) => time));
    expect([same, faster[0]]).toEqual([[], 30]);
  });

  test('lets arms share a past, and runs any cell again in full', async () => {
    const { path } = workspace();
    const result = await swept({ ...trusts, branch: 5 }, { out: path('sweep.sqlite') });
    const fresh = await simulate(
      { extends: 'rumour', events: [{ at: 5, change: { trust: 0.5 } }] },
      { ticks: 12, set: { agents: 100 } },
    );
    expect(result.cells[1].hash).toBe(fresh.hash);
    const [{ points }] = result.bands('believing', { difference: true });
    expect(points.map(({ time }) => time)).toEqual([...Array(13).keys()]);
    expect(points.slice(0, 6).every(({ estimate }) => estimate === 0) && points[12].estimate > 0).toBe(true);
    expect((await rerunCell(path('sweep.sqlite'), 2, { out: path('cell.sqlite') })).hash).toBe(fresh.hash);
  });

  test('measures peaks, changes and times, and gives no mean of a censored time', async () => {
    const scenario = { ...formula({ top: 4 }, '$top - abs(tick - 4)'), clock: { run: 10 } };
    const outcomes = {
      peak: { peak: 'y' },
      at: { value: 'y', at: 1 },
      change: { change: 'y', from: 4, to: 7 },
      time: { until: 'y', reaches: 5 },
    };
    const result = await swept({ scenario, vary: { top: [4, 6] }, seeds: 2, outcomes });
    expect(result.cells.slice(0, 2).map((cell) => cell.outcomes.map(({ value }) => value))).toEqual([
      [4, 1, -3, null],
      [6, 3, -3, 3],
    ]);
    const times = result.summaries().filter(({ outcome }) => outcome === 'time');
    expect(times.map(({ part, estimate }) => `${part} ${estimate}`)).toEqual([
      'chance 0',
      'chance 1',
      'size null',
      'size 3',
    ]);
  });

  test('takes the answers to a survey as outcomes, on both sides of a branch', async () => {
    const { path } = workspace();
    const outcomes = { gain: { change: 'attitudes.support' }, heard: { final: 'attitudes.heard.Yes' } };
    const design = { scenario: 'announcement', vary: { effect_a: [0.8, 2] }, branch: 2, seeds: 1, outcomes };
    const { cells } = await swept(design, { out: path('sweep.sqlite') });
    await rerunCell(path('sweep.sqlite'), 2, { out: path('cell.sqlite') });
    const asked = (select, where) =>
      inFile(path('cell.sqlite'), (file) =>
        file.prepare(`SELECT ${select} FROM wave_answers WHERE ${where}`).pluck().get(),
      );
    const support = (wave) =>
      asked('avg(value)', `item = 'support' AND wave = '${wave}' AND groups ->> 'wording' = 'A'`);
    const valueOf = (cell, name, among) =>
      cell.outcomes.find(({ outcome, group }) => outcome === name && group === among).value;
    expect(valueOf(cells[1], 'gain', 'A')).toBeCloseTo(support('after') - support('before'), 10);
    expect(valueOf(cells[1], 'gain', 'A')).toBeGreaterThan(valueOf(cells[0], 'gain', 'A'));
    expect(valueOf(cells[1], 'heard', null)).toBeCloseTo(
      asked("avg(answer = 'Yes')", "item = 'heard' AND wave = 'after'"),
      10,
    );
    expect(cells[0].outcomes.slice(0, 5).map(({ group }) => group)).toEqual([null, 'A', 'B', 'C', 'none']);
    const short = await swept({ ...design, ticks: 3 });
    expect(valueOf(short.cells[0], 'heard', null)).toBeNull();
  });

  test('keeps a failed run as a row, and says that its interval leaves it out', async () => {
    const { path } = workspace({
      'frail.ts': `import { defineMechanic } from 'populace';
        export default defineMechanic({ name: 'frail', advance({ random }) { if (random.chance(0.3)) throw new Error('It broke.'); } });`,
    });
    const scenario = { ...formula({ x: 1 }, '$x'), clock: { run: 1 }, mechanics: { frail: { use: path('frail.ts') } } };
    const result = await swept({ scenario, vary: { x: [1, 2] }, seeds: 12 });
    const failed = (await result.table()).filter(({ status }) => status === 'failed');
    expect(failed[0].reason).toMatch(/frail\.ts:2.*It broke/);
    expect(result.effects()[0]).toMatchObject({
      estimate: 1,
      seeds: 12 - failed.length / 2,
      caveats: ['constant', 'failed'],
    });
  });

  test('takes a table of rows, and counts each seed once', async () => {
    const { path } = workspace({ 'rows.csv': 'x\n1\n2\n6\n' });
    const arms = { a: {}, b: { set: { k: 3 } } };
    const result = await swept({
      scenario: formula({ x: 0, k: 1 }, '$k * $x'),
      rows: path('rows.csv'),
      arms,
      seeds: 2,
    });
    expect(result.effects()).toMatchObject([{ estimate: 6, range: [2, 12], seeds: 2 }]);
    expect(result.effects({ eachRow: true }).map(({ estimate }) => estimate)).toEqual([2, 4, 12]);
  });

  test('gives the Sobol indices of a sum', async () => {
    const sobol = { points: 64, ranges: { a: { from: 0, to: 1 }, b: { from: 0, to: 1 } } };
    const result = await swept({ scenario: formula({ a: 0, b: 0 }, '$a + 2 * $b'), sobol, seeds: 1 });
    expect(result.sensitivities().map(({ total }) => +total.estimate.toFixed(1))).toEqual([0.2, 0.8]);
  });

  test('goes on after a stop, and with more seeds, to the same rows', async () => {
    const { path } = workspace();
    const [out, stop] = [path('sweep.sqlite'), new AbortController()];
    const onProgress = ({ done }) => done === 3 && stop.abort('it was enough');
    const stopped = await sweep({ ...trusts, seeds: 3 }, { out, workers: 0, signal: stop.signal, onProgress });
    expect(stopped).toMatchObject({ status: 'stopped', reason: 'it was enough', seeds: ['1'] });
    stopped.close();
    const resumed = await resumeSweep(out, { workers: 0, seeds: 4 });
    onTestFinished(() => resumed.close());
    expect(await resumed.table('metrics')).toEqual(await (await swept(trusts)).table('metrics'));
  });

  test('does not go on under another build of the same version', async () => {
    const out = workspace().path('sweep.sqlite');
    const { layout } = await swept({ ...trusts, seeds: 1 }, { out });
    expect(layout.engine.split('+')).toEqual([layout.versions.populace, expect.stringMatching(/^[0-9a-f]{12}$/)]);
    const other = `${layout.versions.populace}+000000000000`;
    inFile(out, `UPDATE sweep SET value = json_set(value, '$.engine', '${other}') WHERE key = 'layout'`);
    await expect(resumeSweep(out, { seeds: 2 })).rejects.toThrow(`was begun with Populace ${other}`);
  });

  test.each([
    [{ vary: { trusts: [1] } }, /no param "trusts". Did you mean "trust"/],
    [{ vary: { trust: [] } }, /design is empty/],
    [{ arms: {} }, /design is empty/],
    [{ vary: { trust: [0.1, 7] } }, /at most 1[^]*trust=7/],
    [{ vary: { agents: [5, 6] } }, /varied as well/],
    [{ vary: { trust: { from: 0, to: 1, step: 1e-9 } } }, /over the limit of 20,000/],
    [{ vary: { trust: [0, 1] }, seeds: 1e9 }, /over the limit of 1,000,000/],
    [{ outcomes: { a: { peak: 'awar' } } }, /Did you mean "aware"/],
    [{ outcomes: { a: { value: 'aware', at: 13 } } }, /after the run's end/],
    [{ vary: { schedule: ['shuffled'] }, branch: 3 }, /not in `schedule`/],
  ])('refuses %j before any run', (part, message) => {
    expect(() => checkSweep({ ...rumour, ...part })).toThrow(message);
  });
});

describe('intervals of simulated runs', () => {
  const finals = (result, arm) =>
    result.cells.filter(({ condition }) => condition === arm).map(({ outcomes }) => outcomes[0].value);

  test('cover a known effect about 95% of the time, over 1,000 repeats', async () => {
    const transitions = [{ from: 'no', to: 'yes', rate: '$p' }];
    const scenario = {
      ...{ params: { p: 0.3 }, clock: { run: 1 }, population: { count: 400 }, schedule: 'simultaneous' },
      ...{
        mechanics: { contagion: { states: ['no', 'yes'], transitions } },
        metrics: { y: { share: "state == 'yes'" } },
      },
    };
    const result = await swept(
      { scenario, vary: { p: [0.3, 0.5] }, seeds: 3_000, outcomes: { y: { final: 'y' } } },
      { workers: 1 },
    );
    const arms = [finals(result, 0), finals(result, 1)];
    const intervals = Array.from({ length: 1_000 }, (_, at) =>
      differenceInterval(...arms.map((runs) => runs.slice(3 * at, 3 * at + 3))),
    );
    expect(Math.abs(intervals.filter(({ low, high }) => low <= 0.2 && 0.2 <= high).length - 950)).toBeLessThan(21);
  });

  test('give the chance and the size of an outbreak apart, and say that ten seeds are too few', async () => {
    const outcomes = { attack: { final: 'attack_rate' } };
    const result = await swept({
      scenario: 'epidemic',
      set: { cases: 1, agents: 2_000 },
      vary: { r0: [2, 2.2] },
      seeds: 10,
      outcomes,
    });
    const [mean, chance, size] = result.effects();
    expect(mean).toMatchObject({ part: 'mean', method: 'padded-t', caveats: ['few-seeds'] });
    expect(chance).toMatchObject({ part: 'chance', method: 'bonett-price' });
    // The final sizes that solve z = 1 − exp(−R0 z) are 0.797 and 0.844.
    expect(size.low < 0.047 && 0.047 < size.high && size.high < 0.1).toBe(true);
  });
});

test('arms of minds and models have one budget, and no call is made twice', async () => {
  const { path } = workspace();
  const server = await modelServer({ answer: ({ schema }) => reply(schema) });
  const design = {
    ...{ scenario: 'tipping', set: { agents: 4 }, ticks: 2, seeds: 3 },
    arms: { rule: {}, a: { mind: 'llm' }, same: { mind: 'llm' }, b: { mind: 'llm', model: 'other-model' } },
  };
  expect(await estimateSweep(design, { ...server.options, maxCalls: 50 })).toMatchObject({
    calls: 72,
    seedsThatFit: 2,
  });
  const out = path('sweep.sqlite');
  const stopped = await sweep(design, { ...server.options, out, workers: 2, maxCalls: 20 });
  expect([stopped.status, stopped.seeds, server.requests.length]).toEqual(['stopped', ['1'], 20]);
  stopped.close();
  const done = await resumeSweep(out, { ...server.options, workers: 0, maxCalls: 100 });
  onTestFinished(() => done.close());
  expect([done.status, done.spend.calls, server.requests.length]).toEqual(['done', 48, 48]);
  expect(server.requests.filter(({ body }) => body.model === 'other-model')).toHaveLength(24);
  expect(done.cells.map(({ failures }) => failures)).toEqual(Array(12).fill(0));
  expect((await rerunCell(out, 12, { out: path('cell.sqlite') })).hash).toBe(done.cells[11].hash);
  expect(await verify(path('cell.sqlite'))).toMatchObject({ verdict: 'identical' });
  expect(server.requests).toHaveLength(48);
});

test("a model's answers to a survey are foreseen, recorded, and there when a cell is run again", async () => {
  const { path } = workspace({ 'people.csv': 'age\n20\n30\n40\n50\n60\n70\n' });
  const server = await modelServer({ answer: ({ schema }) => reply(schema) });
  const design = {
    scenario: 'announcement',
    set: { people: path('people.csv'), degree: 2 },
    mind: 'llm',
    ticks: 1,
    seeds: 1,
  };
  const result = await swept(design, { ...server.options, out: path('sweep.sqlite') });
  expect(result.trace(1).series.find(([name]) => name === 'attitudes.support')[1]).toEqual([expect.any(Number), null]);
  expect(server.requests.length).toBe((await estimateSweep(design, server.options)).calls);
  expect(await rerunCell(path('sweep.sqlite'), 1, { out: path('cell.sqlite') })).toMatchObject({ status: 'done' });
});

test('the seeds that fit a budget allow for minds that talk more than rules', async () => {
  const design = {
    scenario: 'town',
    with: { clock: { start: '2027-02-12T08:00', run: '20m' } },
    mind: 'llm',
    seeds: 2,
  };
  const options = { model: 'ollama:any' };
  const { calls, busiest } = await estimateSweep(design, options);
  expect(busiest.calls).toBeGreaterThan(calls);
  expect(await estimateSweep(design, { ...options, maxCalls: busiest.calls - 1 })).toMatchObject({ seedsThatFit: 1 });
});

function reply({ enum: values, anyOf, type, items, properties = {} }) {
  if (values ?? anyOf) return values ? values[0] : reply(anyOf[0]);
  if (type === 'array') return [reply(items)];
  return type === 'object'
    ? Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, reply(inner)]))
    : 'Fine.';
}

describe('the command line', () => {
  test('shows the shipped sweep of `tipping` beside the human trials', () => {
    const { populace, path } = workspace();
    expect(populace('list').stdout).toContain('tipping-trials');
    expect(populace('init', 'tipping-trials').stderr).toContain('populace sweep my-tipping-trials.yaml');
    const { stdout } = populace('sweep', 'my-tipping-trials.yaml', '--seeds', '10', '--out', 'a.sqlite');
    expect(stdout).toMatch(/observed[^]*5 of 20 .*0\.9333[^]*Centola/);
    // Ten seeds all miss what has a chance of 0.259 in one sweep of twenty.
    expect(stdout).toContain('a chance of under 26% may not have come up');
    expect(populace('run', 'my-tipping-trials.yaml').stderr).toContain('Run it with: populace sweep');
    const result = openSweep(path('a.sqlite'));
    const means = result.summaries().filter(({ part }) => part === 'mean');
    result.close();
    expect(means.at(-1).estimate).toBeGreaterThan(means[0].high);
    expect(populace('query', 'a.sqlite', 'SELECT count(*) AS n FROM outcomes WHERE agents = 20').stdout).toBe(
      'n\n20\n',
    );
  });

  test('resumes a sweep that was killed', async () => {
    const { folder, populace, path } = workspace();
    const flags = ['rumour', '--vary', 'trust=0.1:0.3:0.1', '--set', 'agents=200', '--seeds', '30', '--workers', '1'];
    const running = spawned(folder, 'sweep', ...flags, '--out', 'a.sqlite');
    running.child.stderr.once('readable', () => setTimeout(() => running.child.kill('SIGKILL'), 500));
    await running;
    expect(populace('resume', 'a.sqlite').status).toBe(0);
    populace('export', 'a.sqlite', '--out', 'a.csv');
    await (
      await swept({ scenario: 'rumour', vary: { trust: [0.1, 0.2, 0.3] }, set: { agents: 200 }, seeds: 30 })
    ).export({ out: path('b.csv') });
    expect(readFileSync(path('a.csv'), 'utf8')).toBe(readFileSync(path('b.csv'), 'utf8'));
  });
});

test('a quick run that ends its thread fails alone, though others went to that thread with it', async () => {
  const { path } = workspace({
    'exit.ts': `import { defineMechanic, z } from 'populace';
export default defineMechanic({ name: 'exit', settings: z.strictObject({ n: z.number() }), advance: ({ settings }) => void (settings.n === 50 && process.exit(7)), metrics: { n: ({ settings }) => settings.n } });`,
  });
  const scenario = {
    params: { n: 0 },
    population: { count: 2 },
    schedule: 'simultaneous',
    mechanics: { [path('exit.ts')]: { n: '$n' } },
  };
  const result = await sweep(
    { scenario, ticks: 1, seeds: 1, vary: { n: { from: 1, to: 60, step: 1 } } },
    { workers: 1 },
  );
  expect(result.cells).toHaveLength(60);
  expect(result.cells.filter(({ status }) => status === 'failed')).toMatchObject([
    { id: 50, reason: expect.stringContaining('thread died') },
  ]);
  await expect(result.query('SELECT 1', { out: path('one.parquet') })).rejects.toThrow('CSV or JSON Lines');
});

test('`check` finds the module of --mind from where the user is, as `sweep` does', () => {
  const { populace } = workspace({
    'designs/a.yaml': 'scenario: opinion\nset: { agents: 20 }\nseeds: 2\n',
    'idle.ts': "import { defineMind } from 'populace';\nexport default defineMind({ name: 'idle', decide() {} });",
  });
  expect(populace('check', 'designs/a.yaml', '--mind', './idle.ts').stdout).toContain('is ready to sweep');
});

test('a change that run after run makes is compiled once', () => {
  const { plan } = loadScenario('rumour');
  const trusting = (trust) => plan.changed({ params: { trust }, changes: {} });
  expect(trusting(0.2) === trusting(0.2)).toBe(true);
  expect([0.3, 0.2].map((trust) => trusting(trust).study.params.trust)).toEqual([0.3, 0.2]);
});
