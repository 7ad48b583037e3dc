import { parentPort, workerData } from 'node:worker_threads';

import { fork } from '../conduct/fork.js';
import type { RunOptions, RunResult, TickReport } from '../conduct/options.js';
import { resume } from '../conduct/resume.js';
import { simulate } from '../conduct/simulate.js';
import { RunError, Stopped } from '../master/failure.js';
import { DiskFull } from '../record/writer.js';
import { InputError, messageOf, type Problem } from '../world/problems.js';
import type { LiveFlags } from './live.js';

const CALLS = { simulate, resume, fork };

/** The simulation runs on this thread, so that the main one can always draw progress and answer Ctrl-C. */
export interface Order {
  call: keyof typeof CALLS;
  /** The scenario, or the run file. */
  source: string;
  options: RunOptions;
  /** Only for the thread that is not bundled, since its servers must share the engine's classes. */
  live?: LiveFlags;
  /** The last tick that has ended, and the most that are left. */
  position: Int32Array;
  /** The calls, input tokens, output tokens and dollars so far. */
  spent: Float64Array;
}

export type Message =
  | { type: 'start'; start: Parameters<NonNullable<RunOptions['onStart']>>[0] }
  | { type: 'result'; result: RunResult; history: TickReport['metrics'][] }
  | { type: 'trouble'; text: string }
  | { type: 'refused'; problems: readonly Problem[] }
  | { type: 'stopped'; reason: string }
  | { type: 'failed'; message: string; run?: string };

const MOST_KEPT = 256;
const { call, source, options, live, position, spent } = workerData as Order;
const port = parentPort!;
const send = (message: Message): void => port.postMessage(message);
const tell = (text: string): void => send({ type: 'trouble', text });
const stop = new AbortController();
port.once('message', (reason: string) => stop.abort(reason));

/** An even sample of the ticks, for the sparklines. */
let history: TickReport['metrics'][] = [];
let stride = 1;

try {
  const given: RunOptions = {
    ...options,
    signal: stop.signal,
    onStart: (start) => send({ type: 'start', start }),
    onTrouble: tell,
    onSpend: ({ calls, inputTokens, outputTokens, cost }) => spent.set([calls, inputTokens, outputTokens, cost]),
    onTick({ tick, ticksLeft, metrics }) {
      position.set([tick, Math.min(ticksLeft, 0x7fffffff)]);
      if ((history.length > 0 && tick % stride !== 0) || history.push(metrics) <= MOST_KEPT) return;
      history = history.filter((_, index) => index % 2 === 0);
      stride *= 2;
    },
  };
  const start = (own: RunOptions) => CALLS[call](source, own as Parameters<typeof fork>[1]);
  const result = await (live ? (await import('./live.js')).attend(start, given, live, tell) : start(given));
  send({ type: 'result', result, history: result.ticks % stride === 0 ? history : [...history, result.metrics] });
} catch (error) {
  if (error instanceof InputError) send({ type: 'refused', problems: error.problems });
  else if (error instanceof Stopped || (error instanceof DiskFull && call === 'resume'))
    send({ type: 'stopped', reason: error.message });
  else send({ type: 'failed', message: messageOf(error), run: error instanceof RunError ? error.run : undefined });
}
// Whatever a user's module has left running must not keep the command from ending.
process.exit();
