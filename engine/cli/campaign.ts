import type { CampaignOptions, CampaignResult } from '../experiments/campaign.js';
import { counted } from '../world/problems.js';
import { show, typed } from './printing.js';
import { roughly } from './progress.js';
import { modelFlagsOf } from './going-on.js';
import { spendInWords } from './spend.js';
import { stopped } from './stopping.js';
import { sweeping, withMindFromHere } from './sweeping.js';

export interface CampaignFlags {
  force?: boolean;
  json?: boolean;
  mind?: string;
}

export const costInWords = ({ runs, turns, seconds, model }: CampaignResult['cost']): string =>
  [`${counted(runs)} runs`, `${counted(turns)} turns`, roughly(seconds), spendInWords(model)]
    .filter(Boolean)
    .join(', ');

/** Runs a calibration or an audit with a bar for each stage, and prints its result. */
export async function launch<Options extends object, Result extends CampaignResult>(
  { force, json, ...given }: CampaignFlags & Options,
  go: (options: Options & CampaignOptions) => Promise<Result>,
  summaryOf: (result: Result) => string,
): Promise<void> {
  const options = { ...withMindFromHere(given as Options & CampaignFlags), overwrite: force };
  const result = await sweeping((watching) => go({ ...options, ...watching }));
  show(json, result, summaryOf);
  if (result.status === 'done') {
    if (result.failedRuns > 0 && result.failedRuns === result.cost.runs)
      throw new Error('Every run failed, so nothing was tested.');
    return;
  }
  if (result.unanswered) return stopped(`\nStopped, because ${result.reason}.`);
  const flags = `--out ${typed(result.folder)}${modelFlagsOf({}, result.raise)}`;
  stopped(
    `\nStopped, because ${result.reason}.\nGo on with the same command${force ? ' without --force' : ''}, and: ${flags}`,
  );
}
