import { resolve } from 'node:path';

import type { CampaignOptions, CampaignResult } from '../experiments/campaign.js';
import { designInWords } from '../experiments/wording.js';
import { isModulePath } from '../scenario/modules.js';
import { counted } from '../world/problems.js';
import { printable, typed } from './printing.js';
import { roughly, showProgress } from './progress.js';
import { onNotice } from './queue.js';
import { modelFlagsOf, spendInWords } from './spend.js';
import { untilInterrupted } from './sweep.js';

export interface CampaignFlags {
  force?: boolean;
  json?: boolean;
  mind?: string;
}

const STOPPED = 3;

export const costInWords = ({ runs, turns, seconds, model }: CampaignResult['cost']): string =>
  [`${counted(runs)} runs`, `${counted(turns)} turns`, roughly(seconds), spendInWords(model)]
    .filter(Boolean)
    .join(', ');

/** Runs a calibration or an audit with a bar for each stage, and prints its result. */
export async function launch<Options extends object, Result extends CampaignResult>(
  { force, json, mind, ...given }: CampaignFlags & Options,
  go: (options: Options & CampaignOptions) => Promise<Result>,
  summaryOf: (result: Result) => string,
): Promise<void> {
  const [position, spent] = [new Int32Array(2), new Float64Array(4)];
  let hideProgress = (): void => undefined;
  const watching: CampaignOptions = {
    ...{ overwrite: force, signal: untilInterrupted() },
    onStart({ file, done, runs, layout }) {
      hideProgress();
      if (done < runs) console.error(printable(`Sweeping ${designInWords(layout)} into ${file}.`));
      position.set([done, runs - done]);
      hideProgress = showProgress(position, spent, 'run');
    },
    onProgress: ({ done, runs }) => position.set([done, runs - done]),
    onSpend: ({ calls, inputTokens, outputTokens, cost }) => spent.set([calls, inputTokens, outputTokens, cost]),
    onNotice,
  };
  const options = { ...(given as Options), mind: mind && isModulePath(mind) ? resolve(mind) : mind, ...watching };
  const result = await go(options).finally(() => hideProgress());
  for (const note of result.notes) console.error(printable(note));
  console.log(json ? JSON.stringify(result) : printable(summaryOf(result)));
  if (result.status === 'done') return;
  const flags = `--out ${typed(result.folder)}${modelFlagsOf({}, result.raise)}`;
  console.error(
    printable(
      `\nStopped, because ${result.reason}.\nGo on with the same command${force ? ' without --force' : ''}, and: ${flags}`,
    ),
  );
  process.exitCode = STOPPED;
}
