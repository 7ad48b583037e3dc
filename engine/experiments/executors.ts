import { InputError } from '../world/problems.js';
import type { Executor } from './jobs.js';
import { localExecutor } from './local.js';
import { parseAddress } from './queue/address.js';
import type { QueueWorker, WorkerOptions } from './queue/worker.js';

/** Where runs are done. None of it changes a result. */
export interface ExecutorOptions {
  /** Threads to run on; 0 is none. By default, one for each core. */
  workers?: number;
  /** In place of threads: the address of a Valkey or Redis server that workers listen to, as redis://HOST:PORT. */
  queue?: string;
  /** In place of either. It is left open. */
  executor?: Executor;
  /** Hears what the user should know about the queue, such as that no worker is there yet. */
  onNotice?: (message: string) => void;
}

export const EXECUTOR_OPTIONS = ['workers', 'queue', 'executor', 'onNotice'];

/** Runs jobs on the workers of a queue server. Throws an InputError if the server cannot be used. */
export async function queueExecutor(
  queue: string,
  { onNotice }: Pick<ExecutorOptions, 'onNotice'> = {},
): Promise<Executor> {
  const { Dispatcher } = await import('./queue/dispatcher.js');
  const dispatcher = new Dispatcher(parseAddress(queue), onNotice);
  await dispatcher.line.open();
  return dispatcher;
}

/** Starts to do the jobs of a queue server. Throws an InputError if the server cannot be used. */
export async function startWorker(queue: string, options: WorkerOptions = {}): Promise<QueueWorker> {
  const { Taker } = await import('./queue/worker.js');
  const worker = new Taker(queue, options);
  await worker.start();
  return worker;
}

/** Does some work with the executor that the options ask for, and closes it unless it was given. */
export async function withExecutor<Result>(
  options: ExecutorOptions,
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  const { workers, queue, executor: given } = options;
  if (given) return work(given);
  if (queue !== undefined && workers !== undefined)
    throw new InputError('with --queue nothing runs on this machine. Give --workers to `populace worker` instead.');
  const executor = queue === undefined ? localExecutor(workers) : await queueExecutor(queue, options);
  try {
    return await work(executor);
  } finally {
    await executor.close();
  }
}
