import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';

import type { Piscina } from 'piscina';

import { packageRoot } from '../scenario/shipped.js';
import { InputError, messageOf } from '../world/problems.js';
import type { CellResult, Executor, Host, Job } from './jobs.js';
import { Runner } from './runner.js';
import type { Request, Response, Task, TaskResult } from './thread.js';

const MOST_WORKERS = 256;
/** Runs that wait for a model share a thread, so that enough calls are in flight. */
const WAITING_RUNS = 8;

/** Runs jobs on this machine. Its threads stay warm until it is closed, so several sweeps can share it. */
export function localExecutor(workers = availableParallelism()): Executor {
  if (!(Number.isInteger(workers) && workers >= 0 && workers <= MOST_WORKERS))
    throw new InputError(`workers must be a whole number from 0 to ${MOST_WORKERS}, not ${workers}.`);
  if (workers > 0) return new Threads(workers);
  const runner = new Runner();
  return { capacity: 1, run: (job, host, signal) => runner.run(job, host, signal), close: () => Promise.resolve() };
}

class Threads implements Executor {
  readonly capacity: number;
  /** By whether their jobs ask. */
  private readonly pools = new Map<boolean, Promise<Piscina<Task, TaskResult>>>();

  constructor(private readonly workers: number) {
    this.capacity = workers * WAITING_RUNS;
  }

  async run(job: Job, host: Host, signal: AbortSignal): Promise<CellResult[]> {
    if (!this.pools.has(job.asks)) this.pools.set(job.asks, this.start(job.asks));
    const pool = await this.pools.get(job.asks)!;
    const { port1: here, port2: port } = new MessageChannel();
    here.on('message', ({ id, ...need }: Request) => {
      void (need.type === 'input' ? host.input(need.hash) : host.ask(need.cell, need.question)).then(
        (value) => here.postMessage({ id, value } satisfies Response),
        (error) => here.postMessage({ id, refusal: messageOf(error) } satisfies Response),
      );
    });
    // Piscina gives a task with a signal a thread to itself. A run that asks is stopped by its host's refusal instead.
    const result = await pool
      .run({ job, port }, { transferList: [port] as never, signal: job.asks ? undefined : signal })
      .catch((error: unknown): TaskResult => {
        signal.throwIfAborted();
        // A thread that several runs shared does not tell which of them ended it.
        const reason = `its thread died (${messageOf(error)})`;
        return job.asks ? { refusal: reason } : job.cells.map(({ id }) => ({ id, status: 'failed', reason }));
      })
      .finally(() => here.close());
    if (Array.isArray(result)) return result;
    throw new Error(result.refusal);
  }

  async close(): Promise<void> {
    for (const pool of this.pools.values()) await (await pool).destroy();
    this.pools.clear();
  }

  private async start(asks: boolean): Promise<Piscina<Task, TaskResult>> {
    const { Piscina } = await import('piscina');
    return new Piscina({
      filename: join(packageRoot, 'dist/threads/sweep.js'),
      ...{ minThreads: this.workers, maxThreads: this.workers, concurrentTasksPerWorker: asks ? WAITING_RUNS : 1 },
      ...(asks && { atomics: 'disabled' }),
    });
  }
}
