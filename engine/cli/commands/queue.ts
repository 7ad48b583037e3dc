import type { Command } from 'commander';

import { wholeNumber } from '../arguments.js';
import { lazily } from './declaring.js';

const QUEUE = '--queue <address>';

/** Adds the option of a command whose runs can go to other machines. */
export const queueing = (command: Command): Command =>
  command.option(QUEUE, "do a sweep's runs on the workers of this Valkey or Redis server, as redis://HOST:PORT");

export function queueCommands(program: Command): void {
  program
    .command('worker')
    .description('do the runs of sweeps that other machines put on a queue')
    .requiredOption(QUEUE, 'a Valkey or Redis server, as redis://HOST:PORT; its password is POPULACE_QUEUE_PASSWORD')
    .option('--workers <count>', 'threads to run on (default: one for each core)', wholeNumber)
    .option('--allow-modules', "run users' modules too: whoever can reach the server can then run any code here")
    .action(lazily(async () => (await import('../queue.js')).worker));
}
