import type { Command } from 'commander';

import { wholeNumber } from '../arguments.js';
import { lazily, runCommand } from './declaring.js';

export function whyCommands(program: Command): void {
  runCommand(program, 'why', 'trace a belief or an event to its origin, or list what followed from it')
    .option('--agent <agent>', 'an id or a name: who told it the claim, back to the origin')
    .option('--claim <claim>', "a claim's name; without --agent, its whole family tree")
    .option('--event <id>', 'an event: its causes', wholeNumber)
    .option('--forward', 'list what followed from the event, or from the belief')
    .option('--at <tick>', 'for a claim: as things stood then (default: the last tick)', wholeNumber)
    .option(
      '--limit <count>',
      'the most to list with --forward or in a tree (default: 50, or 100,000 as JSON)',
      wholeNumber,
    )
    .option('--json', 'print the result as one JSON object')
    .action(lazily(async () => (await import('../why.js')).why));
}
