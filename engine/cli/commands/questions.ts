import type { Command } from 'commander';

import { amount, repeated, wholeNumber } from '../arguments.js';
import { lazily, runCommand } from './declaring.js';
import { withModelFlags } from './models.js';

/** Adds what `survey` and `label` share. */
const asking = (command: Command, tables: string): Command =>
  withModelFlags(command)
    .option('--where <condition>', "which agents, in place of the file's `where`")
    .option(
      '--by <field>',
      "a field or an expression to split the results by, in place of the file's (repeatable)",
      repeated,
    )
    .option('--table <table>', `write a table: ${tables}`)
    .option('--format <format>', "csv, jsonl or parquet (default: by the file's name, else csv)")
    .option('--out <file>', 'where to write the table (default: standard output)')
    .option('--calls <file>', 'where the calls are kept (default: beside the run, as RUN.FILE.calls)')
    .option('--max-failures <share>', 'stop once this share of the replies are invalid (default: 0.2)', amount)
    .option('--json', 'print the result as one JSON object');

export function questionCommands(program: Command): void {
  withModelFlags(runCommand(program, 'interview', 'question one agent, as it was at some moment of a run'))
    .argument('[questions...]', 'asked in turn, as one conversation (default: lines of standard input)')
    .requiredOption('--agent <agent>', 'an id or a name')
    .option('--at <time>', 'a tick, the time since the start (1d 9h), or a date (default: the last tick)')
    .option('--prompt', 'print what the model would be sent, and call none')
    .option('--json', 'print each answer as one JSON object')
    .action(lazily(async () => (await import('../interview.js')).interviewAgent));

  asking(
    runCommand(program, 'survey', "put items to a run's agents, or show the waves that it took"),
    'answers (the default with --out), summary or accuracy',
  )
    .argument('[file]', "a file of items (default: show the results of the run's own waves)")
    .option('--at <time>', 'a tick, the time since the start (1d 9h), or a date (default: the last tick)')
    .option('--sample <count>', 'ask only this many, drawn from the seed', wholeNumber)
    .option('--rules', 'answer each item by its `rule`, with no model')
    .option('--real <file>', "a table of real respondents' answers, to score against")
    .option('--retest <file>', 'the same, for their answers when they were asked again')
    .option('--id <column>', 'the column that says whose row it is, and the field that it matches (default: id)')
    .action(lazily(async () => (await import('../surveys.js')).surveyRun));

  asking(
    runCommand(program, 'label', 'have a model label what agents said or wrote'),
    'labels (the default with --out) or summary',
  )
    .argument('<file>', 'a file of items')
    .option(
      '--every <interval>',
      "the summary's periods, in ticks or as a time such as 1d (default: a tenth of the run)",
    )
    .action(lazily(async () => (await import('../surveys.js')).labelRun));
}
