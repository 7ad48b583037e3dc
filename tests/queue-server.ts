import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';

import { bin, workspace } from './workspace.js';

const program = ['valkey-server', 'redis-server'].find((name) => spawnSync(name, ['--version']).status === 0);

const pace = { POPULACE_QUEUE_BEAT_MS: '250' };
Object.assign(process.env, pace);

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

/** A process that is killed when the test ends. `printed` is what it has written so far, and `ended` its exit status. */
function started(command, args, options) {
  const child = spawn(command, args, options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const watched = { child, printed: '', ended: once(child, 'close').then(([status]) => status) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (watched.printed += text));
  return Object.assign(watched, { says: (text) => until(() => watched.printed.includes(text)) });
}

/** The command line, in a folder that is its home too. By default the folder is new and empty. */
export function machine(args, { folder = workspace().folder, password = '' } = {}) {
  const env = { PATH: process.env.PATH, HOME: folder, POPULACE_QUEUE_PASSWORD: password, ...pace };
  return Object.assign(started(process.execPath, [bin, ...args], { cwd: folder, env }), { folder });
}

/** A real server on a free loopback port, until the test ends. Without one the test is skipped, or fails where CI is set. */
export async function queueServer({ skip }, password = '') {
  const advice = 'Neither valkey-server nor redis-server is on the PATH. Install one.';
  if (!program && process.env.CI) throw new Error(advice);
  if (!program) skip(advice);
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const { folder } = workspace();
  let server;
  const url = `redis://127.0.0.1:${port}`;
  async function call(...words) {
    const client = new Redis({ host: '127.0.0.1', port, password });
    return client.call(...words).finally(() => client.disconnect());
  }
  /** It holds only what SAVE has written. */
  async function start() {
    const settings = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--requirepass', password];
    server = started(program, settings, { cwd: folder });
    await server.says('Ready to accept');
  }
  async function kill() {
    server.child.kill('SIGKILL');
    await server.ended;
  }
  async function worker(...flags) {
    const each = machine(['worker', '--queue', url, '--workers', '1', ...flags], { password });
    await each.says('takes jobs');
    return each;
  }
  await start();
  return { url, call, start, kill, worker };
}
