import { sep } from 'node:path';

import { Queue } from 'bullmq';

import type { CellResult, Executor, Host, Job } from '../jobs.js';
import type { Address } from './address.js';
import { briefly, Line } from './line.js';
import { PIECE_BYTES, PREFIX, queueName, refusalOf, runsCode } from './protocol.js';
import type { Claim, Request, SweepState, Ticket, WorkerState } from './protocol.js';

const FEWEST_TICKETS = 16;
/** How many workers a job may take with it, or fail on, before it is given up. */
const MOST_TRIES = 3;
/** In beats: until the user hears that no worker is there, and until a sweep that all workers refuse is stopped. */
const PATIENCE = { notice: 2, refused: 6 };

/** One offer of a job to the workers. */
interface Attempt {
  ticket: string;
  worker?: string;
  /** Whether the job is to blame if its worker dies. */
  isRunning?: boolean;
  /** The beats for which its ticket has been neither in the queue nor claimed. */
  missed: number;
}

interface Order {
  job: Job;
  host: Host;
  attempt?: Attempt;
  results: Map<number, CellResult>;
  deaths: number;
  faults: number;
  /** Why the host would not answer, such as a spent budget. Another worker would fare no better. */
  refusal?: { error: unknown };
  /** The input that is being sent, so that it is not read again for each piece. */
  input?: { hash: string; bytes: Promise<Uint8Array> };
  resolve(results: CellResult[]): void;
  reject(error: unknown): void;
}

/** The sweep's end of a queue. It offers each job until some worker has returned its results. */
export class Dispatcher implements Executor {
  readonly line: Line<SweepState, WorkerState>;
  private readonly queues = new Map<string, Queue<Ticket>>();
  private readonly workers = new Map<string, WorkerState>();
  /** By their current tickets. */
  private readonly orders = new Map<string, Order>();
  private issued = 0;
  /** The beats for which no worker could take the jobs. */
  private idle = 0;
  private wasServed = false;

  constructor(
    address: Address,
    private readonly notice?: (message: string) => void,
  ) {
    this.line = new Line(address, 'sweeps', {
      state: () => ({ tickets: [...this.orders.keys()] }),
      heard: (worker, state) => this.heard(worker, state),
      lost: (worker, died) => this.lost(worker, died),
      answer: (worker, request) => this.answer(worker, request),
      beat: () => (this.watchWorkers(), this.replaceLostTickets()),
      notice,
    });
  }

  get capacity(): number {
    return [...this.workers.values()].reduce((sum, { capacity }) => sum + capacity, FEWEST_TICKETS);
  }

  async run(job: Job, host: Host, signal: AbortSignal): Promise<CellResult[]> {
    signal.throwIfAborted();
    let order!: Order;
    const abort = () => order.reject(signal.reason);
    signal.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.offer((order = { job, host, results: new Map(), deaths: 0, faults: 0, resolve, reject }));
      });
    } finally {
      signal.removeEventListener('abort', abort);
      this.withdraw(order);
    }
  }

  async close(): Promise<void> {
    for (const order of this.orders.values()) {
      this.withdraw(order);
      order.reject(new Error('the queue was closed'));
    }
    // Replies come in order, so the withdrawals are done when this is.
    if (this.line.isUp) await briefly(Promise.all([...this.queues.values()].map((queue) => queue.getWaitingCount())));
    await this.line.close();
  }

  private queueFor(job: Job): Queue<Ticket> {
    const name = queueName(job.engine, runsCode(job), job.asks);
    if (!this.queues.has(name)) {
      const queue = new Queue<Ticket>(name, {
        ...{ connection: this.line.client(), prefix: PREFIX, streams: { events: { maxLen: 1 } } },
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      });
      queue.on('error', (error) => this.line.complain(error));
      this.queues.set(name, queue);
    }
    return this.queues.get(name)!;
  }

  private offer(order: Order): void {
    this.withdraw(order);
    const ticket = `${this.line.id}-${this.issued++}`;
    order.attempt = { ticket, missed: 0 };
    this.orders.set(ticket, order);
    // If this fails, the ticket is missed and replaced.
    this.queueFor(order.job)
      .add('run', { sweep: this.line.id, ticket }, { jobId: ticket })
      .catch((error: unknown) => this.line.complain(error));
  }

  private withdraw({ job, attempt, results }: Order): void {
    if (!attempt || !this.orders.delete(attempt.ticket) || results.size === job.cells.length) return;
    this.queueFor(job)
      .remove(attempt.ticket)
      .catch((error: unknown) => this.line.complain(error));
  }

  private heldBy(worker: string): Order[] {
    return [...this.orders.values()].filter(({ attempt }) => attempt!.worker === worker);
  }

  private heard(worker: string, state: WorkerState): void {
    this.workers.set(worker, state);
    const held = new Set(state.tickets);
    for (const order of this.heldBy(worker)) if (!held.has(order.attempt!.ticket)) this.offer(order);
  }

  private lost(worker: string, died: boolean): void {
    const orders = this.heldBy(worker);
    if (died && orders.length > 0) this.notice?.(`${this.nameOf(worker)} is gone. Its runs go to other workers.`);
    this.workers.delete(worker);
    for (const order of orders) {
      if (died && order.attempt!.isRunning) order.deaths++;
      const reason = `its worker died each of the ${MOST_TRIES} times that it was run, perhaps for lack of memory`;
      if (order.deaths < MOST_TRIES) this.offer(order);
      else order.resolve(order.job.cells.map(({ id }) => ({ id, status: 'failed', reason })));
    }
  }

  private nameOf(worker: string): string {
    return `The worker ${this.workers.get(worker)?.name ?? worker}`;
  }

  private async answer(worker: string, request: Request): Promise<unknown> {
    const order = this.orders.get(request.ticket);
    const attempt = order?.attempt;
    if (!order || !attempt || (attempt.worker ??= worker) !== worker) throw new Error('the job is no longer wanted');
    const { job, host, results } = order;
    const refused = (error: unknown): never => {
      order.refusal ??= { error };
      throw error;
    };
    switch (request.type) {
      case 'claim':
        this.wasServed = true;
        attempt.isRunning ??= order.deaths === 0;
        return { job, alone: order.deaths > 0 } satisfies Claim;
      case 'begin':
        return void (attempt.isRunning = true);
      case 'input': {
        const { hash, from } = request;
        if (order.input?.hash !== hash) order.input = { hash, bytes: host.input(hash) };
        const piece = (await order.input.bytes.catch(refused)).subarray(from, from + PIECE_BYTES);
        if (piece.length < PIECE_BYTES) order.input = undefined;
        return Buffer.from(piece).toString('base64');
      }
      case 'ask':
        return host.ask(request.cell, request.question).catch(refused);
      case 'result':
        if (job.cells.some(({ id }) => id === request.result.id))
          results.set(request.result.id, asLocal(request.result));
        if (results.size === job.cells.length) order.resolve(job.cells.map(({ id }) => results.get(id)!));
        return;
      case 'fault':
        if (order.refusal) return order.reject(order.refusal.error);
        if (++order.faults < MOST_TRIES) return this.offer(order);
        return order.reject(new Error(`a job failed ${MOST_TRIES} times on the workers: ${request.reason}`));
    }
  }

  private watchWorkers(): void {
    const orders = [...this.orders.values()];
    if (orders.length === 0) return;
    const workers = [...this.workers.values()];
    const refusals = workers.map((worker) => refusalOf(worker, orders[0].job));
    this.idle = refusals.includes(undefined) ? 0 : this.idle + 1;
    const why = workers.length > 0 && `${workers[0].name} ${refusals[0]}`;
    const flags = `--queue ${this.line.address.shown}${runsCode(orders[0].job) ? ' --allow-modules' : ''}`;
    const advice = `Start one with: populace worker ${flags}`;
    if (this.idle === PATIENCE.notice) this.notice?.(`Waiting for a worker${why ? `, since ${why}` : ''}. ${advice}`);
    // One that has had a worker waits for it to come back.
    if (why && this.idle >= PATIENCE.refused && !this.wasServed)
      for (const order of orders) order.reject(new Error(`every worker refuses this sweep: ${why}`));
  }

  /** A ticket is lost with a server that comes back empty, or with a worker that took it and died before its claim. */
  private async replaceLostTickets(): Promise<void> {
    const unclaimed = () => [...this.orders.values()].filter(({ attempt }) => !attempt!.worker);
    for (const queue of new Set(unclaimed().map(({ job }) => this.queueFor(job)))) {
      const waiting = new Set(await queue.getRanges(['waiting'], 0, -1));
      for (const order of unclaimed().filter(({ job }) => this.queueFor(job) === queue))
        if (!waiting.has(order.attempt!.ticket) && ++order.attempt!.missed > 2) this.offer(order);
    }
  }
}

/** A worker names a module by its whole path, where a run in this folder would name it from here. */
const asLocal = (result: CellResult): CellResult => ({
  ...result,
  reason: result.reason.replaceAll(`${process.cwd()}${sep}`, ''),
});
