import { mindsOf, needsOf, NO_MODEL_ASKED } from '../conduct/models.js';
import { Lineup } from '../models/lineup.js';
import type { ModelOptions } from '../models/options.js';
import { DEFAULT, modelFor } from '../models/roles.js';
import { InputError } from '../world/problems.js';
import type { Layout } from './layout.js';
import type { Prepared } from './prepare.js';
import type { SwitchboardOptions } from './switchboard.js';

/**
 * Gives each condition whose minds ask its models. One gateway serves them all, so a model that only the design names
 * gets a role of its own. With `check`, throws an InputError if a mind would find no model.
 */
export function castModels({ layout, made }: Prepared, options: SwitchboardOptions, { check = true } = {}): string[] {
  const asking = made.map(({ scenario }) => mindsOf(scenario.plan).length > 0);
  const isNamed = !!options.model?.length || made.some(({ model }) => model !== undefined);
  if (!asking.includes(true)) {
    if (made.some(({ model }) => model !== undefined))
      throw new InputError(
        '`model` would change nothing, since every agent follows rules. Add `mind: llm`, or --mind llm.',
      );
    return isNamed ? [NO_MODEL_ASKED] : [];
  }
  // Addresses, prices and keys can be for the roles that are yet to be added.
  const given =
    options.answer && !isNamed
      ? new Map<string, string>()
      : new Lineup({ ...options, baseUrl: undefined, price: undefined, keyEnv: undefined }).roles;
  const named = [...new Set(made.flatMap(({ model }) => (model === undefined || given.has(model) ? [] : model)))];
  layout.roles = Object.fromEntries([...given, ...named.map((model, at) => [`model-${at + 1}`, model] as const)]);
  if (named.length > 0) layout.roles[DEFAULT] ??= named[0];
  const lineup = new Lineup(options, new Map(Object.entries(layout.roles)));
  layout.conditions.forEach((condition, at) => {
    const { scenario, model } = made[at];
    if (!asking[at]) return;
    condition.models = {
      ...Object.fromEntries(given),
      ...(model !== undefined && { [DEFAULT]: given.get(model) ?? model }),
    };
    for (const need of check && !(options.answer && !isNamed) ? needsOf(scenario.plan) : []) {
      const label = modelFor(new Map(Object.entries(condition.models)), need);
      if (label) lineup.modelFor({ ...need, role: roleOf(layout.roles, label) });
      else new Lineup(options).labelFor(need);
    }
  });
  return [];
}

export const roleOf = (roles: Record<string, string>, label: string): string =>
  Object.keys(roles).findLast((role) => roles[role] === label)!;

/** The sweep's models with their servers, if it has any. Throws if the options name others. */
export function lineupOf({ roles }: Layout, options: ModelOptions): Lineup | undefined {
  if (Object.keys(roles).length === 0) return undefined;
  const lineup = new Lineup(options, new Map(Object.entries(roles)));
  const [role, other] = [...lineup.chosen].find(([name, model]) => roles[name] !== model) ?? [];
  if (!role) return lineup;
  throw new InputError(
    `this sweep was begun with ${roles[role] ?? 'other models'}, and cannot go on with ${other}. Leave --model out.`,
  );
}
