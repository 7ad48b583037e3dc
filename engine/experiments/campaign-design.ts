import type { z } from 'zod';

import type { Mapping, Path, Source } from '../scenario/source.js';
import type { CampaignOptions, CampaignResult } from './campaign.js';
import { DerivedDesign, readExperiment, type ReadDesign } from './design.js';
import type { Design } from './schema.js';
import { checkOptions } from './sweep.js';

/** Reads a campaign's design with the options that `keys` lists. The other options say how it is carried out. */
export function readCampaign<Schema extends z.ZodType>(
  source: string | Mapping,
  options: CampaignOptions,
  form: { noun: CampaignResult['kind']; schema: Schema; keys: readonly string[] },
): { read: ReadDesign<z.output<Schema>>; execution: CampaignOptions } {
  checkOptions(options, [...form.keys, 'out', 'overwrite']);
  const execution = Object.fromEntries(Object.entries(options).filter(([key]) => !form.keys.includes(key)));
  return { read: readExperiment(source, options, form), execution };
}

/** What a campaign would run at most, as far as that is known before it starts. */
export interface CampaignPlan {
  kind: CampaignResult['kind'];
  name: string;
  scenario: string;
  /** `like` is a sweep whose runs cost what the stage's do. */
  stages: { name: string; runs: number; like: DerivedDesign }[];
  skipped: { name: string; reason: string }[];
  /** The calls that question a model outside any run. */
  probes: number;
  notes: string[];
}

/** A design with the paths of the file that it is made from. `locate` says where in that file a part of it comes from. */
export const derived = (read: ReadDesign<unknown>, design: Design, locate = read.report.locate): DerivedDesign =>
  new DerivedDesign({ file: read.source.file, value: design, locate } satisfies Source);

/** Seeds that no user's run has, so that they are new also to data that were made with `run`. */
export const seedsNamed = (name: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${name}-${at + 1}`);

export const under = (path: Path, ...start: string[]): boolean => start.every((step, at) => path[at] === step);
