import { resolve } from 'node:path';

import type { ExecutionOptions } from '../experiments/sweep.js';
import { designInWords } from '../experiments/wording.js';
import { isModulePath } from '../scenario/modules.js';
import { counted } from '../world/problems.js';
import { say } from './printing.js';
import { showProgress } from './progress.js';
import { untilInterrupted } from './stopping.js';

/** A module that --mind names lies where the user is, and not beside the design. */
export const withMindFromHere = <Options extends { mind?: string }>(options: Options): Options =>
  options.mind && isModulePath(options.mind) ? { ...options, mind: resolve(options.mind) } : options;

/** Draws a bar for each sweep that some work begins, and lets Ctrl-C stop it. `onNotes` hears what each has to say first. */
export async function sweeping<Result extends { notes: string[] }>(
  work: (watching: ExecutionOptions) => Promise<Result>,
  onNotes?: typeof say,
): Promise<Result> {
  const [position, spent] = [new Int32Array(2), new Float64Array(4)];
  let hideProgress = (): void => undefined;
  const result = await work({
    signal: untilInterrupted(),
    onNotice: say,
    onTrouble: say,
    onStart({ file, done, runs, notes, layout }) {
      hideProgress();
      onNotes?.(...notes);
      if (done < runs)
        say(`Sweeping ${designInWords(layout)} into ${file}${done > 0 ? `, with ${counted(done)} done` : ''}.`);
      position.set([done, runs - done]);
      hideProgress = showProgress(position, spent, 'run');
    },
    onProgress: ({ done, runs }) => position.set([done, runs - done]),
    onSpend: ({ calls, inputTokens, outputTokens, cost }) => spent.set([calls, inputTokens, outputTokens, cost]),
  }).finally(() => hideProgress());
  say(...result.notes);
  return result;
}
