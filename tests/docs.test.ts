import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { checkScenario, listScenarios, listSweeps, openRun, scenarioJsonSchema, simulate } from 'populace';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

import { program } from '../dist/engine/cli/program.js';
import { FERRY, reader } from './ferry.js';
import { blocksOf, commandsOf, filesOf, follow, linesOf, node, pagesIn, read } from './manual.js';
import { hosted } from './seated.js';
import { root, workspace } from './workspace.js';

const PAGES = ['README.md', ...pagesIn('docs')];

/** The pages that a test of their own follows, to check what they claim. */
const FOLLOWED_BELOW = ['tutorial', 'data', 'mechanics', 'documents', 'seats'];

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];
/** `--check` is a flag of the project's scripts. */
const FLAGS = ['--check', ...everyCommand(program).flatMap(({ options }) => options.map(({ long }) => long))];
const PARSED = new Error('The command was read, and not run.');
program.hook('preAction', () => {
  throw PARSED;
});

describe.each(PAGES)('%s', (page) => {
  const blocks = blocksOf(page);
  const hasExamples = commandsOf(page).length > 0 || Object.keys(filesOf(page)).length > 0;

  if (hasExamples && !FOLLOWED_BELOW.some((name) => page === `docs/${name}.md`)) {
    test('its examples run', (context) => follow(page, { context }));
  }

  test('its commands, flags and scripts exist', () => {
    for (const args of commandsOf(page)) expect(() => program.parse(args, { from: 'user' })).toThrow(PARSED);
    const { scripts } = JSON.parse(read('package.json'));
    const spans = [
      ...read(page)
        .replace(/```.*?```/gs, '')
        .matchAll(/`([^`]+)`/g),
    ].map(([, text]) => text.split(/\s+/));
    for (const [first, second, ...rest] of [...spans, ...linesOf(page)]) {
      if (first === 'populace' && second && second !== 'help')
        expect(program.commands.map((command) => command.name())).toContain(second);
      if (first === 'npm' && second === 'run') expect(Object.keys(scripts)).toContain(rest[0]);
      if (first === 'node') expect(existsSync(join(root, second)), second).toBe(true);
      // The benchmark has flags of its own.
      if (first === 'populace' || (first.startsWith('--') && page !== 'docs/performance.md')) {
        expect([first, second, ...rest].filter((word) => /^--\w/.test(word) && !FLAGS.includes(word))).toEqual([]);
      }
    }
  });

  test('each block is a command, a file that is used, a part of a scenario that fits, or output', () => {
    for (const block of blocks) {
      const { name, language, text } = block;
      if (/\.(mjs|py|R)$/.test(name) || language === 'sh') continue;
      if (name)
        expect(
          blocks.some((other) => other !== block && other.text.includes(name)),
          name,
        ).toBe(true);
      else if (language === 'json') JSON.parse(text);
      else if (language === 'yaml') {
        const part = parse(text);
        const world = { extends: 'opinion', population: { from: 'adults', count: '$agents' } };
        checkScenario({
          ...world,
          ...(Array.isArray(part) ? { events: part.map((event) => ({ at: 1, ...event })) } : part),
        });
      } else expect([language, /^populace /m.test(text)], text).toEqual(['text', false]);
    }
  });
});

test('the tutorial goes from an empty folder to the results that it claims', async () => {
  const { path, last, shown, write, populace } = await follow('docs/tutorial.md');
  expect(last('solar-1', 'installed')).toBeCloseTo(0.2, 1);
  expect(last('solar-1', 'installed', 'owner')).toBeGreaterThan(2 * last('solar-1', 'installed', 'renter'));
  expect(Math.abs(last('grant', 'installed') - 0.5)).toBeLessThan(0.1);
  const lines = (file) => readFileSync(path(file), 'utf8').trimEnd().split('\n');
  expect(lines('metrics.csv')).toHaveLength(1 + 61 * 3);
  expect(lines('households.csv')).toHaveLength(1 + 600);
  expect(shown, 'A first scenario should get no warning.').not.toContain('solar.yaml:');

  write('solar.yaml', filesOf('docs/tutorial.md')['solar.yaml'].replace("'owner' ?", "'onwer' ?"));
  const printed = shown + populace('check', 'solar.yaml').stderr;
  const quoted = blocksOf('docs/tutorial.md').filter(({ language }) => language === 'text');
  expect(quoted).toHaveLength(3);
  expect(quoted.filter(({ text }) => !printed.includes(text))).toEqual([]);
});

test('a document becomes a world, and its run an account', async () => {
  const answer = (request) => ('paragraphs' in request.schema.properties ? { paragraphs: [] } : reader()(request));
  const { last } = await follow('docs/documents.md', { given: { 'ferry.md': FERRY }, answer });
  expect(last('scenario-1', 'aware')).toBeGreaterThan(0);
});

test('the programs that take a seat play it to the end', async () => {
  const { folder, path, printed } = await follow('docs/seats.md', { apart: ['giver.mjs'] });
  expect(printed['seated.mjs']).toContain('outside: 10');
  symlinkSync(join(root, 'node_modules/@modelcontextprotocol'), path('node_modules/@modelcontextprotocol'), 'junction');
  const { live, addresses } = await hosted('public-goods', { seat: 0 });
  await node(folder, 'giver.mjs', addresses[0].mcp, addresses[0].token);
  expect((await live.result).mix.outside).toBe(10);
});

test('in the example of a scenario file, all events happen', async () => {
  const { notes, metrics } = await simulate(workspace(filesOf('docs/scenarios.md')).path('flu.yaml'));
  expect(notes).toEqual([]);
  expect(Object.keys(metrics)).toEqual(expect.arrayContaining(['ill[child]', 'ages.p50']));
});

test('political view opens a gap in opinion, and the shuffle closes it', async () => {
  const views = Array.from({ length: 80 }, (_, row) => `${row},${row % 8 || ''},${18 + row},${row % 3 ? 0 : 1}\n`);
  const ties = Array.from({ length: 4039 }, (_, node) => `${node} ${(node + 1) % 4039}\n`);
  const { last } = await follow('docs/data.md', {
    given: {
      'survey.csv': `id,polviews,age,sex\n${views.join('')}`,
      'friends.txt': ties.join(''),
    },
  });
  const gap = (run) => last(run, 'mean', 'very liberal') - last(run, 'mean', 'very conservative');
  expect(gap('views')).toBeGreaterThan(0.5);
  expect(Math.abs(gap('control'))).toBeLessThan(0.1);
  expect(last('views', 'mean', '(missing)')).toBeCloseTo(0.5, 1);
});

/** Each prints what the page's program has read, for comparison with the run. */
const READERS = {
  python: [
    'load.py',
    `print(json.dumps(dict(
      values=[table.value.tolist() for table in (metrics, metrics_csv, metrics_sql)],
      times=[table.time.max().isoformat() for table in (metrics, metrics_csv)],
      none=wide["None"].tolist(), parties=agents.party.tolist(), postcodes=agents.postcode.tolist(),
      owners=int(agents.owner.sum()), adopted=details.opinion.tolist())))`,
  ],
  Rscript: [
    'load.R',
    `cat(jsonlite::toJSON(digits = I(17), auto_unbox = TRUE, list(
      values = list(metrics$value, metrics_csv$value, metrics_sql$value),
      times = format(c(max(metrics$time), max(metrics_csv$time)), "%Y-%m-%dT%H:%M:%S", tz = "UTC"),
      none = as.vector(wide[, "None"]), parties = agents$party, postcodes = agents$postcode,
      owners = sum(agents$owner), adopted = details$opinion)))`,
  ],
};

test.for(Object.keys(READERS))('%s reads every format of an export', async (program, { skip }) => {
  const programs = process.env.POPULACE_TEST_ANALYSIS;
  const advice = 'Set POPULACE_TEST_ANALYSIS to a folder that has python with pandas, and Rscript. See .ci/run.';
  if (!programs && process.env.CI) throw new Error(advice);
  if (!programs) skip(advice);
  const { folder, path, write } = await follow('docs/exports.md');
  const [name, report] = READERS[program];
  const script = write(name, `${readFileSync(path(name), 'utf8')}\n${report}\n`);
  // Simulated time has no zone, so the reader's must not shift it.
  const env = { ...process.env, TZ: 'America/New_York' };
  const { status, stdout, stderr } = spawnSync(join(programs, program), [script], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);

  const run = openRun(path('voters.sqlite'));
  const [metrics, agents, events] = [await run.table('metrics'), await run.table('agents'), await run.table('events')];
  run.close();
  const near = (numbers) => numbers.map((number) => expect.closeTo(number, 14));
  const values = (rows) => near(rows.map(({ value }) => value));
  expect(JSON.parse(stdout)).toEqual({
    values: Array(3).fill(values(metrics)),
    times: Array(2).fill('2027-01-09T06:00:00'),
    none: values(metrics.filter((row) => row.group_name === 'None')),
    parties: agents.map(({ party }) => party),
    postcodes: agents.map(({ postcode }) => postcode),
    owners: agents.filter(({ owner }) => owner).length,
    adopted: near(events.map(({ detail }) => JSON.parse(detail).opinion)),
  });
});

test('the mechanic, the schedule and the mind of the guide work', async () => {
  const { series, printed, populace } = await follow('docs/mechanics.md');
  for (const run of ['sharing-1', 'elders-1']) {
    const inequality = series(run, 'inequality');
    expect(inequality.at(-1)).toBeLessThan(inequality[0]);
  }
  expect(printed['advice.mjs']).toMatch(/^done \D*[1-9]/);
  expect(populace('run', 'advice.yaml').status).toBe(3);
});

test('the reference names every key of a scenario, and every built-in mechanic, schedule and setting', () => {
  const keys = new Set();
  JSON.stringify(scenarioJsonSchema(), (key, value) => {
    if (key === 'properties') Object.keys(value).forEach((name) => keys.add(name));
    return value;
  });
  expect([...keys]).toEqual(expect.arrayContaining(['population', 'contagion', 'heartbeat', 'rate']));
  const reference = pagesIn('docs/reference').map(read).join('');
  const named = (key) => [`\`${key}\``, `.${key}\``].some((form) => reference.includes(form));
  expect([...keys].filter((key) => !named(key))).toEqual([]);
});

test('the gallery has every shipped scenario and sweep', () => {
  const gallery = read('docs/gallery.md');
  expect(listScenarios().filter(({ name }) => !gallery.includes(`(../scenarios/${name}.yaml)`))).toEqual([]);
  expect(listSweeps().filter(({ name }) => !gallery.includes(`sweep is \`${name}\``))).toEqual([]);
});

test('the README links to every page', () => {
  expect(pagesIn('docs').filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('every link between pages leads to a file, and to a heading that it has', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...PAGES, 'CHANGELOG.md', ...pagesIn('docs/reference')].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
