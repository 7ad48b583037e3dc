import { verify as verifyRun, type Verdict, type VerifyOptions } from '../conduct/verify.js';
import { counted } from '../world/problems.js';
import { printable } from './printing.js';
import { showProgress } from './progress.js';

export async function verify(file: string, { json, ...options }: VerifyOptions & { json?: boolean }): Promise<void> {
  const position = new Int32Array(2);
  const hideProgress = showProgress(position);
  // What a user's module prints is no result.
  console.log = console.error;
  const verdict = await verifyRun(file, {
    ...options,
    onTick: ({ tick, ticksLeft }) => position.set([tick, Math.min(ticksLeft, 0x7fffffff)]),
  }).finally(hideProgress);
  process.stdout.write(`${json ? JSON.stringify(verdict) : printable(sentenceOf(verdict))}\n`);
  if (verdict.verdict !== 'identical') process.exitCode = 1;
}

function sentenceOf(verdict: Verdict): string {
  const { run, ticks, hash } = verdict;
  switch (verdict.verdict) {
    case 'identical':
      return `identical: ticks 0 to ${counted(ticks)} of ${run} came out the same again, with the hash ${hash}.`;
    case 'different':
      return `different: first at tick ${verdict.tick}, in ${verdict.field}: ${verdict.detail}.`;
    case 'cannot check':
      return `cannot check ${run}: ${verdict.reason}`;
  }
}
