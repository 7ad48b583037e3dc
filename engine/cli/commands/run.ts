import { type Command, Option } from 'commander';

import { size, wholeNumber } from '../arguments.js';
import { lazily, scenarioCommand } from './declaring.js';
import { withModelFlags } from './models.js';

/** Adds the options of a command that simulates into a run file. */
export const simulating = (command: Command): Command =>
  withModelFlags(command)
    .option('--workers <count>', 'worker threads; 0 is none (default: as many as help)', wholeNumber)
    .option('--max-failures <share>', 'stop once this share of questions get no valid reply (default: 0.2)', Number)
    .option('--max-size <size>', 'to stay near this, leave out routine events, then frames (default: 1GB)', size);

export function runCommands(program: Command): void {
  simulating(scenarioCommand(program, 'run', 'run a scenario and record it'))
    .addOption(new Option('--record <level>', 'what the run file keeps').choices(['full', 'metrics']).default('full'))
    .option('--out <file>', 'the run file (default: runs/SCENARIO-SEED.sqlite)')
    .option('--force', 'replace the file that --out names')
    .action(lazily(async () => (await import('../run.js')).run));
}
