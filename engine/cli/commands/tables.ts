import type { Command } from 'commander';

import { wholeNumber } from '../arguments.js';
import { lazily, runCommand, writing } from './declaring.js';

export function tableCommands(program: Command): void {
  writing(runCommand(program, 'export', 'write a table of a run'))
    .option('--table <table>', 'metrics, agents, history, events, ties or calls', 'metrics')
    .option('--at <tick>', 'for agents and ties (default: the last tick)', wholeNumber)
    .action(lazily(async () => (await import('../tables.js')).exportTable));

  writing(runCommand(program, 'query', "run read-only SQL over a run's tables"))
    .argument('<sql>', 'one SELECT over metrics, agents, history, events, ties or calls')
    .action(lazily(async () => (await import('../tables.js')).query));
}
