import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { installMesa, runMesa, runMesaBatch } from './mesa.js';
import { checkEndStates, median, nanosecondsATurn } from './samples.js';
import type { Model, trials } from './trials.js';

const sizes = JSON.parse(readFileSync('bench/floors/sizes.json', 'utf8')) as Record<
  Model,
  Record<string, Record<string, number>>
>;

function trial<Name extends keyof typeof trials>(name: Name, ...given: Parameters<(typeof trials)[Name]>) {
  const output = execFileSync(process.execPath, ['dist/bench/trial.js', JSON.stringify([name, ...given])], {
    encoding: 'utf8',
  });
  return JSON.parse(output) as Awaited<ReturnType<(typeof trials)[Name]>>;
}

const row = (...cells: (string | number)[]) =>
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? Math.round(cell) : cell)).join(' | ')} |`);
const head = (...cells: string[]) => [console.log(), row(...cells), row(...cells.map(() => '---'))];
const judged = (value: number, met: boolean, unit = '×') => `${+value.toPrecision(3)}${unit}${met ? '' : ' (missed)'}`;
const atMost = (value: number, target: number, unit?: string) => judged(value, value <= target, unit);
const atLeast = (value: number, target: number) => judged(value, value >= target);

const parts = {
  models(): void {
    const hasMesa = !process.argv.includes('--no-mesa') && installMesa();
    head('Model', 'Floor, ns a turn', 'Populace', 'Mesa', 'Time over the floor (≤ 2)', 'Speed over Mesa (≥ 40)');
    for (const model of Object.keys(sizes) as Model[]) {
      for (const [label, size] of Object.entries(sizes[model])) {
        const { floor, engine } = trial('model', model, size, label === 'small' ? 400 : 60);
        const mesa = hasMesa ? runMesa(model, size, label === 'small' ? 7 : 3) : undefined;
        checkEndStates(`Populace's ${model}`, floor, engine);
        if (mesa) checkEndStates(`Mesa's ${model}`, floor, mesa);
        const [bare, ours, theirs] = [floor, engine, mesa].map((samples) => samples && nanosecondsATurn(samples)) as [
          number,
          number,
          number?,
        ];
        row(
          `${model}, ${label}`,
          bare,
          ours,
          theirs ?? 'skipped',
          atMost(ours / bare, 2),
          theirs ? atLeast(theirs / ours, 40) : 'skipped',
        );
      }
    }
  },

  opinion(): void {
    head(
      '`opinion`',
      'Floor, ns a turn',
      'Inline',
      'Over the floor (≤ 2)',
      'Two workers (≥ 1.4)',
      'Full recording (≤ 3)',
      'Defaults over inline (≤ 1.1)',
    );
    for (const [agents, ticks, rounds] of [
      [100_000, 100, 3],
      [1_000_000, 15, 3],
    ]) {
      const samples = trial('opinion', agents, ticks, rounds);
      checkEndStates("Populace's opinion", samples.floor, samples.inline);
      const [floor, inline, workers, full, usual] = ['floor', 'inline', 'workers', 'full', 'usual'].map((way) =>
        nanosecondsATurn(samples[way]),
      );
      row(
        `${agents.toLocaleString('en')} agents`,
        floor,
        inline,
        atMost(inline / floor, 2),
        atLeast(inline / workers, 1.4),
        atMost(full / inline, 3),
        atMost(usual / inline, 1.1),
      );
    }
  },

  memory(): void {
    head('Memory', 'Result');
    row('Peak of `opinion` with 1,000,000 agents (≤ 600 MB)', atMost(trial('memory'), 600, ' MB'));
    const { time, memory } = trial(
      'flatness',
      { ...sizes['wolf-sheep'].large, side: 70, sheep: 500, wolves: 250 },
      10_000,
    );
    row('Wolf–sheep over 10,000 ticks: late tick time over early (≤ 1.1)', atMost(time, 1.1));
    row('Wolf–sheep over 10,000 ticks: late peak memory over early (≤ 1.1)', atMost(memory, 1.1));
  },

  data(): void {
    head('Populations', 'Result');
    const { ratio, tenfold } = trial('population');
    row('1,000,000 people drawn from a survey, over a plain copying loop (≤ 3)', atMost(ratio, 3));
    row('The same, over 100,000 people (about 10)', atMost(tenfold, 12));
    for (const table of trial('tables'))
      row(`Reading ${table.name}, over its parser alone (≤ 2)`, atMost(table.ratio, 2));
  },

  claims(): void {
    head('`rumour` with 1,000,000 agents for 15 ticks, with every claim event kept', 'Result');
    const { seconds, events, megabytes } = trial('claims', 1_000_000, 15);
    row('Seconds', seconds.rumour);
    row('The same, over `contagion` with the same spread', seconds.rumour / seconds.contagion);
    row('Millions of events', events / 1e6);
    row('Megabytes in the file', megabytes);
    row("Seconds for one agent's chain", seconds.why);
  },

  /** OASIS takes part only if OASIS_PYTHON names a Python 3.11 that has bench/oasis/requirements.txt. */
  platform(): void {
    const hasOasis = process.env.OASIS_PYTHON !== undefined;
    const [rules, model] = [trial('platformRules'), trial('platformModel')];
    const [theirRules, theirModel] = hasOasis ? [trial('oasisRules'), trial('oasisModel')] : [];
    const beside = (ours: number, theirs: number | undefined, target: number) =>
      theirs === undefined ? [ours, '', ''] : [ours, theirs, atLeast(ours / theirs, target)];
    head('A platform, with every impression recorded', 'Populace', 'OASIS', 'Ratio');
    row('Turns a second on rules, 10,000 users (≥ 500×)', ...beside(rules.rate, theirRules?.rate, 500));
    row('Turns a second with an instant model (≥ 20×)', ...beside(model.rate, theirModel?.rate, 20));
    for (const round of [5, 40]) {
      const [ours, theirs] = [model.tokens[round - 1], theirModel?.tokens[round - 1]];
      row(
        `Most input tokens of a turn in round ${round}, estimated (≤ 1,500)`,
        atMost(ours, 1_500, ''),
        theirs ?? '',
        '',
      );
    }
    const [small, large] = [trial('microblog', 100_000), trial('microblog', 1_000_000)];
    head('24 ticks of `microblog` with 1,000,000 users', 'Result');
    row('Peak gigabytes (≤ 4)', atMost(large.gigabytes, 4, ''));
    row("A turn's time, over that with 100,000 (≤ 2)", atMost(small.rate / large.rate, 2));
    row('Turns a second', large.rate);
    row('Megabytes in the file', large.megabytes);
  },

  town(): void {
    head('Towns on rules', 'Result');
    const { town, day, turns, byTurn, byTick } = trial('town', 100_000);
    row('Seconds for `town`, with full recording (about 1)', atMost(town, 1.5, ''));
    row('Seconds for a day of `city` with 100,000 people', judged(day, true, ''));
    row('Turns for each person', turns);
    row('The day, over as many `opinion` floor turns as it took (≤ 10)', atMost(byTurn, 10));
    row('The day, over a floor turn for each person in each tick (≤ 10)', atMost(byTick, 10));
  },

  generative(): void {
    head('The `generative` mind with 10,000 memories each, one turn at a time', 'Milliseconds');
    const { retrieval, turn } = trial('retrieval');
    row('One lexical retrieval (about 1)', atMost(retrieval, 1.5, ''));
    row('A whole turn, without the wait for the model', judged(turn, true, ''));
  },

  time(): void {
    head('Resume and fork, with 100,000 agents', 'Result');
    const { checkpoints, resume, fork } = trial('timeMachine');
    row('A run with metrics and checkpoints, over one with no file (≤ 1.1)', atMost(checkpoints, 1.1));
    row('Seconds until a resume has started (≤ 1)', atMost(resume, 1, ''));
    row('Seconds until the slowest fork has started (≤ 1)', atMost(fork, 1, ''));
  },

  gateway(): void {
    head('The `llm` mind against a loopback server, with every call recorded', 'Result');
    const { floor, engine } = trial('callRate');
    row('Calls a second', engine);
    row("The same, over a bare loop on the SDK's `doGenerate` (≥ 0.5)", atLeast(engine / floor, 0.5));
    const busy = 100 * trial('busy');
    row('Use of 256 slots with 200 ms replies (≥ 90%)', judged(busy, busy >= 90, '%'));
    const { before, early, late, perAnswer, prompt } = trial('waiting', 100_000);
    row(
      'Live MB with 100,000 turns: before the batch, and once all wait',
      [before, early].map((bytes) => Math.round(bytes / 1e6)).join(', '),
    );
    row('Live memory once they have their answers, over that when all wait (≤ 1.1)', atMost(late / early, 1.1));
    row('Bytes that an answered turn keeps until its batch resolves', perAnswer);
    row('Bytes of a prompt, which is not kept', prompt);
  },

  export(): void {
    head('Export', 'Million rows a second (≥ 1)', 'Peak memory, over a quarter of the rows (≤ 1.25)');
    for (const { table, format, millions, growth } of trial('export'))
      row(`${table} as ${format}`, judged(millions, millions >= 1, ''), atMost(growth, 1.25));
  },

  viewer(): void {
    // On a ring every opinion changes at every tick, so the file meets its size cap.
    const RING = { extends: 'opinion', network: { 'small-world': { degree: 4, rewire: 0 } } };
    head(
      'The viewer',
      'File, MB',
      'First picture, ms (≤ 1000)',
      "A tick's data, ms: median",
      'Slowest (≤ 100)',
      'Frame, ms: median',
      '95th percentile',
      'Ticks drawn a second, of 60',
      'Memory, late over early (≤ 1.1)',
    );
    for (const [name, scenario, set, ticks] of [
      ['`opinion` on a ring', RING, { agents: 100_000, confidence: 1 }, 1_000],
      ['`opinion`', 'opinion', { agents: 1_000_000 }, 20],
      ['`segregation`', 'segregation', { size: 1_000, wanted: 0.8 }, 20],
      ['`town`', 'town', {}, 1_000],
    ] as const) {
      const seen = trial('viewer', scenario, set, ticks);
      if (!seen) return row('skipped: there is no Chromium');
      const within = (value: number, target: number) => (seen.agents <= 100_000 ? atMost(value, target, '') : value);
      row(
        `${name} as a ${seen.drawing}, ${seen.agents.toLocaleString('en')} agents, ${seen.ticks} ticks`,
        seen.fileMegabytes,
        within(seen.firstPicture, 1_000),
        seen.seek,
        within(seen.slowestSeek, 100),
        seen.frame,
        seen.slowFrame,
        seen.drawn,
        atMost(seen.growth, 1.1),
      );
    }
  },

  sweeps(): void {
    head('Sweeps', 'Measured');
    row('Milliseconds for a run with nothing to do (≤ 5)', atMost(trial('sweepOverhead', 2_000), 5, ''));
    const design = [sizes.schelling.small, [2, 3, 4, 5]] as [Record<string, number>, number[]];
    const [one, two] = [1, 2].map((workers) => trial('schellingSweep', ...design, 1_000, workers));
    row(`Two workers over one, on ${two.runs} Schelling runs (≥ 1.8)`, atLeast(one.seconds / two.seconds, 1.8));
    if (!process.argv.includes('--no-mesa') && installMesa()) {
      const [ours, mesa] = [trial('schellingSweep', ...design, 250, 2), runMesaBatch(...design, 250, 2)];
      if (ours.content.some((share, arm) => Math.abs(share - mesa.content[arm]) > 0.02))
        throw new Error("The sweep's end states are not Mesa's.");
      row(
        `Speed over Mesa's batch runner, on ${mesa.runs} runs with two workers (≥ 40)`,
        atLeast(mesa.seconds / ours.seconds, 40),
      );
    }
    head('Shared seeds', 'Runs that independent seeds need for the same interval');
    for (const [name, saving] of trial('sharedSeeds', 200)) row(name, judged(saving, true));
  },

  markets(): void {
    head('`double-auction`', 'Plain loop, ns a shout', 'Populace', 'Over the plain loop (≤ 3)');
    for (const [agents, shouts, periods] of [
      [12, 2_000, 1_000],
      [1_000, 170_000, 12],
    ]) {
      const { floor, engine } = trial('doubleAuction', agents, shouts, periods);
      row(`${agents} traders`, floor, engine, atMost(engine / floor, 3));
    }
    head('`economy`', 'ns for a household in a month', 'Peak MB', 'Over the first (≤ 1.5)');
    let first: number | undefined;
    for (const agents of [10_000, 100_000, 1_000_000]) {
      const { month, megabytes } = trial('economy', agents, Math.max(12, 2_400_000 / agents));
      row(`${agents} households`, month, megabytes, atMost(month / (first ??= month), 1.5));
    }
  },

  start(): void {
    const cwd = mkdtempSync(join(tmpdir(), 'populace-bench-'));
    // Node reads these certificates at every start, which takes longer than starting does.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    const seconds = (...args: string[]) =>
      median(
        Array.from({ length: 9 }, () => {
          const started = performance.now();
          execFileSync(process.execPath, args, { cwd, env, stdio: 'ignore' });
          return (performance.now() - started) / 1_000;
        }),
      );
    head('From command to result', 'Seconds (≤ 0.5)', 'Over an empty Node');
    const empty = seconds('-e', '');
    for (const name of ['opinion', 'cascade', 'epidemic', 'segregation', 'tipping']) {
      const taken = seconds(resolve('dist/engine/cli/main.js'), 'run', name);
      row(`\`populace run ${name}\``, atMost(taken, 0.5, ''), judged(taken / empty, true));
    }
    rmSync(cwd, { recursive: true });
  },
};

const asked = process.argv.slice(2).filter((word) => !word.startsWith('--'));
if (asked.some((name) => !(name in parts)))
  throw new Error(`The parts of the benchmark are: ${Object.keys(parts).join(', ')}.`);
console.log(`Node ${process.versions.node}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const [name, run] of Object.entries(parts)) if (asked.length === 0 || asked.includes(name)) run();
