import type { Json } from '../authoring/contexts.js';
import type { Call, CallRecord } from '../record/calls.js';

/** Obtains each answer once: it is taken from the record, or from a call for it that is under way. */
export class Once {
  private readonly pending = new Map<string, Promise<string>>();

  constructor(private readonly record: CallRecord) {}

  async answer(
    question: Omit<Call, 'answer' | 'receipt'>,
    obtain: () => Promise<Pick<Call, 'answer' | 'receipt'>>,
  ): Promise<Json> {
    const { key } = question;
    const known = this.record.find(key);
    if (known === undefined && !this.pending.has(key)) {
      const kept = obtain().then((answered) => {
        this.record.keep({ ...question, ...answered });
        this.pending.delete(key);
        return answered.answer;
      });
      this.pending.set(key, kept);
    }
    return JSON.parse(known ?? (await this.pending.get(key)!)) as Json;
  }

  /** Waits for the calls under way, so that they are kept. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.pending.values());
  }
}
