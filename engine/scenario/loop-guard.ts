import { createRequire } from 'node:module';

import { parse, type AnyNode } from 'acorn';

import { limits } from '../world/limits.js';
import { inserted } from './variable-guard.js';

const LOOPS = ['ForStatement', 'ForInStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement'];

/** The name by which guarded code calls `watchLoop`. */
export const WATCH = '$populaceWatch';

/**
 * Makes each loop of a user's module count its rounds in a local variable, and look at the clock every 1,024th. An
 * endless loop then ends in an ordinary error with its source line, on any thread. No line moves, so the source map
 * still holds. Loops that yield are left alone: the game master limits those itself.
 */
export function guardLoops(code: string): string {
  const { ancestor } = createRequire(import.meta.url)('acorn-walk') as typeof import('acorn-walk');
  const insertions: [offset: number, text: string][] = [];
  const yielding = new Set<AnyNode>();
  const guard = (loop: AnyNode, _: unknown, ancestors: AnyNode[]): void => {
    if (yielding.has(loop)) return;
    const { body } = loop as AnyNode & { body: AnyNode };
    let outer = ancestors.length - 1;
    while (ancestors[outer - 1].type === 'LabeledStatement') outer--;
    insertions.push(
      [ancestors[outer].start, '{let $rounds=0,$since=0;'],
      [body.start, `{if((++$rounds&1023)===0)$since=${WATCH}($since);`],
      [loop.type === 'DoWhileStatement' ? body.end : loop.end, '}'],
      [loop.end, '}'],
    );
  };
  ancestor(parse(code, { ecmaVersion: 'latest' }), {
    ...Object.fromEntries(LOOPS.map((type) => [type, guard])),
    YieldExpression: (_, __, ancestors) => ancestors.forEach((node) => yielding.add(node)),
  });
  // Inner loops are visited first. At one offset, the outer loop's opening must come before the inner one's.
  insertions.reverse().sort(([a, first], [b, second]) => a - b || +(second === '}') - +(first === '}'));
  return inserted(code, insertions);
}

/** Returns when the loop was first seen, or throws if that is too long ago. The clock only ever stops a run. */
export function watchLoop(since: number): number {
  const now = Math.ceil(performance.now());
  const seconds = Number(process.env.POPULACE_LOOP_SECONDS ?? limits.loopSeconds);
  if (since === 0 || now - since < 1_000 * seconds) return since || now;
  throw new Error(
    `A loop has run for ${seconds} seconds and seems endless. If it is only slow, raise POPULACE_LOOP_SECONDS.`,
  );
}
