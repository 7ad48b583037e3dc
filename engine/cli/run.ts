import { once } from 'node:events';
import { parse } from 'node:path';
import { Worker } from 'node:worker_threads';

import { mixInWords } from '../analysis/mix-words.js';
import type { RunResult, SimulateOptions } from '../conduct/simulate.js';
import { flagOf } from '../models/flags.js';
import { readableSize, USUAL_MAX_BYTES } from '../record/destination.js';
import { counted, InputError, messageOf } from '../world/problems.js';
import type { LiveFlags } from './live.js';
import { aligned, figure, say, show, sparkline, typed } from './printing.js';
import { showProgress } from './progress.js';
import type { Message, Order } from './run-thread.js';
import { spendInWords } from './spend.js';
import { stopped } from './stopping.js';

type Options = Omit<SimulateOptions, 'answer' | 'signal' | 'onStart' | 'onTick' | 'onWaves' | 'onSpend' | 'onTrouble'> &
  LiveFlags & {
    live?: boolean;
    json?: boolean;
    force?: boolean;
    maxSize?: number;
  };

type Start = Extract<Message, { type: 'start' }>['start'];

/** How long a run gets to stop by itself before its thread is ended. */
const GRACE_MS = 1_500;
const MOST_SUMMARY_LINES = 30;

export const run = (scenario: string, options: Options): Promise<void> => launch('simulate', scenario, options);
export const fork = (file: string, options: Options): Promise<void> => launch('fork', file, options);

export function resume(file: string, options: Options): Promise<void> {
  if ('queue' in options)
    throw new InputError(`${file} is one run, which uses one machine. --queue goes with a sweep.`);
  return launch('resume', file, options);
}

async function launch(call: Order['call'], source: string, flags: Options): Promise<void> {
  const { json, force, maxSize, live: asked, port, turnTime, pace, paused, ...given } = flags;
  const live = (asked ?? given.seat) ? { port, turnTime, pace, paused } : undefined;
  const [idle] = Object.entries({ port, turnTime, pace, paused }).find(([, value]) => value !== undefined) ?? [];
  if (idle && !live) throw new InputError(`${flagOf(idle)} goes with --live.`);
  const position = new Int32Array(new SharedArrayBuffer(8));
  const options = { ...given, ...(force && { overwrite: force }), maxBytes: maxSize };
  const spent = new Float64Array(new SharedArrayBuffer(32));
  const order: Order = { call, source, position, spent, options, live };
  const goOn = async (run: string, raise?: RunResult['raise'], needsLive = !!live): Promise<string> => {
    const { modelFlagsOf } = await import('./going-on.js');
    return `Go on with: populace resume ${typed(run)}${needsLive ? ' --live' : ''}${turnTime === undefined ? '' : ` --turn-time ${turnTime}`}${maxSize === undefined ? '' : ` --max-size ${maxSize / 1e6}MB`}${modelFlagsOf(given, raise)}`;
  };
  const thread = new Worker(new URL(live ? './run-thread.js' : '../../threads/run.js', import.meta.url), {
    workerData: order,
    stdout: true,
  });
  // What a user's module prints is no result, and must not spoil --json.
  thread.stdout.pipe(process.stderr);

  let start: Start | undefined;
  let outcome: Exclude<Message, { type: 'start' | 'trouble' }> | undefined;
  let interruption: string | undefined;
  let hideProgress = (): void => undefined;
  thread.on('message', (message: Message) => {
    if (message.type === 'trouble') return say(message.text);
    if (message.type !== 'start') return void (outcome = message);
    announce((start = message.start), maxSize);
    hideProgress = showProgress(position, spent);
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      thread.postMessage((interruption = `it was interrupted (${signal})`));
      setTimeout(() => void thread.terminate(), GRACE_MS).unref();
    });
  }
  const death = await once(thread, 'exit').then(([code]) => `exit code ${code}`, messageOf);
  hideProgress();

  if (outcome?.type === 'refused') {
    const { DESIGN_COMMANDS, kindOfDesign } = await import('../experiments/design.js');
    const kind = call === 'simulate' && kindOfDesign(source);
    if (!kind) throw new InputError(outcome.problems);
    throw new InputError(
      `${source} is the design of ${kind === 'audit' ? 'an' : 'a'} ${kind}. Run it with: populace ${DESIGN_COMMANDS[kind]} ${typed(source)}`,
    );
  }
  if (outcome?.type === 'failed')
    throw new Error(outcome.message + (outcome.run ? `\nThe ticks before that are in ${outcome.run}.` : ''));
  if (outcome?.type === 'result') {
    const { result, history } = outcome;
    say(...result.notes.slice(start?.notes.length));
    show(json, contractOf(result), () => summaryOf(result, history, start?.tick));
    if (result.unanswered) stopped(`Stopped after tick ${result.ticks}, because ${result.reason}.`);
    else if (result.status === 'stopped')
      stopped(
        `Stopped after tick ${result.ticks}, because ${result.reason}.\n${await goOn(result.run!, result.raise, !!live || result.vacant)}`,
      );
    else if (!json)
      console.error(
        `\nReplay it: populace view ${typed(result.run!)}\nExport it: populace export ${typed(result.run!)} --out ${typed(`${parse(result.run!).name}.csv`)}`,
      );
    if (result.status === 'done' && !json && start?.hasSurveys)
      console.error(`Its surveys: populace survey ${typed(result.run!)}`);

    return;
  }
  interruption ??= outcome?.reason;
  const reason = interruption ?? `the simulation's thread died (${death})`;
  stopped(`Stopped ${start ? `in tick ${position[0]}` : 'before the first tick'}, because ${reason}.`);
  if (start?.run) {
    const { abandon } = await import('../record/writer.js');
    // Quick ticks share a transaction, so the last few can be lost with the thread.
    const last = abandon(start.run, { status: interruption ? 'stopped' : 'failed', reason });
    console.error(`Ticks 0 to ${last} are in ${start.run}.\n${await goOn(start.run)}`);
  } else if (call === 'resume') console.error(await goOn(source));
  if (!interruption) process.exitCode = 1;
}

function announce({ run, tick, agents, ticks, projectedBytes, notes }: Start, cap = USUAL_MAX_BYTES): void {
  say(...notes);
  if (ticks === 0 && tick > 0) return;
  const length = tick > 0 ? `on, up to tick ${counted(tick + ticks)},` : `for up to ${counted(ticks)} ticks`;
  const thinned =
    projectedBytes > cap ? `; to stay near ${readableSize(cap)} it leaves out routine events, and then frames` : '';
  console.error(
    `Running ${counted(agents)} agents ${length} into ${run} (up to about ${readableSize(projectedBytes)}${thinned}).`,
  );
}

/** What --json prints. */
export function contractOf({ run, seed, ticks, agents, turns, hash, seconds, metrics, model }: RunResult) {
  return { run, seed, ticks, agents, turns, hash, seconds, metrics, model };
}

function summaryOf(result: RunResult, history: RunResult['metrics'][], from = 0): string {
  const { run, seed, ticks, agents, turns, hash, seconds, metrics, reason } = result;
  const names = Object.keys(metrics);
  const rows = names.slice(0, MOST_SUMMARY_LINES).map((name) => {
    const values = history.map((tick) => tick[name] ?? null);
    return [`  ${name}`, sparkline(values, 32), `${figure(values[0])} → ${figure(metrics[name])}`];
  });
  const more = names.length > rows.length ? `\n  … and ${counted(names.length - rows.length)} more` : '';
  const spend = result.model.inputTokens > 0 ? `\nModels: ${spendInWords({ ...result.model, cost: result.cost })}` : '';
  const mix = turns > (result.mix.rule ?? 0) ? `\nTurns decided by: ${mixInWords(result.mix)}` : '';
  const span = from > 0 && rows.length > 0 ? `From tick ${counted(from)} on:\n` : '';
  const time = (seconds.setup + seconds.simulate).toFixed(2);
  return `${run}: ${counted(ticks)} ticks, ${counted(agents)} agents, ${counted(turns)} turns in ${time} s.${result.status === 'done' ? ` It ended because ${reason}.` : ''}\nSeed ${seed}, hash ${hash}${mix}${spend}\n\n${span}${aligned(rows)}${more}`.trimEnd();
}
