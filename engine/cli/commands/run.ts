import { type Command, Option } from 'commander';

import { size, wholeNumber } from '../arguments.js';
import { lazily, scenarioCommand } from './declaring.js';

export function runCommands(program: Command): void {
  scenarioCommand(program, 'run', 'run a scenario and record it')
    .option('--workers <count>', 'worker threads; 0 is none (default: as many as help)', wholeNumber)
    .addOption(new Option('--record <level>', 'what the run file keeps').choices(['full', 'metrics']).default('full'))
    .option('--max-size <size>', 'past this, the file keeps only metrics and keyframes (default: 1GB)', size)
    .option('--out <file>', 'the run file (default: runs/SCENARIO-SEED.sqlite)')
    .option('--force', 'replace the file that --out names')
    .action(lazily(async () => (await import('../run.js')).run));
}
