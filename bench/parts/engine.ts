import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { env, MAIN } from '../command-line.js';
import { installMason, runMason } from '../mason.js';
import { installMesa, runMesa } from '../mesa.js';
import { checkEndStates, median, nanosecondsATurn, type Sample } from '../samples.js';
import type { Model } from '../trials.js';
import { atLeast, atMost, head, judged, row, sizes, trial } from './table.js';

const ROUNDS = 3;

export const engine = {
  models(): void {
    const hasMesa = !process.argv.includes('--no-mesa') && installMesa();
    const hasMason = !process.argv.includes('--no-mason') && installMason();
    head(
      'Model',
      'Floor, ns a turn',
      'Populace',
      'MASON',
      'Mesa',
      'Time over the floor (≤ 2)',
      'Speed over MASON (≥ 2)',
      'Over Mesa (≥ 40)',
    );
    for (const model of Object.keys(sizes) as Model[]) {
      for (const [label, size] of Object.entries(sizes[model])) {
        const seeds = label === 'small' ? 400 : 40;
        // The sides take turns, each in new processes: a shared machine changes speed, and so does what a JIT makes.
        const rounds = Array.from({ length: ROUNDS }, () => {
          const { floor, engine } = trial('model', model, size, seeds);
          const timeOf = (name: string, samples: Sample[]) => {
            checkEndStates(`${name}'s ${model}`, floor, samples);
            return nanosecondsATurn(samples);
          };
          return [
            nanosecondsATurn(floor),
            timeOf('Populace', engine),
            hasMason ? timeOf('MASON', runMason(model, size, seeds)) : 0,
            hasMesa ? timeOf('Mesa', runMesa(model, size, label === 'small' ? 5 : 1)) : 0,
          ];
        });
        const [bare, ours, mason, mesa] = rounds[0].map((_, side) => median(rounds.map((times) => times[side])));
        row(
          `${model}, ${label}`,
          bare,
          ours,
          mason || 'skipped',
          mesa || 'skipped',
          atMost(ours / bare, 2),
          mason ? atLeast(mason / ours, 2) : 'skipped',
          mesa ? atLeast(mesa / ours, 40) : 'skipped',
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

  start(): void {
    const cwd = mkdtempSync(join(tmpdir(), 'populace-bench-'));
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
      const taken = seconds(MAIN, 'run', name);
      row(`\`populace run ${name}\``, atMost(taken, 0.5, ''), judged(taken / empty, true));
    }
    rmSync(cwd, { recursive: true });
  },
};
