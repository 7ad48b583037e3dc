import { startWorker } from '../experiments/executors.js';
import { parseAddress } from '../experiments/queue/address.js';
import type { WorkerOptions } from '../experiments/queue/worker.js';
import { counted } from '../world/problems.js';
import { printable, typed } from './printing.js';

/** On a terminal, it takes the place of the progress line. */
export const onNotice = (message: string): void =>
  console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${printable(message)}`);

/** The queue of a command that goes on from this one, without its password. */
export const queueFlagOf = ({ queue }: { queue?: string }): string =>
  queue === undefined ? '' : ` --queue ${typed(parseAddress(queue).shown)}`;

export async function worker({ queue, ...options }: WorkerOptions & { queue: string }): Promise<void> {
  const started = await startWorker(queue, { ...options, onNotice });
  await new Promise<void>((resolve, reject) => {
    let signals = 0;
    const stop = () => {
      if (signals++ === 0) onNotice('Stopping after the runs in hand. Interrupt again to hand them back.');
      started.stop({ now: signals > 1 }).then(resolve, reject);
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
    onNotice(
      `The worker ${started.name} takes jobs from ${parseAddress(queue).shown}, on ${started.threads} ${started.threads === 1 ? 'thread' : 'threads'}. It ${options.allowModules ? 'runs' : 'refuses'} users' modules.`,
    );
  });
  onNotice(`Stopped, after ${counted(started.runs)} ${started.runs === 1 ? 'run' : 'runs'}.`);
}
