import type { Command } from 'commander';

import { wholeNumber } from '../arguments.js';
import { lazily, runCommand } from './declaring.js';

export function platformCommands(program: Command): void {
  runCommand(program, 'socialisation', "test whether a platform's users were changed by it, against shuffled nulls")
    .option('--platform <name>', 'which platform, if the run has several')
    .option('--shuffles <count>', 'draws of each null (default: 999)', wholeNumber)
    .option('--json', 'print the result as one JSON object')
    .action(lazily(async () => (await import('../socialisation.js')).socialisation));
}
