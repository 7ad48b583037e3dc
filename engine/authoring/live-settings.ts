import type { Rejection } from '../world/rejection.js';

/** What a mechanic can give a setting in mid-run. Text is for a setting that is one of a few words, and is never an expression. */
export type SettingValue = number | boolean | string;

/** A setting of any mechanic, schedule or mind, as it is now. */
export interface LiveSetting {
  /** Why it cannot change in mid-run: there is none of that name, or it is read only at the start. */
  readonly fault?: string;
  readonly type?: 'number' | 'integer' | 'flag' | 'choice';
  /** Missing where it is not set, or is an expression over each agent. */
  readonly value?: SettingValue;
  readonly min?: number;
  readonly max?: number;
}

/** The part of a context that changes settings. Like a write to a table, both throw in a hook that only reads. */
export interface Changing {
  /**
   * Changes a setting of the scenario, such as `ledger.tax`, once this tick is over. A value that the scenario could
   * not have been given is rejected, and changes nothing.
   */
  readonly change: (name: string, value: SettingValue, about?: { cause?: number }) => Rejection | undefined;
  /** The rejection that `change` would give. Both compile the scenario again, so keep them out of every turn's path. */
  readonly changeRefusal: (name: string, value: SettingValue) => Rejection | undefined;
}
