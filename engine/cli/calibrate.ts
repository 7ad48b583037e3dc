import { join, resolve } from 'node:path';

import {
  calibrate as runCalibration,
  type CalibrateOptions,
  type Calibration,
} from '../experiments/calibration/calibrate.js';
import { findingOf, verdictOf } from '../experiments/calibration/findings.js';
import { inWords } from '../experiments/wording.js';
import { counted } from '../world/problems.js';
import { costInWords, launch, type CampaignFlags } from './campaign.js';
import { figure } from './printing.js';
import { tableOf } from './sweep-summary.js';

type Flags = CalibrateOptions & CampaignFlags & { fit?: CalibrateOptions['ranges']; targets?: string };

export const calibrate = (source: string, { fit, targets, ...flags }: Flags): Promise<void> =>
  launch(
    { ...flags, ranges: fit, targets: targets && resolve(targets) },
    (options) => runCalibration(source, options),
    summaryOf,
  );

function summaryOf({
  folder,
  scenario,
  description,
  status,
  candidates,
  accepted,
  estimates,
  fits,
  gain,
  seeds,
  cost,
}: Calibration): string {
  const head = [`${folder}: a calibration of ${scenario}`, description?.trim()];
  const search = `${counted(candidates.length)} points with ${seeds.search} seeds each`;
  const blank = (value: number | null) => (value === null ? '' : figure(value));
  const params = [
    accepted.length === 0
      ? `Nothing fits: none of ${search} is acceptable. The nearest is below.\nThe ranges may be too narrow, the rounds too few, or the model unable to give these data.`
      : `Of ${search}, ${counted(accepted.length)} ${accepted.length === 1 ? 'is' : 'are'} acceptable.`,
    tableOf(
      ['param', 'searched', accepted.length === 0 ? 'nearest' : 'best', 'acceptable', ''],
      estimates.map((each) => [
        ...[each.param, `${figure(each.searched.from)} to ${figure(each.searched.to)}`, figure(each.best)],
        ...[each.acceptable?.map(figure).join(' to ') ?? '', findingOf(each)],
      ]),
    ),
  ];
  const fit = fits && [
    `Root mean square error, with ${seeds.fresh} fresh seeds:`,
    tableOf(
      ['metric', 'targets', 'error', 'allowed', "scenario's own params", 'naive guess', ''],
      fits.map((each) => [
        ...[each.metric, `${each.targets} ${each.heldOut ? 'held out' : 'fitted'}`],
        ...[each.error, each.allowed, each.unfitted, each.naive].map(blank),
        verdictOf(each),
      ]),
    ),
    !fits.some(({ heldOut }) => heldOut) &&
      'No target was held out, so this shows that the model can be fitted, and not that it predicts.',
  ];
  const gained = gain && [
    `${gain.best.outcome}, with ${seeds.fresh} fresh seeds and 95% intervals:`,
    tableOf(
      ["scenario's own params", 'best', 'change'],
      [[inWords(gain.unfitted), inWords(gain.best), inWords(gain.change, true)]],
    ),
  ];
  const foot = [
    `It took ${costInWords(cost)}.`,
    accepted.length > 0 && `To sweep over the acceptable points, give a design rows: ${join(folder, 'accepted.csv')}`,
  ];
  return (status === 'done' ? [head, params, fit ?? gained!, foot] : [head, foot])
    .map((lines) => lines.filter(Boolean).join('\n'))
    .join('\n\n');
}
