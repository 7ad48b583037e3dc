import type { Command } from 'commander';

import { assignment, wholeNumber } from '../arguments.js';
import { lazily, writing } from './declaring.js';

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
}
