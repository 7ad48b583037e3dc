import type { Command } from 'commander';

import { wholeNumber } from '../arguments.js';
import { lazily, scenarioCommand, scenarioOrSweep } from './declaring.js';
import { designing } from './experiments.js';
import { withModelFlags } from './models.js';

export function scenarioCommands(program: Command): void {
  program
    .command('init')
    .description('start a scenario from a shipped one, or with a mechanic of your own')
    .argument('[scenario]', 'the shipped scenario to copy (default: opinion)')
    .option('--mechanic [name]', 'start a typed TypeScript module, and a scenario that uses it')
    .option('--out <file>', 'the scenario file to write')
    .action(lazily(async () => (await import('../init.js')).init));

  program
    .command('list')
    .description('list the shipped scenarios and sweeps')
    .option('--sweeps', 'list only the sweeps')
    .option('--json', 'print them as JSON')
    .action(lazily(async () => (await import('../list.js')).list));

  designing(scenarioCommand(program, 'check', 'check a scenario, a sweep, an audit or a calibration, and sum it up'))
    .option('--prompt [agent]', 'print the first prompt instead, or that of the agent with this id', wholeNumber)
    .action(scenarioOrSweep(async () => (await import('../check.js')).check, 'check'));

  withModelFlags(
    designing(
      scenarioCommand(
        program,
        'estimate',
        'forecast the calls, tokens, cost and time of a run or an experiment, with no call',
      ),
    ),
  )
    .option('--latency <seconds>', 'how long one reply is taken to need (default: 2)', Number)
    .action(scenarioOrSweep(async () => (await import('../estimate.js')).estimate, 'estimate'));
}
