import { setMaxListeners } from 'node:events';

import { hindranceOf } from '../conduct/hindrance.js';
import { messageOf } from '../world/problems.js';
import type { Executor, Host, Job } from './jobs.js';
import { cellId, placeOfCell, type Layout } from './layout.js';
import { openSweep, Sweep } from './reader.js';
import type { Bundles } from './setups.js';
import { inputIn, SweepStore } from './store.js';
import type { ExecutionOptions, SweepResult } from './sweep.js';
import { Switchboard } from './switchboard.js';

/** The jobs that are left of one seed. Arms that branch are one job. */
function* jobsOf(
  layout: Layout,
  seed: number,
  stored: ReadonlySet<number>,
  common: Pick<Job, 'modules' | 'maxFailures'>,
) {
  const { conditions, arms, branch, outcomes, engine } = layout;
  const size = branch ? arms.length : 1;
  for (let first = 0; first < conditions.length; first += size) {
    const cells = conditions
      .slice(first, first + size)
      .map(({ recipe }, at) => ({ id: cellId(layout, seed, first + at), recipe }))
      .filter(({ id }) => !stored.has(id));
    const asks = conditions[first].models !== undefined;
    if (cells.length > 0) yield { engine, seed: layout.seeds[seed], cells, outcomes, asks, ...common };
  }
}

/** Hands out the jobs that the store lacks, until all are done or the sweep is stopped, and closes the store. */
export async function carryOut(
  store: SweepStore,
  bundles: Bundles,
  executor: Executor,
  options: ExecutionOptions,
  notes: string[],
): Promise<SweepResult> {
  const { layout, database } = store;
  const { conditions, seeds } = layout;
  const file = store.lock?.file ?? null;
  const stored = store.stored();
  const progress = () => ({ file, done: stored.size, runs: seeds.length * conditions.length });
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const switchboard = new Switchboard(store, options);
  /** Runs that are under way go on after a refusal, as far as their recorded answers take them. */
  let refusal: { error: unknown } | undefined;
  const host: Host = {
    input: (hash) => Promise.resolve().then(() => bundles.contents.get(hash) ?? inputIn(database, hash)),
    async ask(cell, question) {
      try {
        signal.throwIfAborted();
        return await switchboard.ask(conditions[placeOfCell(layout, cell).condition], question);
      } catch (error) {
        refusal ??= { error };
        throw error;
      }
    },
  };

  const running = new Set<Promise<void>>();
  let vacancy = (): void => undefined;
  const fewerThan = async (count: number) => {
    while (running.size >= count && !signal.aborted) await new Promise<void>((resolve) => (vacancy = resolve));
  };
  signal.addEventListener('abort', () => vacancy());
  const start = (job: Job): void => {
    const task = executor
      .run(job, host, signal)
      .then((results) => {
        if (signal.aborted) return;
        for (const result of results) store.keep(result);
        for (const { id } of results) stored.add(id);
        options.onProgress?.(progress());
      })
      .catch((error: unknown) => void (refusal ??= { error }))
      .finally(() => (running.delete(task), vacancy()));
    running.add(task);
  };

  try {
    options.onStart?.({ ...progress(), layout, notes });
    const isOver = () => signal.aborted || refusal !== undefined;
    const asks = conditions.some(({ models }) => models);
    for (let seed = 0; seed < seeds.length && !isOver(); seed++) {
      for (const job of jobsOf(layout, seed, stored, { modules: bundles.hashes, maxFailures: options.maxFailures })) {
        await fewerThan(executor.capacity);
        if (isOver()) break;
        start(job);
      }
      // Under a budget, whole seeds are worth more than parts of many.
      if (asks) await fewerThan(1);
    }
    await fewerThan(1);
  } catch (error) {
    refusal ??= { error };
  }
  const cause: unknown = signal.aborted ? signal.reason : refusal?.error;
  stop.abort();
  await switchboard.close();
  const isDone = stored.size === progress().runs;
  store.close(
    isDone ? { status: 'done', reason: null } : { status: 'stopped', reason: messageOf(cause).replace(/\.$/, '') },
  );
  return Object.assign(file ? openSweep(file) : new Sweep(database, null), {
    ...hindranceOf(cause),
    notes: [...(switchboard.gateway?.notes ?? [])],
  });
}
