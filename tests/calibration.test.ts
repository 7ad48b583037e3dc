import { existsSync } from 'node:fs';

import { calibrate, openCalibration, simulate, sweep } from 'populace';
import { describe, expect, test } from 'vitest';

import { inFile } from './files.js';
import { modelServer } from './model-server.js';
import { workspace } from './workspace.js';

/** A world of three groups, in which `y` is a formula of the params, the group's number `k` and the time. */
const world = (mean) => ({
  ...{ params: { a: 1, b: 1 }, clock: { run: 4 }, schedule: 'simultaneous' },
  population: { count: 3, fields: { k: 'id + 1', band: "id == 0 ? 'young' : id == 1 ? 'adult' : 'old'" } },
  metrics: { y: { mean, by: 'band' } },
});
const bounds = { from: 0, to: 10 };
const quick = { seeds: 3, freshSeeds: 3 };

function calibrated(design, table = '', options = {}) {
  const { path } = workspace({ 'y.csv': table });
  const targets = table ? { targets: path('y.csv') } : {};
  return calibrate({ ...quick, ...targets, ...design }, { out: path('out'), workers: 0, ...options });
}

describe('calibrate', () => {
  test('recovers a known r0 from one outbreak, and a sweep takes what it accepts', async () => {
    const set = { agents: 500, cases: 25 };
    const rows = ['tick,infected'];
    const onTick = ({ tick, metrics }) => void (tick % 4 === 0 && rows.push(`${tick},${metrics.infected}`));
    await simulate('epidemic', { seed: 77, ticks: 16, set: { ...set, r0: 3.1 }, onTick });
    const design = { scenario: 'epidemic', set, ticks: 16, ranges: { r0: { from: 1, to: 8 } }, holdout: { after: 12 } };
    const result = await calibrated({ ...design, points: 12, rounds: 2, seeds: 6, freshSeeds: 8 }, rows.join('\n'));
    const [{ best, acceptable, finding }] = result.estimates;
    expect(Math.abs(best - 3.1)).toBeLessThan(0.4);
    expect(acceptable[0]).toBeLessThan(3.1);
    expect(acceptable[1]).toBeGreaterThan(3.1);
    expect(finding).toBe('narrowed');
    expect(result.fits[0].error).toBeLessThan(Math.min(result.fits[0].naive, result.fits[0].unfitted) / 2);
    expect(result.fits[1]).toMatchObject({ heldOut: true, targets: 1 });
    expect(result.cost.runs).toBe(6 * result.candidates.length + 16);
    expect(openCalibration(result.folder)).toEqual(JSON.parse(JSON.stringify(result)));

    const next = await sweep(
      { scenario: 'epidemic', set, ticks: 1, seeds: 1, rows: `${result.folder}/accepted.csv` },
      { workers: 0 },
    );
    expect(next.layout.conditions.map(({ values }) => values)).toEqual(result.accepted);
    next.close();
  });

  test('keeps held-out groups from the search, and scores them beside a naive guess', async () => {
    const design = { scenario: world('$a * k * clock.tick'), ranges: { a: bounds } };
    // With a = 2, the young would have 4 and 8.
    const result = await calibrated(
      design,
      'Time,Band,Y\n2,Adult,8\n4,Adult,16\n2,old,12\n4,old,24\n2,young,104\n4,young,108',
    );
    expect(result.best.a).toBeCloseTo(2, 1);
    const [fitted, held] = result.fits;
    expect(fitted.error).toBeLessThan(fitted.allowed);
    expect(held.error).toBeCloseTo(100, 0);
    expect(held.naive).toBeCloseTo(Math.sqrt(((104 - 10) ** 2 + (108 - 20) ** 2) / 2));
  });

  test('says when a param does not matter, or only a combination does', async () => {
    const ranges = { a: bounds, b: bounds };
    const idle = await calibrated({ scenario: world('$a + 0 * $b'), ranges }, 'y\n4');
    expect(idle.estimates.map(({ finding }) => finding)).toEqual(['narrowed', 'loose']);
    const ridge = await calibrated({ scenario: world('$a + $b'), ranges }, 'y\n10');
    expect(ridge.estimates).toMatchObject([{ finding: 'loose', tradesWith: ['b'] }, { tradesWith: ['a'] }]);
  });

  test('names an outcome for its metric, whichever key comes first', async () => {
    const design = { scenario: world('$a'), ranges: { a: bounds }, points: 4, rounds: 1 };
    const scenario = { ...design.scenario, clock: { step: '1d', run: 4 } };
    const { gain } = await calibrated({ ...design, scenario, maximise: { at: '2d', value: 'y' } });
    expect(gain.best.outcome).toBe('y');
  });

  test('says when nothing fits, and writes no set', async () => {
    const result = await calibrated({ scenario: world('$a'), ranges: { a: bounds }, points: 6 }, 'y\n20');
    expect(result).toMatchObject({ accepted: [], best: { a: 10 }, estimates: [{ finding: 'edge', acceptable: null }] });
    expect(existsSync(`${result.folder}/accepted.csv`)).toBe(false);
  });

  test.each([
    ['maximise', '0 - ($a - 3) * ($a - 3) + random()', 4],
    ['minimise', '($a - 3) * ($a - 3) + random()', -4],
  ])('can %s an outcome', async (aim, formula, change) => {
    const { best, gain } = await calibrated({
      scenario: world(formula),
      ranges: { a: bounds },
      [aim]: 'y',
      points: 10,
    });
    expect(best.a).toBeCloseTo(3, 0);
    expect(gain.change.estimate).toBeCloseTo(change, 1);
  });

  test('goes on after a stop to the same result, and not with other inputs', async () => {
    const { path } = workspace({ 'y.csv': 'y\n4' });
    const design = {
      ...quick,
      scenario: world('$a + random()'),
      ranges: { a: bounds },
      targets: path('y.csv'),
      points: 6,
    };
    const stop = new AbortController();
    const onProgress = ({ file, done }) => file.endsWith('round-2.sqlite') && done === 5 && stop.abort('enough');
    const options = { out: path('out'), workers: 0 };
    expect(await calibrate(design, { ...options, signal: stop.signal, onProgress })).toMatchObject({
      status: 'stopped',
      reason: 'enough',
    });
    const begun = [];
    const resumed = await calibrate(design, { ...options, onStart: ({ done }) => begun.push(done) });
    expect(begun.slice(0, 3)).toEqual([18, 5, 0]);
    await expect(calibrate({ ...design, seeds: 4 }, options)).rejects.toThrow('other inputs or settings');
    expect(openCalibration(options.out)).toMatchObject({ status: 'done', best: resumed.best });
    const older = "UPDATE sweep SET value = json_set(value, '$.engine', '0.0.1+0') WHERE key = 'layout'";
    inFile(path(`out/${resumed.files[0]}`), older);
    await expect(calibrate({ ...design, seeds: 4 }, options)).rejects.toThrow('was begun with Populace 0.0.1+0');
    expect((await calibrate(design, { ...options, overwrite: true })).candidates).toEqual(resumed.candidates);
  });

  test.each([
    [{ ranges: { aa: bounds } }, 'y\n1', 'no param "aa"'],
    [{}, 'time,z\n1,1', 'no metric "z"'],
    [{}, 'time,y\n9,1', `data row 1, column "y"  this is after the run's end`],
    [{}, 'time,y\n1,1\n1,2', 'same time and group'],
    [{}, 'time,y\n1.5,1', 'between two steps'],
    [{}, 'group,y\nyuong,1', 'Did you mean "young"'],
    [{ holdout: { groups: ['old'] } }, 'group,y\nold,1', 'leaves none to fit'],
    [{ maximise: 'y' }, 'y\n1', 'exactly one of'],
  ])('refuses %j with %j', async (change, table, message) => {
    await expect(
      calibrated({ scenario: world('$a'), ranges: { a: bounds }, points: 4, ...change }, table),
    ).rejects.toThrow(message);
  });
});

test('the commands print what they found, and stop with status 3 when the budget is spent', async () => {
  const server = await modelServer();
  const { populace } = workspace({ 'world.json': JSON.stringify(world('$a')), 'y.csv': 'y\n20' });
  const fit = populace('calibrate', 'world.json', '--fit', 'a=1:5:whole', '--targets', 'y.csv', '--workers', '0');
  expect(fit.stdout).toContain('Nothing fits: none of 5 points');
  const claim = ['--vary', 'degree=2,4', '--outcome', 'agree', '--direction', 'higher', '--workers', '0'];
  const model = ['--mind', 'llm', ...server.flags, '--max-calls', '0'];
  const { status, stdout, stderr } = populace('audit', 'beliefs', ...claim, ...model);
  expect([status, stderr]).toEqual([3, expect.stringContaining('--max-calls 2')]);
  expect(stdout).toMatch(/^not run +claim/m);
});
