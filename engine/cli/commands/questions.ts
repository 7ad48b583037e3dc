import type { Command } from 'commander';

import { lazily, runCommand } from './declaring.js';
import { withModelFlags } from './models.js';

export function questionCommands(program: Command): void {
  withModelFlags(runCommand(program, 'interview', 'question one agent, as it was at some moment of a run'))
    .argument('[questions...]', 'asked in turn, as one conversation (default: lines of standard input)')
    .requiredOption('--agent <agent>', 'an id or a name')
    .option('--at <time>', 'a tick, the time since the start (1d 9h), or a date (default: the last tick)')
    .option('--prompt', 'print what the model would be sent, and call none')
    .option('--json', 'print each answer as one JSON object')
    .action(lazily(async () => (await import('../interview.js')).interviewAgent));
}
