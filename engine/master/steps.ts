/**
 * Work that only sometimes waits. As a generator it costs no promise until it does, which matters when every turn is
 * a batch of its own.
 */
export type Steps<Result = void> = Generator<Promise<unknown>, Result, unknown>;

export function* wait<Value>(promise: Promise<Value>): Steps<Value> {
  return (yield promise) as Value;
}

export async function perform<Result>(steps: Steps<Result>): Promise<Result> {
  let next = steps.next();
  while (!next.done) {
    next = await next.value.then(
      (value) => steps.next(value),
      (error: unknown) => steps.throw(error),
    );
  }
  return next.value;
}
