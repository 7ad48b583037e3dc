import { rmSync } from 'node:fs';

import { writeTable } from '../../analysis/formats.js';
import type { Path, Pointer } from '../../scenario/source.js';
import { InputError, suggest } from '../../world/problems.js';
import { derived, readCampaign, seedsNamed, under, type CampaignPlan } from '../campaign-design.js';
import { Campaign, resultIn, type CampaignOptions, type CampaignResult } from '../campaign.js';
import { castModels } from '../casting.js';
import type { ReadDesign } from '../design.js';
import { checkSize } from '../points.js';
import { prepare } from '../prepare.js';
import type { Sweep } from '../reader.js';
import type { Design } from '../schema.js';
import { Fitting, outcomeOf, type Fit, type Prediction } from './fitting.js';
import type { Objective } from './objective.js';
import { Optimising, type Gain } from './optimising.js';
import { calibration as schema, type Calibrating, type CalibrationDesign } from './schema.js';
import { estimatesOf, ranked, SCAN_POINTS, search, type Candidate, type Estimate } from './search.js';
import { readTargets, type Target } from './targets.js';

/** The keys of its file that an option can give. */
const KEYS = [
  ...(['set', 'ticks', 'mind', 'ranges', 'targets', 'holdout', 'maximise', 'minimise'] as const),
  ...(['tolerance', 'points', 'rounds', 'seeds', 'freshSeeds'] as const),
] as const;
const POINTS_FOR_EACH_PARAM = 20;

export interface CalibrateOptions extends CampaignOptions, Partial<Pick<CalibrationDesign, (typeof KEYS)[number]>> {}

interface Found {
  scenario: string;
  seeds: { search: number; fresh: number };
  /** Every point that was tried, in order. */
  candidates: Candidate[];
  /** The acceptable points, the best first. `accepted.csv` has the same, for a sweep's `rows`. */
  accepted: Candidate['values'][];
  /** The best point, even if it is not acceptable. Null until the search has ended. */
  best: Candidate['values'] | null;
  estimates: Estimate[];
  /** With targets. */
  fits?: Fit[];
  predictions?: Prediction[];
  /** With `maximise` or `minimise`. */
  gain?: Gain;
}

export type Calibration = CampaignResult<'calibration'> & Found;

/** Reads the folder that `calibrate` wrote. Unless its status is `done`, the findings may be missing. */
export const openCalibration = (folder: string): Calibration => resultIn(folder, 'calibration') as Calibration;

function setUp(source: string | CalibrationDesign, options: CalibrateOptions, casting: { check: boolean }) {
  const { read, execution } = readCampaign(source, options, { noun: 'calibration', schema, keys: KEYS });
  const { ranges, seeds, points = Math.max(4, POINTS_FOR_EACH_PARAM * Object.keys(ranges).length) } = read.design;
  const { scenario, set, mind, model, schedule, with: sections, ticks } = read.design;
  const common = { scenario, set, mind, model, schedule, with: sections, ticks };
  const { objective, targets, notes } = objectiveOf(read, common);
  const locate = (path: Path, pointer: Pointer): string =>
    under(path, 'outcomes')
      ? (targets.find((target) => outcomeOf(target) === path[1])?.where ??
        read.report.locate([read.design.maximise ? 'maximise' : 'minimise', ...path.slice(2)], pointer))
      : read.report.locate(under(path, 'latin') ? path.slice(1) : path, pointer);
  const designOf = (more: Partial<Design>) =>
    derived(read, { ...common, outcomes: objective.outcomes, ...more }, locate);

  checkSize(points * seeds, 'runs');
  const sample = designOf({ latin: { points, ranges }, seeds: 1 });
  const prepared = prepare(sample, {});
  castModels(prepared, options, casting);
  const ends = (['from', 'to'] as const).map((end) =>
    Object.fromEntries(Object.entries(ranges).map(([name, range]) => [name, range[end]])),
  );
  prepare(designOf({ rows: ends, seeds: 1 }), {});
  return { read, execution, points, objective, notes, designOf, sample, scenario: prepared.layout.scenario };
}

export function planCalibration(source: string, options: CalibrateOptions): CampaignPlan {
  const { read, points, notes, sample, scenario } = setUp(source, options, { check: false });
  const { ranges, rounds, seeds, freshSeeds } = read.design;
  const runs = {
    search: rounds * points * seeds,
    scan: SCAN_POINTS * Object.keys(ranges).length * seeds,
    fresh: 2 * freshSeeds,
  };
  const stages = Object.entries(runs).map(([name, runs]) => ({ name, runs, like: sample }));
  return { kind: 'calibration', name: read.name, scenario, stages, skipped: [], probes: 0, notes };
}

/**
 * Searches params to fit observed targets, or to maximise an outcome, and tests the best point on fresh seeds. `source`
 * is a calibration's file, one as an object, or a scenario.
 */
export async function calibrate(
  source: string | CalibrationDesign,
  options: CalibrateOptions = {},
): Promise<Calibration> {
  const { read, execution, points, objective, notes, designOf, scenario } = setUp(source, options, { check: true });
  const { ranges, rounds, seeds, freshSeeds } = read.design;
  const campaign = new Campaign('calibration', read, execution);
  for (const note of notes) campaign.notes.add(note);
  const found: Found = {
    ...{ scenario, seeds: { search: seeds, fresh: freshSeeds } },
    ...{ candidates: [], accepted: [], best: null, estimates: [] },
  };
  return campaign.conduct(found, async () => {
    const [tried, samples]: [Candidate['values'][], unknown[]] = [[], []];
    let failure: string | undefined;
    await search(ranges, { points, rounds }, async (stage, rows) => {
      await campaign.stage(stage, designOf({ rows, seeds: seedsNamed('search', seeds) }), (sweep) => {
        samples.push(...objective.samples(sweep));
        failure ??= sweep.cells.find(({ status }) => status === 'failed')?.reason;
      });
      tried.push(...rows);
      return (found.candidates = objective
        .judge(samples)
        .map((judgement, at) => ({ values: tried[at], ...judgement })));
    });
    const order = ranked(found.candidates);
    const why = failure ? `a run failed (${failure})` : 'a run had no value for an outcome';
    if (order.length === 0) throw new InputError(`no point can be judged, because in each ${why}.`);
    if (order.length < tried.length)
      campaign.notes.add(`${tried.length - order.length} of the ${tried.length} points are left out, because ${why}.`);
    const best = (found.best = order[0].values);
    found.accepted = order.filter(({ acceptable }) => acceptable).map(({ values }) => values);
    found.estimates = estimatesOf(ranges, best, found.accepted);
    await writeAccepted(campaign.file('accepted.csv'), Object.keys(ranges), found.accepted);
    const test = designOf({ arms: { unfitted: {}, best: { set: best } }, seeds: seedsNamed('fresh', freshSeeds) });
    Object.assign(found, await campaign.stage('fresh', test, (sweep) => objective.test(sweep)));
  });
}

function objectiveOf(read: ReadDesign<Calibrating>, common: Design) {
  const { design, report } = read;
  const [aim, other] = (['targets', 'maximise', 'minimise'] as const).filter((key) => design[key] !== undefined);
  if (!aim || other)
    throw new InputError(
      'a calibration takes exactly one of `targets`, `maximise` and `minimise`, in its file or as a flag.',
    );
  const { tolerance } = design;
  let found: {
    objective: Objective<unknown> & { test(sweep: Sweep): Partial<Found> };
    targets: Target[];
    notes: string[];
  };
  if (aim === 'targets') {
    const { layout, made } = prepare(derived(read, { ...common, seeds: 1 }), {});
    const { targets, notes } = readTargets(
      read,
      made[0].scenario.plan,
      layout.outcomes.map(({ name }) => name),
    );
    const metrics = [...new Set(targets.map(({ metric }) => metric))];
    if (typeof tolerance === 'number' && metrics.length > 1)
      report.add(
        ['tolerance'],
        `each metric has its own units. Give one for each, as in { ${metrics[0]}: ${tolerance} }.`,
      );
    for (const name of Object.keys(typeof tolerance === 'object' ? tolerance : {}).filter(
      (each) => !metrics.includes(each),
    ))
      report.add(['tolerance', name], `no target is of "${name}". ${suggest(name, metrics)}`, 'key');
    found = { objective: new Fitting(targets, tolerance), targets, notes };
  } else {
    const given = design[aim]!;
    if (design.holdout) report.add(['holdout'], 'only `targets` can be held out. Remove this.', 'key');
    if (typeof tolerance === 'object') report.add(['tolerance'], 'there is one outcome, so give one number.');
    const entry = typeof given === 'string' ? { final: given } : given;
    if (aim === 'maximise' && entry.until !== undefined)
      report.add(
        [aim],
        'the best runs would never meet the threshold, and so have no time. Aim at a value at a time instead.',
      );
    const name = entry.final ?? entry.peak ?? entry.value ?? entry.change ?? entry.until ?? 'outcome';
    found = {
      objective: new Optimising({ [name]: entry }, aim, tolerance as number | undefined),
      targets: [],
      notes: [],
    };
  }
  report.close();
  return found;
}

/** With no acceptable point there is no file, so that no sweep takes an older one for it. */
async function writeAccepted(file: string, names: string[], points: Candidate['values'][]): Promise<void> {
  if (points.length === 0) return rmSync(file, { force: true });
  const columns = names.map((name) => ({ name, type: 'number' as const }));
  await writeTable({ columns, batches: () => [points.map((point) => names.map((name) => point[name]))] }, 'csv', file);
}
