/** Reads the manual's pages, and does what a reader of one does. */
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { openRun } from 'populace';
import { expect } from 'vitest';

import { attended, queued, viewed } from './attending.js';
import { modelServer, spawned } from './model-server.js';
import { firstOptions } from './players.js';
import { queueServer } from './queue-server.js';
import { root, workspace } from './workspace.js';

const PASSWORD = 'of-this-test';

export const read = (page) => readFileSync(join(root, page), 'utf8');

export const pagesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `${folder}/${file}`);

/** A block is a whole file where the sentence above it ends in the file's `name` and a colon. */
export const blocksOf = (page) =>
  [...read(page).matchAll(/(?:`([\w-]+\.\w+)`:\n\n *)?```(\w*)\n(.*?)```/gs)].map(([, name, language, text]) => ({
    name,
    language,
    text,
  }));

export const filesOf = (page) =>
  Object.fromEntries(blocksOf(page).flatMap(({ name, text }) => (name ? [[name, text]] : [])));

const wordsOf = (line) => [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, inner]) => inner ?? word);

/** The words of each line in the page's shell blocks. */
export const linesOf = (page) =>
  blocksOf(page)
    .filter(({ language }) => language === 'sh')
    .flatMap(({ text }) => text.trim().split('\n'))
    .map((line) => wordsOf(line.replace(/ +# .*/, '')));

export const commandsOf = (page) => linesOf(page).flatMap(([first, ...args]) => (first === 'populace' ? [args] : []));

/** The command with a scripted server in the place of each model that it names. */
function onServer(args, { model, baseUrl }) {
  if (!args.includes('--model')) return args;
  const swapped = args.flatMap((word, at) => {
    if ([word, args[at - 1]].includes('--base-url')) return [];
    return args[at - 1] === '--model' ? word.replace(/[^=]+$/, model) : word;
  });
  return [...swapped, '--base-url', baseUrl];
}

/** Runs a program that is saved in the folder, and gives what it printed. */
export const node = async (folder, ...args) =>
  (await promisify(execFile)(process.execPath, args, { cwd: folder })).stdout;

/** Saves the page's files, types its commands and runs its programs. `given` has the reader's own files, and `context` is the test's, to skip it if no queue can be had. */
export async function follow(page, { given = {}, answer = anything, apart = [], context } = {}) {
  const { options } = await modelServer({ answer });
  const files = filesOf(page);
  const place = workspace({ ...files, ...given });
  let shown = '';
  let queue;
  for (const args of commandsOf(page).map((words) => onServer(words, options))) {
    if (args[0] === 'view') await viewed(place.folder, args);
    else if (args.includes('--live') || args.includes('--seat')) await attended(place.folder, args);
    else if (args.includes('--queue')) {
      queue ??= await queueServer(context, PASSWORD);
      await queued(place.folder, args, { url: queue.url, password: PASSWORD });
    } else {
      const { status, stdout, stderr } = await spawned(place.folder, ...args);
      expect(status, `populace ${args.join(' ')}\n${stderr}`).toBe(0);
      shown += stdout + stderr;
    }
  }
  // What `npm install PATH_TO_CLONE` does. The commands above must work without it.
  mkdirSync(place.path('node_modules'));
  symlinkSync(root, place.path('node_modules/populace'), 'junction');
  const printed = {};
  for (const name of Object.keys(files).filter((file) => file.endsWith('.mjs') && !apart.includes(file))) {
    place.write(name, files[name].replace(/model: '.*?'/, `...${JSON.stringify(options)}`));
    printed[name] = await node(place.folder, name);
  }
  const series = (file, metric, group) => {
    const run = openRun(place.path(`runs/${file}.sqlite`));
    try {
      return run.metric(metric, { group });
    } finally {
      run.close();
    }
  };
  return { ...place, shown, printed, series, last: (...which) => series(...which).at(-1) };
}

const anything = (request) => (request.schema ? firstOptions(request) : 'I had my reasons.');
