import type { EstimateOptions } from '../conduct/estimate.js';
import type { Limits, ModelOptions } from '../models/options.js';
import { distinct } from '../world/lists.js';
import { InputError } from '../world/problems.js';
import { planAudit } from './audit/audit.js';
import { planCalibration } from './calibration/calibrate.js';
import type { CampaignPlan } from './campaign-design.js';
import { kindOfDesign, type DesignOptions } from './design.js';
import { added, estimateSweep, NO_TOTAL, type Total } from './estimate.js';

type Options = Pick<DesignOptions, 'set' | 'ticks' | 'mind'> & { seeds?: number } & ModelOptions;

/** What a calibration or an audit would run at most. */
export interface CampaignOutline extends Omit<CampaignPlan, 'stages'> {
  runs: number;
  stages: { name: string; runs: number }[];
}

export interface CampaignEstimate extends Total {
  runs: number;
  /** Where a model's choices make more turns, as in talk: the same with every chance taken. It is no strict bound. */
  busiest?: Total;
  /** The budget that it would have. */
  limits: Limits;
  notes: string[];
}

function planOf(file: string, options: Options): CampaignPlan {
  const kind = kindOfDesign(file);
  if (kind === 'audit') return planAudit(file, options);
  if (kind === 'calibration') return planCalibration(file, options);
  throw new InputError(`${file} is not the file of an audit or a calibration.`);
}

const runsOf = ({ stages }: CampaignPlan): number => stages.reduce((sum, { runs }) => sum + runs, 0);

/** Checks the file of an audit or a calibration, and every scenario that it makes. It runs nothing. */
export function checkCampaign(file: string, options: Options = {}): CampaignOutline {
  const plan = planOf(file, options);
  return { ...plan, runs: runsOf(plan), stages: plan.stages.map(({ name, runs }) => ({ name, runs })) };
}

/** What an audit or a calibration would ask of models at most, and how long it would take. It calls no model. */
export async function estimateCampaign(
  file: string,
  { latency, ...options }: Options & Pick<EstimateOptions, 'latency'> = {},
): Promise<CampaignEstimate> {
  const plan = planOf(file, options);
  const { set, ticks, mind, seeds, ...models } = options;
  const sweeps = new Map<object, Awaited<ReturnType<typeof estimateSweep>>>();
  let [usual, busiest] = [NO_TOTAL, NO_TOTAL];
  for (const { like, runs } of plan.stages) {
    const sweep = sweeps.get(like) ?? sweeps.set(like, await estimateSweep(like, { ...models, latency })).get(like)!;
    usual = added(usual, sweep, runs / sweep.runs);
    busiest = added(busiest, sweep.busiest ?? sweep, runs / sweep.runs);
  }
  const [first] = sweeps.values();
  // A probe's prompt is a turn's.
  const probes = first.calls > 0 ? plan.probes / first.calls : 0;
  [usual, busiest] = [added(usual, first, probes), added(busiest, first, probes)];
  const notes = [
    ...plan.notes,
    usual.calls > 0 &&
      'Runs were rehearsed with their real prompts and made-up replies, and are taken to go their full length. Reasoning, repairs and retries are left out.',
    usual.cost === null && 'For the cost, add --price IN,OUT, in dollars for a million tokens.',
  ];
  return {
    ...{ ...usual, runs: runsOf(plan), limits: first.limits },
    busiest: busiest.calls > usual.calls ? busiest : undefined,
    notes: distinct(notes.filter((note) => note !== false)),
  };
}
