import { InputError, messageOf } from '../world/problems.js';

/** What a thread posts. An error loses its class on the way, so `refused` says that it was the user's input. */
export type Report<Value> = { value: Value } | { message: string; refused: boolean };

export const reportOf = (error: unknown): Report<never> => ({
  message: messageOf(error),
  refused: error instanceof InputError,
});

export function valueIn<Value>(report: Report<Value>): Value {
  if ('value' in report) return report.value;
  throw report.refused ? new InputError(report.message) : new Error(report.message);
}
