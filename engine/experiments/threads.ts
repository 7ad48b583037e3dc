import { join } from 'node:path';
import { MessageChannel } from 'node:worker_threads';

import type { Piscina } from 'piscina';

import { packageRoot } from '../scenario/shipped.js';
import { messageOf } from '../world/problems.js';
import type { CellResult, Executor, Host, Job } from './jobs.js';
import type { Request, Response, Task, TaskResult } from './thread.js';

/** Runs that wait for a model share a thread, so that enough calls are in flight. */
const WAITING_RUNS = 8;
/** Quick jobs go to a thread together, for about this long, since the round trip takes longer than a small run. */
const TASK_MS = 100;
const MOST_IN_A_TASK = 64;

interface Order {
  job: Job;
  host: Host;
  signal: AbortSignal;
  /** It was in a task whose thread died, and must show by itself whether it is to blame. */
  alone?: boolean;
  resolve(results: CellResult[]): void;
  reject(error: unknown): void;
}

/** Runs jobs on threads of this process. */
export class Threads implements Executor {
  /** By whether their jobs ask. */
  private readonly pools = new Map<boolean, Promise<Piscina<Task, TaskResult>>>();
  /** Jobs that ask nothing, and the number of threads that are taking from them. */
  private readonly waiting: Order[] = [];
  private taking = 0;
  /** How many of them go in one task, as the last one suggests. */
  private together = 1;

  constructor(private readonly workers: number) {}

  /** Enough for each thread to have its next task waiting. */
  get capacity(): number {
    return this.workers * Math.max(WAITING_RUNS, 2 * this.together);
  }

  run(job: Job, host: Host, signal: AbortSignal): Promise<CellResult[]> {
    return new Promise((resolve, reject) => {
      const order = { job, host, signal, resolve, reject };
      if (job.asks) return void this.send([order]);
      this.waiting.push(order);
      if (this.taking < this.workers) void this.take();
    });
  }

  async close(): Promise<void> {
    for (const order of this.waiting.splice(0)) order.reject(new Error('the threads were closed'));
    const pools = [...this.pools.values()];
    this.pools.clear();
    for (const pool of pools) await (await pool).destroy();
  }

  /** Keeps one thread busy, and never with over its share of the jobs. */
  private async take(): Promise<void> {
    const { waiting, workers } = this;
    this.taking++;
    while (waiting.length > 0) {
      const [first] = waiting;
      const size = first.alone ? 1 : Math.min(this.together, Math.ceil(waiting.length / workers));
      const stranger = waiting.findIndex(({ host, signal }) => host !== first.host || signal !== first.signal);
      const orders = waiting.splice(0, stranger < 0 ? size : Math.min(size, stranger));
      const began = performance.now();
      await this.send(orders);
      const fitting = Math.floor((TASK_MS * orders.length) / (performance.now() - began));
      this.together = Math.max(1, Math.min(MOST_IN_A_TASK, 2 * orders.length, fitting));
    }
    this.taking--;
  }

  /** Settles orders that have one host and one signal. */
  private async send(orders: Order[]): Promise<void> {
    const [{ job, host, signal }] = orders;
    const { asks } = job;
    const { port1: here, port2: port } = new MessageChannel();
    here.on('message', ({ id, ...need }: Request) => {
      void (need.type === 'input' ? host.input(need.hash) : host.ask(need.cell, need.question)).then(
        (value) => here.postMessage({ id, value } satisfies Response),
        (error) => here.postMessage({ id, refusal: messageOf(error) } satisfies Response),
      );
    });
    try {
      const task = { jobs: orders.map((order) => order.job), port };
      // Piscina gives a task with a signal a thread to itself. A run that asks is stopped by its host's refusal instead.
      const result = await (
        await this.poolFor(asks)
      ).run(task, { transferList: [port] as never, signal: asks ? undefined : signal });
      orders.forEach((order, at) =>
        Array.isArray(result) ? order.resolve(result[at]) : order.reject(new Error(result.refusal)),
      );
    } catch (error) {
      const reason = `its thread died (${messageOf(error)})`;
      for (const order of orders) {
        // A thread that several runs shared does not tell which of them ended it.
        if (signal.aborted || asks || !this.pools.has(asks))
          order.reject(signal.aborted ? signal.reason : new Error(reason));
        else if (orders.length > 1) this.waiting.unshift({ ...order, alone: true });
        else order.resolve(order.job.cells.map(({ id }) => ({ id, status: 'failed', reason })));
      }
    } finally {
      here.close();
    }
  }

  private poolFor(asks: boolean): Promise<Piscina<Task, TaskResult>> {
    const start = async () =>
      new (await import('piscina')).Piscina<Task, TaskResult>({
        filename: join(packageRoot, 'dist/threads/sweep.js'),
        minThreads: this.workers,
        maxThreads: this.workers,
        ...(asks && { concurrentTasksPerWorker: WAITING_RUNS, atomics: 'disabled' }),
      });
    if (!this.pools.has(asks)) this.pools.set(asks, start());
    return this.pools.get(asks)!;
  }
}
