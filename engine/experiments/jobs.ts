/** What passes between a sweep and whatever runs its cells. All of it is plain data, and survives JSON. */
import { createHash } from 'node:crypto';

import type { Json } from '../authoring/contexts.js';
import type { Question } from '../authoring/mind.js';
import type { Header } from '../record/format.js';
import type { Mapping } from '../scenario/source.js';
import type { Outcome, OutcomeValue } from './outcomes.js';
import type { Values } from './points.js';
import type { Trace } from './trace.js';

/** A scenario, with its files by the hash of their content. It holds no code. */
export interface Setup {
  study: Header['study'];
  files: Record<string, string>;
}

/** All that decides a run, besides its seed and its answers. */
export interface Recipe {
  /** The hash of a Setup as JSON. */
  setup: string;
  params: Values;
  ticks?: number;
  /** What is added as events, from `time` on, in seconds. */
  changes?: { time: number; set?: Values; events?: Mapping[] };
}

/** One run, or the arms that branch from one. Done twice, it gives the same results. */
export interface Job {
  /** The build of Populace that made it. No other may do it. */
  engine: string;
  seed: string;
  cells: { id: number; recipe: Recipe }[];
  outcomes: Outcome[];
  /** The hash of each bundled module as JSON, by the hash of its sources. If there are any, the job runs a user's code. */
  modules: Record<string, string>;
  /** Whether its minds ask, so that it will mostly wait. */
  asks: boolean;
  maxFailures?: number;
}

export type CellResult = { id: number } & (
  | { status: 'failed'; reason: string }
  | {
      status: 'done';
      /** Why the run ended. */
      reason: string;
      hash: string;
      ticks: number;
      agents: number;
      turns: number;
      /** Turns that got no valid reply from a model. */
      failures: number;
      outcomes: OutcomeValue[];
      trace: Trace;
    }
);

/** What a job needs of its sweep. Keys, the budget and the record of calls stay with the sweep. */
export interface Host {
  input(hash: string): Promise<Uint8Array>;
  /** Rejects when the sweep has stopped. A question that was answered before costs nothing. */
  ask(cell: number, question: Question): Promise<Json>;
}

/** Runs jobs: on this machine's cores, or on other machines. */
export interface Executor {
  /** How many jobs to hand it at once. */
  readonly capacity: number;
  /** A run that fails is a result. It rejects if the job could not be done, which stops the sweep and stores nothing. */
  run(job: Job, host: Host, signal: AbortSignal): Promise<CellResult[]>;
  close(): Promise<void>;
}

export const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
export const encoded = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
export const decoded = <Value>(bytes: Uint8Array): Value => JSON.parse(new TextDecoder().decode(bytes)) as Value;
