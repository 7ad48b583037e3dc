/** The game master's refusal of an action. */
export class Rejection {
  constructor(readonly reason: string) {}
}

/** Return this from `resolve`, before changing anything, to refuse an action. The reason is recorded. */
export const reject = (reason: string): Rejection => new Rejection(reason);
