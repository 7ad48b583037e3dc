import { installMesa, runMesaBatch } from '../mesa.js';
import { atLeast, atMost, head, judged, row, sizes, trial } from './table.js';

export const tools = {
  time(): void {
    head('Resume and fork, with 100,000 agents', 'Result');
    const { checkpoints, resume, fork } = trial('timeMachine');
    row('A run with metrics and checkpoints, over one with no file (≤ 1.1)', atMost(checkpoints, 1.1));
    row('Seconds until a resume has started (≤ 1)', atMost(resume, 1, ''));
    row('Seconds until the slowest fork has started (≤ 1)', atMost(fork, 1, ''));
  },

  export(): void {
    head('Export', 'Million rows a second (≥ 1)', 'Peak memory, over a quarter of the rows (≤ 1.25)');
    for (const { table, format, millions, growth } of trial('export'))
      row(`${table} as ${format}`, judged(millions, millions >= 1, ''), atMost(growth, 1.25));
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
};
