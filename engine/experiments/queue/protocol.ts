/**
 * What sweeps and workers tell each other. The server stores only tickets, which name a job and hold none of it. All else
 * is published to whoever is listening and then forgotten, so the sweep alone knows what is done and what is left.
 */
import type { Question } from '../../authoring/mind.js';
import type { CellResult, Job } from '../jobs.js';

/** Begins the name of every key and channel. */
export const PREFIX = 'populace-queue';
/** The server drops a listener that has 32 MB waiting, so an input travels in pieces. */
export const PIECE_BYTES = 1 << 20;

/** A job in BullMQ. It is good for one claim: a job that is offered again gets a new one. */
export interface Ticket {
  sweep: string;
  ticket: string;
}

export interface Claim {
  job: Job;
  /** It was on a worker that died, so it runs by itself, and no other job is blamed if it kills this one too. */
  alone: boolean;
}

/** What a worker asks of a sweep, about a ticket. */
export type Request = { ticket: string } & (
  | { type: 'claim' }
  | { type: 'begin' }
  | { type: 'input'; hash: string; from: number }
  | { type: 'ask'; cell: number; question: Question }
  | { type: 'result'; result: CellResult }
  | { type: 'fault'; reason: string }
);

/** What each sweep says of itself at every beat: the tickets whose results it still waits for. */
export interface SweepState {
  tickets: string[];
}

/** What each worker says of itself at every beat. */
export interface WorkerState extends SweepState {
  name: string;
  engine: string;
  allowModules: boolean;
  /** How many jobs it can hold. None once it is stopping. */
  capacity: number;
}

export const runsCode = ({ modules }: Job): boolean => Object.keys(modules).length > 0;

/** Each kind of job has its own queue, so that a worker is never handed one that it would refuse. */
export const queueName = (engine: string, code: boolean, asks: boolean): string =>
  `${engine}-${code ? 'modules' : 'data'}-${asks ? 'asking' : 'rules'}`;

export function refusalOf(
  { engine, allowModules }: Pick<WorkerState, 'engine' | 'allowModules'>,
  job: Job,
): string | undefined {
  if (engine !== job.engine) return `has Populace ${engine}, and the sweep has ${job.engine}`;
  if (runsCode(job) && !allowModules) return "was started without --allow-modules, and the sweep runs a user's module";
  return undefined;
}
