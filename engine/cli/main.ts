#!/usr/bin/env node
import { createRequire } from 'node:module';

import { Command, CommanderError, Option } from 'commander';

import { InputError, messageOf } from '../world/problems.js';
import { assignment, size, wholeNumber } from './arguments.js';

/** Each command loads its code only when it runs, so that none waits for another's packages. */
const lazily =
  <Given extends unknown[]>(load: () => Promise<(...given: Given) => unknown>) =>
  async (...given: Given): Promise<void> =>
    void (await (
      await load()
    )(...given));

const { version } = createRequire(import.meta.url)('populace/package.json') as { version: string };
const program = new Command('populace')
  .description('Simulates a society from a scenario file and a seed.')
  .version(version)
  .exitOverride();

const scenarioCommand = (name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .argument('<scenario>', 'a file, or the name of a shipped scenario')
    .option('--seed <seed>', 'any text or number', '1')
    .option('--set <name=value>', 'give a param a value (repeatable)', assignment)
    .option('--ticks <count>', "the run's length, in place of the scenario's", wholeNumber)
    .option('--mind <kind>', "every agent's mind: rule, or the path of a module")
    .option('--json', 'print the result as one JSON object');

const writing = (command: Command): Command =>
  command
    .option('--format <format>', "csv, jsonl, parquet, or gexf for ties (default: by the file's name, else csv)")
    .option('--out <file>', 'where to write (default: standard output)');

const outputCommand = (name: string, description: string): Command =>
  writing(program.command(name).description(description).argument('<run>', 'a run file'));

program
  .command('init')
  .description('start a scenario from a shipped one, or with a mechanic of your own')
  .argument('[scenario]', 'the shipped scenario to copy (default: opinion)')
  .option('--mechanic [name]', 'start a typed TypeScript module, and a scenario that uses it')
  .option('--out <file>', 'the scenario file to write')
  .action(lazily(async () => (await import('./scenarios.js')).init));

program
  .command('list')
  .description('list the shipped scenarios')
  .option('--json', 'print them as JSON')
  .action(lazily(async () => (await import('./scenarios.js')).list));

scenarioCommand('check', 'check a scenario and sum it up').action(
  lazily(async () => (await import('./scenarios.js')).check),
);

scenarioCommand('run', 'run a scenario and record it')
  .option('--workers <count>', 'worker threads; 0 is none (default: as many as help)', wholeNumber)
  .addOption(new Option('--record <level>', 'what the run file keeps').choices(['full', 'metrics']).default('full'))
  .option('--max-size <size>', 'past this, the file keeps only metrics and keyframes (default: 1GB)', size)
  .option('--out <file>', 'the run file (default: runs/SCENARIO-SEED.sqlite)')
  .option('--force', 'replace the file that --out names')
  .action(lazily(async () => (await import('./run.js')).run));

program
  .command('view')
  .description('replay runs in the browser')
  .argument('[runs...]', 'run files, or folders of them (default: runs/)')
  .option('--port <port>', '0 is any free one', wholeNumber, 0)
  .option('--no-open', 'do not open a browser')
  .action(lazily(async () => (await import('./view.js')).view));

outputCommand('export', 'write a table of a run')
  .option('--table <table>', 'metrics, agents, history, events, ties or calls', 'metrics')
  .option('--at <tick>', 'for agents and ties (default: the last tick)', wholeNumber)
  .action(lazily(async () => (await import('./tables.js')).exportTable));

outputCommand('query', "run read-only SQL over a run's tables")
  .argument('<sql>', 'one SELECT over metrics, agents, history, events, ties or calls')
  .action(lazily(async () => (await import('./tables.js')).query));

const personas = program.command('personas').description('write a population, and compare it with its source');

const personasCommand = (name: string, description: string): Command =>
  writing(personas.command(name).description(description))
    .option('--count <count>', 'how many people to draw (default: as the source has it)', wholeNumber)
    .option('--seed <seed>', 'any text or number', '1');

personasCommand('sample', 'draw the people of a recipe, a cast, a table or a scenario')
  .argument('<file>', 'a file, or a shipped name')
  .option('--set <name=value>', "give a scenario's param a value (repeatable)", assignment)
  .action(lazily(async () => (await import('./personas.js')).sample));

personasCommand('import', "read the people of a table, or of another simulator's files")
  .argument('<path>', 'a file or a folder')
  .action(lazily(async () => (await import('./personas.js')).importFrom));

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(messageOf(error));
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
