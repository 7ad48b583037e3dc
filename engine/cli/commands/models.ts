import type { Command } from 'commander';

import { amount, repeated, wholeNumber } from '../arguments.js';

/** Adds the options of every command that may ask a language model. They are named as in `ModelOptions`. */
export const withModelFlags = (command: Command): Command =>
  command
    .optionsGroup('Language models:')
    .option('--model <name>', 'ollama:NAME, openai:, anthropic:, google:, openrouter:, or NAME; ROLE=… too', repeated)
    .option('--base-url <url>', "the model's server; repeat it to share the work; ROLE=URL too", repeated)
    .option(
      '--key-env <variable>',
      'what holds the key for --base-url (default: POPULACE_API_KEY); ROLE=… too',
      repeated,
    )
    .option('--price <in,out>', 'dollars for a million input and output tokens; ROLE=IN,OUT too', repeated)
    .option('--max-calls <count>', 'the budget in requests (with no budget given: 10,000)', wholeNumber)
    .option('--max-tokens <count>', 'the budget in tokens (with no budget given: 20 million)', wholeNumber)
    .option('--max-cost <dollars>', 'the budget in dollars; needs a price', amount)
    .option('--concurrency <count>', 'the most calls in flight at one server (default: adapts, up to 512)', wholeNumber)
    .option('--requests-per-minute <count>', "one server's rate limit", amount)
    .option('--tokens-per-minute <count>', "one server's rate limit", amount)
    .option('--timeout <seconds>', 'how long to wait for one reply (default: 240)', amount)
    .option('--patience <seconds>', 'how long a failing server is tried before stopping (default: 60)', amount)
    .option('--models-file <file>', 'your file of models (default: ~/.config/populace/models.yaml)')
    .optionsGroup('Options:');
