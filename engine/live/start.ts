import { fork, type ForkOptions } from '../conduct/fork.js';
import type { RunOptions, RunResult } from '../conduct/options.js';
import { resume, type ResumeOptions } from '../conduct/resume.js';
import { simulate, type SimulateOptions } from '../conduct/simulate.js';
import type { Scenario, ScenarioSource } from '../scenario/load.js';
import { LiveRun, type LiveOptions } from './live-run.js';

/** Starts any call that simulates as a live run, and resolves once that has begun. */
export async function goLive<Options extends RunOptions>(
  { turnTime, paused, pace, ...options }: Options & LiveOptions,
  call: (options: Options) => Promise<RunResult>,
): Promise<LiveRun> {
  const { signal } = options;
  const live = new LiveRun({ turnTime, paused, pace, signal }, (own) =>
    call({ ...options, ...own } as unknown as Options),
  );
  await live.begun;
  return live;
}

/** As `simulate`, with seats and an operator. It resolves when the run has begun; its `result`, when it has ended. */
export const simulateLive = (
  source: ScenarioSource | Scenario,
  options: SimulateOptions & LiveOptions = {},
): Promise<LiveRun> => goLive<SimulateOptions>(options, (own) => simulate(source, own));

/** As `resume`, with seats and an operator. */
export const resumeLive = (file: string, options: ResumeOptions & LiveOptions = {}): Promise<LiveRun> =>
  goLive<ResumeOptions>(options, (own) => resume(file, own));

/** As `fork`, with seats and an operator. */
export const forkLive = (file: string, options: ForkOptions & LiveOptions): Promise<LiveRun> =>
  goLive<ForkOptions>(options, (own) => fork(file, own));
