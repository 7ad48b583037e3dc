// Our figures for docs/validation.md. Each check gives the column "Ours" of the rows that name it, in their order.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { openRun, percent, simulate, sweep } from 'populace';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const sorted = (values) => values.toSorted((a, b) => a - b);
const span = (values, word) => [...new Set([Math.min(...values), Math.max(...values)].map(word))].join(' to ');
const fixed = (digits) => (value) => value.toFixed(digits);

async function inTurn(cases, measure) {
  const figures = [];
  for (const one of cases) figures.push(await measure(one));
  return figures;
}

const overSeeds = (count, measure) => inTurn(Array(count).keys(), (at) => measure(at + 1));

const ending = async (scenario, set, options) => (await simulate(scenario, { set, workers: 0, ...options })).metrics;
const endings = (seeds, metric, scenario, set, options) =>
  overSeeds(seeds, async (seed) => (await ending(scenario, set, { seed, ...options }))[metric]);

/** A metric at every tick. */
async function course(metric, scenario, set) {
  const values = [];
  await ending(scenario, set, { onTick: ({ tick, metrics }) => void (values[tick] = metrics[metric]) });
  return values;
}

/** A table of a run's last tick. */
async function rowsOf(table, scenario, set, options) {
  const folder = mkdtempSync(join(tmpdir(), 'populace-validation-'));
  const out = join(folder, 'run.sqlite');
  await ending(scenario, set, { out, record: 'metrics', ...options });
  const run = openRun(out);
  const rows = await run.table(table);
  run.close();
  rmSync(folder, { recursive: true });
  return rows;
}

const opinionsOf = async (...run) => sorted((await rowsOf('agents', ...run)).map(({ opinion }) => opinion));

/** By power iteration on A + I, which cannot swing between two vectors. */
function spectralRadius(agents, ties) {
  let vector = Array(agents).fill(1);
  let length = 0;
  for (let step = 0; step < 200; step++) {
    const next = [...vector];
    for (const { source, target } of ties) {
      next[source] += vector[target];
      next[target] += vector[source];
    }
    length = Math.hypot(...next);
    vector = next.map((value) => value / length);
  }
  return length - 1;
}

export const checks = {
  async opinion() {
    const even = { degree: 'all', start: 'even' };
    const views = await opinionsOf('opinion', { ...even, agents: 50, confidence: 0.2 });
    const { clusters } = await ending('opinion', { ...even, agents: 100, confidence: 0.25 });
    const many = await endings(10, 'clusters', 'opinion', { degree: 'all', agents: 625, confidence: 0.01 });
    return [[...new Set(views.map(fixed(6)))].join(' and '), clusters, `${mean(many)}, from ${span(many, String)}`];
  },

  deffuant: () =>
    inTurn([0.1, 0.2, 0.55], async (confidence) => {
      const counts = await overSeeds(5, async (seed) => {
        const views = await opinionsOf('opinion-deffuant', { confidence }, { seed });
        const starts = [...views.keys()].filter((at) => at === 0 || views[at] - views[at - 1] > 0.01);
        return starts.filter((start, at) => (starts[at + 1] ?? views.length) - start >= views.length / 20).length;
      });
      return span(counts, String);
    }),

  epidemic: async () => [mean(await endings(10, 'attack_rate', 'epidemic', { agents: 100_000 })).toFixed(4)],

  granovetter: () =>
    inTurn([false, true], async (gap) => Math.round(100 * (await ending('cascade-granovetter', { gap })).adopted)),

  watts: () =>
    inTurn([0.7, 3, 7], async (degree) => {
      const shares = await endings(50, 'adopted', 'cascade', { agents: 10_000, degree });
      const global = shares.filter((share) => share > 0.1);
      return global.length ? `${percent(global.length / 50)}, reaching ${percent(mean(global))}` : 'None';
    }),

  async schelling() {
    const similarity = async (ticks) => mean(await endings(10, 'similarity', 'segregation', {}, { ticks })).toFixed(3);
    return [`${await similarity(0)} to ${await similarity()}`];
  },

  tipping: () =>
    inTurn([0.23, 0.25], async (committed) => span(await endings(5, 'converted', 'tipping', { committed }), percent)),

  auction: () =>
    inTurn([true, false], async (disciplined) =>
      mean(await endings(5, 'efficiency', 'double-auction', { disciplined })).toFixed(3),
    ),

  rumour: () =>
    inTurn([0.8, 1.5], async (times) => {
      const set = { agents: 1_000, degree: 8, forget: 0.2, seeds: 50, talk: 1 };
      const shares = await overSeeds(3, async (seed) => {
        const radius = spectralRadius(set.agents, await rowsOf('ties', 'rumour', set, { seed, ticks: 0 }));
        return (await ending('rumour', { ...set, trust: (times * set.forget) / radius }, { seed, ticks: 300 }))
          .believing;
      });
      return span(shares, percent);
    }),

  commons: () => inTurn([10, 11], async (take) => [...new Set(await course('stock', 'commons', { take }))].join(', ')),

  jury: () =>
    inTurn(['id', '0'], async (source) => {
      const tasks = { generate: { count: 3_000, width: 3_000 }, gate: 'majority', attempts: 1, skill: 0.7, source };
      const scenario = { clock: { run: 10_000 }, stop: 'open == 0', population: 45, schedule: 'simultaneous' };
      return (await ending({ ...scenario, mechanics: { tasks } })).gate_accuracy.toFixed(3);
    }),

  async trials() {
    const result = await sweep('tipping-trials', { workers: 0 });
    const rows = await result.table('outcomes');
    result.close();
    const arms = [...new Set(rows.map(({ arm }) => arm))];
    return arms.map((name) => {
      const shares = rows.filter(({ arm }) => arm === name).map(({ value }) => value);
      return `${percent(mean(shares))} (${shares.filter((share) => share > 0.5).length})`;
    });
  },

  async town() {
    const ends = await overSeeds(20, (seed) => ending('town', {}, { seed }));
    const of = (metric, word = String) => {
      const values = sorted(ends.map((end) => end[metric]));
      return `${word(mean(values.slice(9, 11)))} (${span(values, word)})`;
    };
    const start = (await ending('town', {}, { ticks: 0 })).tie_density.toFixed(2);
    return [
      ...['party_aware', 'party_invited', 'party_attendance', 'candidacy_aware'].map((metric) => of(metric)),
      `${start} to ${of('tie_density', fixed(2))}`,
    ];
  },

  async storm() {
    const visits = await course('visits', 'city-storm', { agents: 2_000 });
    const day = (visits.length - 1) / 3;
    const on = (number) => visits[number * day] - visits[(number - 1) * day];
    return [`${(on(2) / on(1)).toFixed(2)}, then ${(on(3) / on(1)).toFixed(2)}`];
  },

  persuaders: () =>
    inTurn(['none', 'like-minded', 'opposing'], async (persuaders) => {
      const stances = async (ticks) =>
        (await rowsOf('agents', 'microblog-persuaders', { persuaders }, { ticks }))
          .filter(({ persuader }) => !persuader)
          .map(({ stance }) => Math.abs(stance));
      const [before, after] = [await stances(0), await stances()];
      const share = (moved) => percent(mean(after.map((firmness, id) => Number(moved(firmness, before[id])))));
      return `${share((now, then) => now > then)} firmer, ${share((now, then) => now < then)} milder`;
    }),

  async feeds() {
    const { ei_index, follower_gini } = await ending('microblog', {}, { ticks: 72 });
    return [ei_index, follower_gini].map((value) => value.toFixed(2).replace('-', '−'));
  },
};
