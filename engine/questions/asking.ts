import { format, parse } from 'node:path';

import type { Inquiry } from '../authoring/prompts/inquiry.js';
import { Stopped } from '../master/failure.js';
import { ReplyTally, USUAL_MAX_FAILURES } from '../master/replies.js';
import { byModel } from '../master/surveys/poll.js';
import { NO_SPEND } from '../models/budget.js';
import { openCalls, type Asker, type CallsOptions } from '../models/calls.js';
import { ModelHalt } from '../models/halt.js';
import type { Limits } from '../models/options.js';
import { splitModel } from '../models/providers.js';
import type { Spend } from '../record/calls.js';
import type { Answer } from '../record/waves.js';
import type { Scored } from '../scenario/items.js';
import { InputError } from '../world/problems.js';
import type { QuestionSource } from './file.js';

export interface AskingOptions extends Omit<CallsOptions, 'needs'> {
  /** Where the calls are kept, so that none is paid for twice. By default beside the run, as RUN.FILE.calls. Null keeps none. */
  calls?: string | null;
  /** It stops once more than this share of the questions have got no valid reply. By default, 0.2. */
  maxFailures?: number;
}

/** How the asking ended. Where it was stopped there are no results, and the same call goes on from there. */
export interface Asked {
  status: 'done' | 'stopped';
  reason: string | null;
  /** If the budget stopped it: a limit with which it could go on. */
  raise?: Limits;
  /** The file of calls. */
  calls: string | null;
  /** All that has been spent on that file. */
  spend: Spend;
  notes: string[];
}

export interface Question {
  answer: Pick<Answer, 'answer' | 'value' | 'answered_by' | 'missing'>;
  asker: Asker;
  inquiry: () => Inquiry<Scored>;
}

/** As many as the gateway keeps in flight at most, by default. */
const LANES = 512;

export function callsFile(run: string, source: QuestionSource, usual: string, { calls }: AskingOptions): string | null {
  if (calls !== undefined) return calls;
  const { dir, name } = parse(run);
  return format({ dir, name: `${name}.${typeof source === 'string' ? parse(source).name : usual}.calls` });
}

/** Fills in each question's `answer`. */
export async function askAll(
  questions: readonly Question[],
  file: string | null,
  options: AskingOptions,
): Promise<Asked> {
  const { maxFailures = USUAL_MAX_FAILURES } = options;
  if (!(maxFailures >= 0 && maxFailures <= 1))
    throw new InputError(`the most failures is a share from 0 to 1, such as 0.2, and not ${maxFailures}.`);
  if (questions.length === 0) return { status: 'done', reason: null, calls: null, spend: NO_SPEND, notes: [] };
  const needs = [{ type: 'chat', role: questions[0].inquiry().voice.model }] as const;
  const calls = openCalls(file ?? undefined, { ...options, needs });
  const tally = new ReplyTally();
  tally.stopPast(maxFailures);
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < questions.length) {
      const { answer, asker, inquiry: make } = questions[next++];
      const inquiry = make();
      answer.answered_by = `model ${splitModel(calls.modelFor({ type: 'chat', role: inquiry.voice.model })).name}`;
      Object.assign(answer, await byModel(inquiry, (request) => calls.ask(request, asker), tally));
    }
  };
  let ending: Pick<Asked, 'status' | 'reason' | 'raise'> = { status: 'done', reason: null };
  try {
    await Promise.all(Array.from({ length: LANES }, lane));
  } catch (error) {
    if (!(error instanceof ModelHalt || error instanceof Stopped)) throw error;
    ending =
      error instanceof ModelHalt
        ? { status: 'stopped', reason: error.message, raise: error.raise }
        : { status: 'stopped', reason: `${error.message}, or another file for --calls` };
  } finally {
    next = Infinity;
    await calls.close();
  }
  const notes = [...calls.notes, ...(ending.status === 'done' ? tally.notes('Their answers are missing.') : [])];
  return { ...ending, calls: file, spend: calls.spend, notes };
}
