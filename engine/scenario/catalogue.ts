import { mergeParents } from './extends.js';
import { shippedFile, shippedNames, shippedSweep, sweepNames } from './shipped.js';
import { readSource } from './source.js';

export interface ScenarioListing {
  name: string;
  description: string;
  params: string[];
}

/** The sweeps that ship with Populace. */
export const listSweeps = (): { name: string; description: string; scenario: string }[] =>
  sweepNames().map((name) => {
    const { description, scenario } = readSource(shippedSweep(name) ?? name).value as Record<string, string>;
    return { name, description, scenario };
  });

/** The scenarios that ship with Populace. */
export function listScenarios(): ScenarioListing[] {
  return shippedNames().map((name) => {
    const { description, params } = mergeParents(readSource(shippedFile(name))).value;
    return { name, description: description as string, params: Object.keys(params ?? {}) };
  });
}
