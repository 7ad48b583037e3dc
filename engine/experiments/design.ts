import { dirname, parse, resolve } from 'node:path';

import { Report } from '../scenario/report.js';
import { findScenario, shippedSweep } from '../scenario/shipped.js';
import {
  checked,
  isMapping,
  readSource,
  type Mapping,
  type Path,
  type Pointer,
  type Source,
} from '../scenario/source.js';
import { InputError } from '../world/problems.js';
import { design as schema, type Design } from './schema.js';

/** A design's file, the name of a shipped sweep, a design as an object, or a scenario to sweep with `vary`. */
export type SweepSource = string | Design;

/** What the command line adds to a design, or puts in place of its own. */
export type DesignOptions = Partial<
  Pick<Design, 'set' | 'vary' | 'seeds' | 'ticks' | 'mind' | 'branch' | 'baseline' | 'outcomes'>
>;

const FLAGS = {
  ...{ set: '--set', vary: '--vary', outcomes: '--outcome', seeds: '--seeds', ticks: '--ticks' },
  ...{ mind: '--mind', branch: '--branch', baseline: '--baseline' },
} satisfies Record<keyof DesignOptions, string>;
export const DESIGN_OPTIONS = Object.keys(FLAGS);

export interface ReadDesign {
  design: Design;
  name: string;
  /** The design's own file, or what stands for it. */
  source: Source;
  /** What its paths are relative to. */
  folder: string;
  report: Report;
  /** The files that the design itself was read from. */
  files: string[];
}

/** A design is told from a scenario by naming one, or by having arms or factors. */
const isDesign = (value: Mapping): boolean => ['scenario', 'arms', 'vary', 'seeds'].some((key) => key in value);

const sourceNamed = (name: string): Source => readSource(shippedSweep(name) ?? findScenario(name, '.'));

/** Whether a path or a shipped name is a sweep's design, and not a scenario. */
export function namesDesign(name: string): boolean {
  try {
    return isDesign(sourceNamed(name).value);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function readDesign(given: SweepSource, options: DesignOptions): ReadDesign {
  const standIn = (value: Mapping) =>
    checked({ file: resolve('sweep'), value, locate: (path) => ['sweep', ...path].join('.') });
  const named = typeof given === 'string' ? sourceNamed(given) : standIn(given);
  const source = typeof given === 'string' && !isDesign(named.value) ? standIn({ scenario: given }) : named;
  const added = Object.entries(options).filter(([key, value]) => key in FLAGS && value !== undefined);
  const value = { ...source.value };
  for (const [key, entry] of added)
    value[key] =
      ['set', 'vary'].includes(key) && isMapping(value[key]) ? { ...value[key], ...(entry as Mapping) } : entry;
  const locate = (path: Path, pointer: Pointer): string => {
    const [key, name] = path;
    const entry: unknown = added.find(([other]) => other === key)?.[1];
    if (entry === undefined || (isMapping(entry) && name !== undefined && !(name in entry)))
      return source.locate(path, pointer);
    return `${FLAGS[key as keyof typeof FLAGS]} ${name ?? ''}`.trim();
  };
  const report = new Report(locate);
  const design = report.parse(schema, value, []);
  report.close();
  return {
    design: design!,
    name: parse(named.file).name,
    source,
    folder: dirname(source.file),
    report,
    files: [source.file],
  };
}
