import { fork, spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';

import { env, inFolder, MAIN, populace } from './command-line.js';

const FILES = {
  'cases.csv': 'tick,attack_rate\n2,0.02\n4,0.03\n',
  'items.yaml': 'items:\n  sure: { ask: Are you sure?, scale: [No, Somewhat, Yes], rule: 1 + id % 3 }\n',
  'labels.yaml': "items:\n  backs: { ask: Does this back the plan?, choice: ['yes', 'no'] }\n",
};

/** A paragraph for every 50 agents. The test server finds the same two people in each. */
const documentFor = (agents: number): string =>
  Array.from(
    { length: Math.ceil(agents / 50) },
    (_, at) =>
      `Odile Ferrand told Kwame Asante that ferry number ${at} will stop running at night, and he was against it.`,
  ).join('\n\n');

/**
 * In an order in which each finds the files that it reads. An estimate and experiments get a tenth of the agents, and
 * runs that make text or ask a model a hundredth. Spaces part the arguments, so SQL has tabs.
 */
function commandsFor(agents: number, model: string): Record<string, string> {
  const [all, tenth, hundredth] = [1, 10, 100].map((part) => `--set agents=${Math.max(10, agents / part)}`);
  const epidemic = `epidemic ${tenth} --set cases=2 --ticks 5`;
  return {
    list: 'list',
    init: 'init opinion --out mine.yaml',
    check: `check rumour ${all}`,
    estimate: `estimate beliefs ${tenth} --mind llm --price 1,2`,
    run: `run rumour ${all} --set seeds=${Math.ceil(agents / 100)} --ticks 10 --out a.sqlite`,
    resume: 'resume a.sqlite --ticks 12',
    verify: 'verify a.sqlite',
    fork: 'fork a.sqlite --at 8 --set trust=0.5 --out b.sqlite',
    compare: 'compare a.sqlite b.sqlite',
    why: 'why a.sqlite --claim closure',
    info: 'info a.sqlite',
    query: 'query a.sqlite SELECT\ttype,count(*)\tFROM\tevents\tGROUP\tBY\t1',
    export: 'export a.sqlite --table agents --out agents.csv',
    'export --shareable': 'export a.sqlite --shareable --out shared.sqlite',
    unpack: 'unpack a.sqlite unpacked',
    plot: 'plot a.sqlite --out figure.svg',
    report: 'report a.sqlite --out report.html',
    survey: 'survey a.sqlite items.yaml --rules --out answers.csv',
    interview: `interview a.sqlite --agent 3 ${model} Why?`,
    'run agent-forum': `run agent-forum ${hundredth} --out forum.sqlite`,
    socialisation: 'socialisation forum.sqlite',
    label: `label forum.sqlite labels.yaml ${model} --out labels.csv`,
    'run --mind llm': `run beliefs ${hundredth} --ticks 2 --mind llm ${model} --out asked.sqlite`,
    policy: 'policy asked.sqlite --out policy.json',
    sweep: `sweep ${epidemic} --vary r0=2,3 --seeds 10 --outcome attack_rate --out sweep.sqlite`,
    calibrate: `calibrate ${epidemic} --fit r0=1:6 --targets cases.csv --rounds 1 --points 8 --seeds 4 --fresh-seeds 4`,
    audit: `audit ${epidemic} --vary r0=0.5,4 --outcome attack_rate --direction higher --seeds 4`,
    'personas sample': `personas sample adults --count ${agents} --out people.csv`,
    'personas import': 'personas import people.csv --out read.csv',
    'personas extract': `personas extract minutes.md --question Ferry? ${model}`,
  };
}

/** Settles once a process has printed these words. */
const saying = (child: ChildProcessWithoutNullStreams, words: string) =>
  new Promise<void>((resolve, reject) => {
    let printed = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (printed += text).includes(words) && resolve());
    child.on('exit', () => reject(new Error(`${child.spawnargs.join(' ')} ended early:\n${printed}`)));
  });

/** Seconds until a command that goes on has printed these words, and `then` has returned. */
async function serving(cwd: string, line: string, words: string, then?: () => unknown): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [MAIN, ...line.split(' ')], { cwd, env });
  try {
    await saying(child, words);
    then?.();
    return (performance.now() - started) / 1_000;
  } finally {
    child.kill('SIGKILL');
  }
}

const QUEUE_SERVER = ['valkey-server', 'redis-server'];

/** Seconds until a new worker has done the runs of a sweep, through a queue server on the loopback address. */
async function working(cwd: string, program: string, sweep: string): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const server = spawn(program, ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], { cwd });
  const queue = `--queue redis://127.0.0.1:${port}`;
  try {
    await saying(server, 'Ready to accept');
    return await serving(cwd, `worker ${queue}`, 'takes jobs', () => populace(cwd, ...`${sweep} ${queue}`.split(' ')));
  } finally {
    server.kill();
  }
}

/** Seconds for each command, on inputs with so many agents. The model is a test server on the loopback address. */
export const commandsTrial = (agents: number) =>
  inFolder(async (folder) => {
    for (const [name, text] of Object.entries({ ...FILES, 'minutes.md': documentFor(agents) }))
      writeFileSync(join(folder, name), text);
    const server = fork(new URL('model-server.js', import.meta.url), ['0', '0', 'each'], { execArgv: [] });
    try {
      const [port] = (await once(server, 'message')) as [number];
      const model = `--model bench --base-url http://127.0.0.1:${port}/v1 --max-calls 1000000`;
      const seconds: Record<string, number> = {};
      const commands = commandsFor(agents, model);
      for (const [name, line] of Object.entries(commands)) seconds[name] = populace(folder, ...line.split(' ')).seconds;
      seconds.view = await serving(folder, 'view a.sqlite --no-open --port 0', 'http://');
      const program = QUEUE_SERVER.find((name) => spawnSync(name, ['--version']).status === 0);
      if (program)
        seconds.worker = await working(folder, program, commands.sweep.replace('sweep.sqlite', 'queued.sqlite'));
      else console.error(`worker is not timed: there is no ${QUEUE_SERVER.join(' or ')} on the PATH.`);
      return seconds;
    } finally {
      server.disconnect();
    }
  });
