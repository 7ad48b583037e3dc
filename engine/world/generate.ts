const compiled = new Map<string, unknown>();
const MOST_KEPT = 2_000;

/**
 * Compiles the engine's own generated source, once for each distinct text. Reusing the result keeps the classes that
 * hot code meets the same from one world to the next: fresh ones made the fifth world of a process 7 times slower.
 * Users' text enters the source only through `literal`.
 */
export function generate<Result>(source: string): Result {
  if (!compiled.has(source)) {
    if (compiled.size === MOST_KEPT) compiled.clear();
    // eslint-disable-next-line @typescript-eslint/no-implied-eval
    compiled.set(source, (new Function(`'use strict';\n${source}`) as () => unknown)());
  }
  return compiled.get(source) as Result;
}

export const literal = (value: string | number): string =>
  typeof value === 'number' ? `(${value})` : JSON.stringify(value);
