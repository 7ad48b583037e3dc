import type { Effort, Fault } from '../authoring/mind.js';
import { counted } from '../world/problems.js';
import { Stopped } from './failure.js';

/** How the questions that minds put to models have ended. Those with no valid reply are counted by their fault. */
export type ReplyCounts = Record<'questions' | 'failures' | Fault | 'repairs' | 'shortenings', number>;

export const USUAL_MAX_FAILURES = 0.2;
/** Before this many have failed, a share says too little. */
const FEWEST_FAILURES = 10;

const CAUSES: Record<Fault, { name: string; advice: string }> = {
  malformed: { name: 'malformed', advice: 'Use a stronger model, or a server that enforces JSON Schemas' },
  'cut-off': { name: 'cut off', advice: "Raise `maxOutputTokens` or lower `reasoningEffort` in the scenario's `llm`" },
  refusal: { name: 'refused', advice: 'Reword the premise, or use another model' },
  overflow: { name: 'too long for the context', advice: 'Show less of the persona, or use a larger context' },
};
const FAULTS = Object.keys(CAUSES) as Fault[];

/** Counts since the start of the world. Like a budget, its limit can stop a run but never steers one. */
export class ReplyTally {
  counts: ReplyCounts = {
    ...{ questions: 0, failures: 0, malformed: 0, 'cut-off': 0, refusal: 0, overflow: 0 },
    ...{ repairs: 0, shortenings: 0 },
  };
  private limit = 1;
  private before = { questions: 0, failures: 0 };

  /** Stops the run once more than this share of the questions from now on have failed. */
  stopPast(share: number): void {
    [this.limit, this.before] = [share, { ...this.counts }];
  }

  add({ fault, repaired, overflows }: Effort): void {
    const { counts } = this;
    counts.questions++;
    counts.repairs += +repaired;
    counts.shortenings += fault === 'overflow' ? overflows - 1 : overflows;
    if (!fault) return;
    counts.failures++;
    counts[fault]++;
    const [questions, failures] = [counts.questions - this.before.questions, counts.failures - this.before.failures];
    if (failures < FEWEST_FAILURES || failures <= this.limit * questions) return;
    const [commonest] = FAULTS.toSorted((a, b) => counts[b] - counts[a]);
    throw new Stopped(
      `${this.failed()}, and the limit is a share of ${this.limit}. ${CAUSES[commonest].advice}, and ask anew. These replies are on record, so going on needs a higher --max-failures`,
    );
  }

  /** What the user should hear when the run ends. */
  *notes(consequence = 'Their agents took no action in those turns.'): Iterable<string> {
    const { failures, repairs, shortenings } = this.counts;
    if (failures > 0) yield `${this.failed()}. ${consequence}`;
    if (repairs > 0) yield `Replies that were sent back for repair: ${counted(repairs)}.`;
    if (shortenings > 0) yield `Times that a memory was shortened to fit the model's context: ${counted(shortenings)}.`;
  }

  private failed(): string {
    const { counts } = this;
    const causes = FAULTS.filter((fault) => counts[fault] > 0).map(
      (fault) => `${counted(counts[fault])} ${CAUSES[fault].name}`,
    );
    return `${counted(counts.failures)} of ${counted(counts.questions)} questions got no valid reply (${causes.join(', ')})`;
  }
}
