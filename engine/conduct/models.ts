import { external } from '../minds/external/index.js';
import { rule } from '../minds/index.js';
import { Gateway, type GatewayOptions } from '../models/gateway.js';
import { Lineup } from '../models/lineup.js';
import { checkModelOptions, type ModelOptions } from '../models/options.js';
import { splitModel } from '../models/providers.js';
import { DEFAULT, EMBEDDING, modelFor, type Need } from '../models/roles.js';
import { answerersIn, ledgerIn, type Casting, type Ledger } from '../record/calls.js';
import type { RunReader } from '../record/reader.js';
import type { Plan } from '../scenario/plan.js';
import { InputError, suggest } from '../world/problems.js';

/** Which models a run asks, tick by tick, and how it reaches them. A replay has only the first. */
export interface Models {
  castings: readonly Casting[];
  connect?(save: (ledger: Ledger) => void): Gateway;
  notes?: string[];
}

type Options = ModelOptions & GatewayOptions & { answer?: unknown };

export const NO_MODEL_ASKED = 'No model is asked, since every agent follows rules. Add --mind llm.';

/** The minds that can ask a model or a program. */
export const mindsOf = ({ instances }: Plan) =>
  instances.filter(({ role, definition }) => role === 'mind' && definition !== rule && definition !== external);

/** What the minds say that they will ask. */
export const needsOf = (plan: Plan): Need[] =>
  mindsOf(plan).flatMap(({ definition, settings }) => definition.asks?.(settings.values) ?? []);

/** Throws an InputError, before anything is written, if a mind would find no model. */
export const modelsForNewRun = (plan: Plan, options: Options): Models => modelsOf(plan, options, [], 0);

/** From `since` on, a fork asks the models that are named now, and otherwise its parent's. Its budget starts anew. */
export const modelsForFork = (plan: Plan, options: Options, castings: readonly Casting[], since: number): Models =>
  modelsOf(
    plan,
    options,
    castings.filter((casting) => casting.since <= since),
    since,
  );

/** A run keeps each model that has answered in it. */
export function modelsForResume(plan: Plan, options: Options, { file, header, database, lastTick }: RunReader): Models {
  const last = header.models.at(-1);
  const since = Math.max(lastTick, last?.since ?? 0);
  const models = modelsOf(plan, options, header.models, since, ledgerIn(database));
  const now = models.castings.at(-1);
  for (const { model, ...need } of now && now !== last ? answerersIn(database, last?.since ?? 0) : []) {
    const other = modelFor(new Map(Object.entries(now!.roles)), need)!;
    if (splitModel(other).name === splitModel(model).name) continue;
    throw new InputError(
      `${file} was run with ${model}, and cannot go on with ${other}. Leave --model out, or make a new run from here: populace fork ${file} --at ${lastTick} --model ${other}`,
    );
  }
  return models;
}

/** A misspelt role would leave its agents to the default model, which may be the dear one. */
function checkRoles(plan: Plan, named: readonly string[]): void {
  if (mindsOf(plan).some(({ definition }) => !definition.asks)) return;
  const roles = [...new Set([DEFAULT, EMBEDDING, ...needsOf(plan).map(({ role }) => role)])];
  const stray = named.find((role) => !roles.includes(role));
  if (stray)
    throw new InputError(`--model names the role "${stray}", which no mind asks for. ${suggest(stray, roles)}`);
}

function modelsOf(plan: Plan, options: Options, before: readonly Casting[], since: number, ledger?: Ledger): Models {
  checkModelOptions(options);
  const isNamed = !!options.model?.length;
  if (mindsOf(plan).length === 0) {
    return { castings: before, notes: isNamed ? [NO_MODEL_ASKED] : [] };
  }
  // A program that answers by itself is not overruled by a model that the user's environment happens to name.
  if (options.answer && !isNamed && before.length === 0) return { castings: before };
  const recorded = before.at(-1)?.roles;
  const lineup = new Lineup(options, new Map(Object.entries(recorded ?? {})));
  checkRoles(plan, [...lineup.chosen.keys()]);
  // A resume or a fork may find every answer on record, so it needs no server until it meets a new question.
  if (!recorded || isNamed || options.baseUrl?.length || options.maxCost !== undefined) {
    const limits = { ...ledger?.limits, ...lineup.limits };
    const named = [...lineup.chosen.keys()].map((role): Need => ({ type: role === EMBEDDING ? role : 'chat', role }));
    for (const need of [...(recorded || !options.answer ? needsOf(plan) : []), ...named]) lineup.modelFor(need, limits);
  }
  const roles = Object.fromEntries(lineup.roles);
  const isSame = [...lineup.roles].every(([role, model]) => recorded?.[role] === model);
  return {
    castings: isSame ? before : [...before.filter((casting) => casting.since < since), { since, roles }],
    connect: (save) => new Gateway(lineup, ledger, save, options),
  };
}
