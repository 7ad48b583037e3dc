import { InputError, suggest } from '../../world/problems.js';
import { readCampaign, type CampaignPlan } from '../campaign-design.js';
import { Campaign, resultIn, type CampaignOptions, type CampaignResult } from '../campaign.js';
import type { Outcome } from '../outcomes.js';
import type { Sweep } from '../reader.js';
import { checkOf, negligibleOf, notRun, rulingOn, trialOf, type Check, type Ruling, type Trial } from './checks.js';
import { Contrast, type Planned } from './contrast.js';
import { namingsFor } from './probes.js';
import { Questioning } from './questioning.js';
import { audit as schema, CHECKS, PROBES, RERUNS, type AuditDesign, type Auditing, type CheckName } from './schema.js';
import { readRespondents } from './spread.js';

/** The keys of its file that an option can give. */
const KEYS = [
  'set',
  'ticks',
  'mind',
  'seeds',
  'vary',
  'outcome',
  'direction',
  'otherModels',
  'probes',
  'experiment',
  'only',
] as const;

export interface AuditOptions extends CampaignOptions, Partial<Pick<AuditDesign, (typeof KEYS)[number]>> {}

interface Found {
  scenario: string;
  claim: {
    outcome: Outcome;
    group: string | null;
    control: string;
    treatment: string;
    direction: Auditing['direction'];
  };
  seeds: number;
  /** The models by role. */
  models: Record<string, string>;
  /** The size of effect that counted as none. */
  negligible: number;
  /** Every check, in a fixed order. Those that a stopped audit did not reach are `not run`. */
  checks: Check[];
}

export type Audit = CampaignResult<'audit'> & Found;

/** Reads the folder that `audit` wrote. While its status is `running`, the findings are missing. */
export const openAudit = (folder: string): Audit => resultIn(folder, 'audit') as Audit;

function prepared(source: string | AuditDesign, options: AuditOptions, casting: { check: boolean }) {
  const { read, execution } = readCampaign(source, options, { noun: 'audit', schema, keys: KEYS });
  const { design } = read;
  const contrast = new Contrast(read, execution, casting);
  const isWanted = (check: CheckName) => design.only?.includes(check) ?? true;
  const reruns = [
    ...(isWanted('seeds') ? [['seeds', [contrast.withOtherSeeds()]] as const] : []),
    ...RERUNS.filter(isWanted).map((check) => [check, contrast.variantsFor(check)] as const),
  ];
  const respondents = design.respondents && readRespondents(read, contrast.plan);
  const surveys = isWanted('spread') && !!respondents;
  const needsClaim = isWanted('claim') || reruns.length > 0 || surveys;
  return { read, execution, contrast, isWanted, reruns, respondents, surveys, needsClaim };
}

export function planAudit(source: string, options: AuditOptions): CampaignPlan {
  const { read, contrast, isWanted, reruns, surveys, needsClaim } = prepared(source, options, { check: false });
  const { probes, experiment } = read.design;
  const { scenario, seeds } = contrast.prepared.layout;
  const trials = reruns.flatMap(([check, variants]) =>
    variants.map((variant) => ({ ...variant, name: variant.name === check ? check : `${check}: ${variant.name}` })),
  );
  const runs = 2 * seeds.length;
  const calls = { observation: probes, bias: probes, recognition: experiment ? namingsFor(probes) : 0, spread: 0 };
  return {
    ...{ kind: 'audit', name: read.name, scenario },
    stages: [
      { name: 'claim', runs: needsClaim ? runs : 0, like: contrast.claim },
      ...trials.flatMap((trial) => ('design' in trial ? { name: trial.name, runs, like: trial.design } : [])),
    ],
    skipped: trials.flatMap((trial) => ('reason' in trial ? trial : [])),
    probes: PROBES.filter(isWanted).reduce((sum, check) => sum + calls[check], 0),
    notes: [
      ...(trials.length > 0 ? ['The other trials are run only if the claim holds.'] : []),
      ...(surveys ? ['The survey of `spread` is not counted. It takes a call for each respondent and item.'] : []),
    ],
  };
}

/**
 * Tests a claim under other seeds, worlds, prompts and models. `source` is an audit's file, one as an object, or a
 * scenario. Bad input throws an InputError before any run.
 */
export async function audit(source: string | AuditDesign, options: AuditOptions = {}): Promise<Audit> {
  const { read, execution, contrast, isWanted, reruns, respondents, needsClaim } = prepared(source, options, {
    check: true,
  });
  const { design } = read;
  const { scenario, outcomes, arms, seeds, roles } = contrast.prepared.layout;
  const [control, treatment] = arms.map(({ name }) => name);
  const group = design.group === undefined ? null : `${design.group}`;
  const found: Found = {
    ...{ scenario, claim: { outcome: outcomes[0], group, control, treatment, direction: design.direction } },
    ...{ seeds: seeds.length, models: roles, negligible: negligibleOf(design) },
    checks: CHECKS.map((check) =>
      checkOf(check, design, notRun(isWanted(check) ? 'The audit stopped before it.' : 'It was not asked for.')),
    ),
  };
  const keep = (check: CheckName, ruling: Ruling) =>
    (found.checks[CHECKS.indexOf(check)] = checkOf(check, design, ruling));

  const campaign = new Campaign('audit', read, execution);
  async function rerun(check: CheckName, variants: readonly Planned[]): Promise<Check> {
    const trials: Trial[] = [];
    for (const [at, variant] of variants.entries()) {
      const [{ name }, stage] = [variant, variants.length > 1 ? `${check}-${at + 1}` : check];
      if ('reason' in variant) trials.push({ name, finding: null, reason: variant.reason });
      else
        await campaign.stage(stage, variant.design, (sweep) => {
          if (check === 'claim' && group !== null) checkGroup(sweep, group, read.report.locate(['group'], 0));
          trials.push({ name, file: `${stage}.sqlite`, ...trialOf(sweep, design, found.negligible) });
        });
    }
    return keep(check, rulingOn(check, design, trials));
  }

  return campaign.conduct(found, async () => {
    const claim = needsClaim ? await rerun('claim', [{ name: 'as stated', design: contrast.claim }]) : undefined;
    found.negligible = negligibleOf(design, claim?.trials[0]);
    // These cost the least, so a budget that runs out leaves them done.
    const questioning = new Questioning(campaign, design, contrast.prepared, respondents);
    for (const check of PROBES.filter(isWanted)) keep(check, await questioning.run(check));
    for (const [check, variants] of reruns) {
      if (claim!.verdict === 'held' || variants.every((variant) => 'reason' in variant)) await rerun(check, variants);
      else keep(check, notRun('The claim did not hold as stated, so there is no effect to test.'));
    }
  });
}

function checkGroup(sweep: Sweep, group: string, where: string): void {
  const groups = [...new Set(sweep.summaries().flatMap((summary) => summary.group ?? []))];
  if (groups.includes(group) || sweep.cells.every(({ status }) => status === 'failed')) return;
  const advice = groups.length > 0 ? suggest(group, groups) : 'Split the metric with `by`.';
  throw new InputError({ where, message: `no run has a group "${group}". ${advice}` });
}
