import type { Scalar } from '../expressions/vocabulary.js';

/** What a keyframe holds beside the columns. */
export interface Progress {
  turns: number;
  /** The id of the next event. */
  events: number;
  calls: number;
  quiet: number;
  /** When each intervention is next due. */
  agenda: (number | null)[];
  params: Record<string, Scalar>;
  changes: Record<string, unknown>;
  /** The hash of the history, and of this tick's state alone. */
  history: [number, number];
  state: [number, number];
}

const LEAST_MS = 1_000;
/** Keyframes may take one part in this many of a run's time. */
const TIME_SHARE = 20;

/** Decides when a keyframe is due. This only shapes the file, never the run. */
export class KeyframeTimer {
  private dueAt = 0;
  private dueTick = 0;

  isDue(tick: number): boolean {
    return tick >= this.dueTick && performance.now() >= this.dueAt;
  }

  /** `spacing` is the least number of ticks until the next. */
  taken(tick: number, milliseconds: number, spacing: number): void {
    this.dueAt = performance.now() + Math.max(LEAST_MS, TIME_SHARE * milliseconds);
    this.dueTick = tick + spacing;
  }
}
