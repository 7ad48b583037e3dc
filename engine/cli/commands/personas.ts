import type { Command } from 'commander';

import { amount, assignment, wholeNumber } from '../arguments.js';
import { lazily, writing } from './declaring.js';
import { withModelFlags } from './models.js';

export function personaCommands(program: Command): void {
  const personas = program.command('personas').description('write a population, and compare it with its source');

  const personasCommand = (name: string, description: string): Command =>
    writing(personas.command(name).description(description))
      .option('--count <count>', 'how many people to draw (default: as the source has it)', wholeNumber)
      .option('--seed <seed>', 'any text or number', '1');

  personasCommand('sample', 'draw the people of a recipe, a cast, a table or a scenario')
    .argument('<file>', 'a file, or a shipped name')
    .option('--set <name=value>', "give a scenario's param a value (repeatable)", assignment)
    .action(lazily(async () => (await import('../personas.js')).sample));

  personasCommand('import', "read the people of a table, or of another simulator's files")
    .argument('<path>', 'a file or a folder')
    .action(lazily(async () => (await import('../personas.js')).importFrom));

  withModelFlags(personas.command('extract'))
    .description('have a model draft a cast, a network and a scenario from documents')
    .argument('<documents...>', 'text, Markdown or PDF files')
    .requiredOption('--question <text>', 'what the study asks')
    .option('--out <folder>', "where to write (default: the first document's name, as NAME-world)")
    .option('--force', 'replace the files in that folder')
    .option('--cast <count>', 'the most entities that get an account (default: 40)', wholeNumber)
    .option('--crowd <count>', 'how many sampled people surround them (default: 200)', wholeNumber)
    .option('--language <name>', 'the language that agents write on a model, such as French')
    .option('--calls <file>', 'where the calls are kept (default: in the folder, as extract.calls)')
    .option('--max-output-tokens <count>', 'the longest reply, with any reasoning (default: 2,048)', wholeNumber)
    .option('--max-failures <share>', 'stop once this share of the replies are invalid (default: 0.2)', amount)
    .option('--json', 'print the result as one JSON object')
    .action(lazily(async () => (await import('../extract.js')).extract));
}
