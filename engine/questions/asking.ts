import { format, parse } from 'node:path';

import type { Fault } from '../authoring/mind.js';
import { inquireAsync, type Finding, type Inquiry } from '../authoring/prompts/inquiry.js';
import { mostFailures } from '../conduct/options.js';
import { Stopped } from '../master/failure.js';
import { ReplyTally } from '../master/replies.js';
import { outcomeOf } from '../master/surveys/poll.js';
import { NO_SPEND } from '../models/budget.js';
import { openCalls, type Asker, type CallsOptions } from '../models/calls.js';
import { ModelHalt } from '../models/halt.js';
import type { Limits } from '../models/options.js';
import { splitModel } from '../models/providers.js';
import type { Spend } from '../record/calls.js';
import type { Answer } from '../record/waves.js';
import type { Scored } from '../scenario/items.js';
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

interface Sitting {
  /** The name of the model that plays the sitting's role. */
  model: string;
  /** Asks, and counts the outcome among the failures, unless it is a fault that the asker has `expected`. */
  inquire: <Value>(inquiry: Inquiry<Value>, asker: Asker, expected?: readonly Fault[]) => Promise<Finding<Value>>;
}

/** Does some work with a file of calls. There is no result if a budget, a server or too many failures stopped it. */
export async function inSitting<Result>(
  { file, role, consequence }: { file: string | null; role: string; /** Of a failed question. */ consequence: string },
  options: AskingOptions,
  work: (sitting: Sitting) => Promise<Result>,
): Promise<{ result?: Result; asked: Asked }> {
  const tally = new ReplyTally();
  tally.stopPast(mostFailures(options));
  const need = { type: 'chat', role } as const;
  const calls = openCalls(file ?? undefined, { ...options, needs: [need] });
  let result: Result | undefined;
  let ending: Pick<Asked, 'status' | 'reason' | 'raise'> = { status: 'done', reason: null };
  try {
    result = await work({
      model: splitModel(calls.modelFor(need)).name,
      async inquire(inquiry, asker, expected = []) {
        const finding = await inquireAsync((request) => calls.ask(request, asker), inquiry);
        if (!finding.fault || !expected.includes(finding.fault)) tally.add(finding);
        return finding;
      },
    });
  } catch (error) {
    if (!(error instanceof ModelHalt || error instanceof Stopped)) throw error;
    ending =
      error instanceof ModelHalt
        ? { status: 'stopped', reason: error.message, raise: error.raise }
        : { status: 'stopped', reason: `${error.message}, or another file for --calls` };
  } finally {
    await calls.close();
  }
  const notes = [...calls.notes, ...(ending.status === 'done' ? tally.notes(consequence) : [])];
  return { result, asked: { ...ending, calls: file, spend: calls.spend, notes } };
}

/** Fills in each question's `answer`. */
export async function askAll(
  questions: readonly Question[],
  file: string | null,
  options: AskingOptions,
): Promise<Asked> {
  mostFailures(options);
  if (questions.length === 0) return { status: 'done', reason: null, calls: null, spend: NO_SPEND, notes: [] };
  let next = 0;
  const lane = async ({ model, inquire }: Sitting): Promise<void> => {
    while (next < questions.length) {
      const { answer, asker, inquiry } = questions[next++];
      Object.assign(answer, { answered_by: `model ${model}` }, outcomeOf(await inquire(inquiry(), asker)));
    }
  };
  const about = { file, role: questions[0].inquiry().voice.model, consequence: 'Their answers are missing.' };
  const { asked } = await inSitting(about, options, (sitting) =>
    Promise.all(Array.from({ length: LANES }, () => lane(sitting))).finally(() => (next = Infinity)),
  );
  return asked;
}
