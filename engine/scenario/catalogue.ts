import { mergeParents } from './extends.js';
import { shippedFile, shippedNames } from './shipped.js';
import { readSource } from './source.js';

export interface ScenarioListing {
  name: string;
  description: string;
  params: string[];
}

/** The scenarios that ship with Populace. */
export function listScenarios(): ScenarioListing[] {
  return shippedNames().map((name) => {
    const { description, params } = mergeParents(readSource(shippedFile(name))).value;
    return { name, description: description as string, params: Object.keys(params ?? {}) };
  });
}
