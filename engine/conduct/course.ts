import type { AnswerBook } from '../master/desk.js';
import { Simulation } from '../master/simulation.js';
import type { CallRecord } from '../record/calls.js';
import type { Ending, Header, Injection, Level } from '../record/format.js';
import type { WaveAnswer } from '../record/waves.js';
import type { Data } from '../scenario/data.js';
import type { Plan } from '../scenario/plan.js';
import type { Models } from './models.js';

/** Where a run's ticks and answers go: into a file, into a comparison with one, or into memory. */
export interface Recorder {
  readonly file: string | null;
  readonly thinnedFrom?: number;
  readonly eventlessFrom?: number;
  tick(ticksLeft: number): void;
  /** Called after `tick`, where the scenario has surveys. Without it or `onWaves`, no wave is asked. */
  waves?(answers: readonly WaveAnswer[]): void;
  /** Where answers and spend are kept, if they are. */
  readonly calls?: Pick<CallRecord, 'find' | 'keep' | 'save'>;
  /** Called before a live run waits, so that a reader finds every tick so far. */
  settle?(): void;
  /** Called when events are injected. */
  amend?(entries: Partial<Header>): void;
  /** Called when the run stops between two ticks. */
  checkpoint?(): void;
  /** Returns the last tick that was kept. */
  close(ending: Ending): number | undefined;
}

/** What tells a run, a resume, a fork and a verification apart. */
export interface Course {
  plan: Plan;
  data: Data;
  seed: string;
  end: Plan['end'];
  level?: Level;
  /** When the work began, by `performance.now()`. */
  began: number;
  models: Models;
  /** The events of `plan` that an operator injected. */
  injected?: Injection[];
  /** An answer that is on record already. */
  recall?: AnswerBook['find'];
  /** Brings a new simulation to the tick to start from. Returns notes for the user. */
  arrive(simulation: Simulation): string[] | Promise<string[]>;
  record?(simulation: Simulation): Recorder | undefined;
}
