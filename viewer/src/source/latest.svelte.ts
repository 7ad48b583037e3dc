import { untrack } from 'svelte';
import { latestOnly } from './latestOnly.js';
import { messageOf } from './source.js';

/**
 * Keeps the answer to a question that changes. `question` is tracked, and undefined asks nothing. An answer that has
 * been overtaken is still shown: otherwise a slow server would show nothing during playback. Make one in a component.
 */
export class Latest<Question, Value> {
  value = $state.raw<Value>();
  failure = $state<string>();
  /** Asks the present question again. */
  readonly refresh: () => void;

  constructor(question: () => Question | undefined, load: (question: Question, before?: Value) => Promise<Value>) {
    const ask = latestOnly(async (asked: Question) => {
      try {
        this.value = await load(asked, this.value);
        this.failure = undefined;
      } catch (error) {
        this.failure = messageOf(error);
      }
    });
    this.refresh = () => {
      const asked = question();
      if (asked !== undefined) untrack(() => ask(asked));
    };
    $effect(this.refresh);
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
