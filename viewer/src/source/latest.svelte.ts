import { untrack } from 'svelte';
import { messageOf } from './source.js';

/**
 * Keeps the answer to a question that changes. `question` is tracked, and undefined asks nothing. An answer that has
 * been overtaken is still shown: otherwise a slow server would show nothing during playback. Make one in a component.
 */
export class Latest<Question, Value> {
  value = $state.raw<Value>();
  /** The question that `value` answers. */
  asked = $state.raw<Question>();
  failure = $state<string>();
  /** Asks the present question again. */
  readonly refresh: () => void;

  constructor(question: () => Question | undefined, load: (question: Question, before?: Value) => Promise<Value>) {
    // One question is out at a time, and only the last of those put meanwhile follows it. So none piles up or overtakes.
    let [waiting, busy]: [Question[], boolean] = [[], false];
    const drain = async () => {
      for (busy = true; waiting.length > 0;) {
        const asked = waiting.pop()!;
        try {
          [this.value, this.asked, this.failure] = [await load(asked, this.value), asked, undefined];
        } catch (error) {
          this.failure = messageOf(error);
        }
      }
      busy = false;
    };
    this.refresh = () => {
      const asked = question();
      if (asked === undefined) return;
      waiting = [asked];
      if (!busy) void untrack(drain);
    };
    $effect(this.refresh);
  }

  /** The value, unless asking has failed since. */
  get current(): Value | undefined {
    return this.failure ? undefined : this.value;
  }

  /** The value, unless it answers a question that is no longer of use. */
  valueIf(fits: (asked: Question) => boolean): Value | undefined {
    return this.asked !== undefined && fits(this.asked) ? this.value : undefined;
  }

  /** Asks again at intervals, for as long as `wanted` holds and the tab is in sight. */
  poll(milliseconds: number, wanted: () => boolean): this {
    const polling = $derived(wanted());
    $effect(() => {
      if (!polling) return;
      const timer = setInterval(() => document.hidden || this.refresh(), milliseconds);
      return () => clearInterval(timer);
    });
    return this;
  }
}
