import { availableParallelism } from 'node:os';

import { estimate, type EstimateOptions, type Forecast } from '../conduct/estimate.js';
import { simulate } from '../conduct/simulate.js';
import { limitsOf } from '../models/budget.js';
import { Lineup } from '../models/lineup.js';
import type { Limits, ModelOptions } from '../models/options.js';
import { grouped } from '../world/lists.js';
import { counted } from '../world/problems.js';
import { castModels, lineupOf } from './casting.js';
import type { DesignOptions, SweepSource } from './design.js';
import { prepare, type Prepared } from './prepare.js';

export type Total = Omit<Forecast, 'ticks'>;

export interface SweepEstimate extends Total {
  runs: number;
  seeds: number;
  /** Where a model's choices make more turns, as in talk: the same with every chance taken. It is no strict bound. */
  busiest?: Total;
  /** The budget that the sweep would have. */
  limits: Limits;
  /** The most seeds that fit it at their busiest, if models are asked and their use can be told. */
  seedsThatFit?: number;
  notes: string[];
}

/** Of each kind of condition, so many are played and stand for the rest. */
const MOST_PLAYED = 8;
const FEWEST_USEFUL_SEEDS = 5;
export const NO_TOTAL: Total = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0, costAtLimit: 0, seconds: 0 };

/** What a sweep would ask of models, how long it would take, and how many seeds fit its budget. It calls no model. */
export async function estimateSweep(
  source: SweepSource,
  options: DesignOptions & ModelOptions & Pick<EstimateOptions, 'latency'> = {},
): Promise<SweepEstimate> {
  const prepared = prepare(source, options);
  const { layout } = prepared;
  const notes = castModels(prepared, options, { check: false });
  const { conditions, seeds } = layout;
  const lineup = lineupOf(layout, options) ?? new Lineup(options);
  const kinds = grouped(conditions.keys(), (at) => JSON.stringify(conditions[at].models));
  // Of one seed.
  let [usual, busiest] = [NO_TOTAL, NO_TOTAL];
  for (const all of kinds.values()) {
    const count = Math.min(all.length, MOST_PLAYED);
    for (let played = 0; played < count; played++) {
      const at = all[Math.floor(((played + 0.5) * all.length) / count)];
      const [least, most = least] = await forecastsOf(prepared, at, lineup, options);
      usual = added(usual, least, all.length / count);
      busiest = added(busiest, most, all.length / count);
    }
  }

  const limits = limitsOf(lineup.limits);
  const { calls, inputTokens, outputTokens, cost } = busiest;
  const { maxCalls = Infinity, maxTokens = Infinity, maxCost } = limits;
  const room = Math.min(
    maxCalls / calls,
    maxTokens / (inputTokens + outputTokens),
    maxCost === undefined ? Infinity : maxCost / (cost ?? NaN),
  );
  const seedsThatFit = calls > 0 && Number.isFinite(room) ? Math.floor(room) : undefined;
  const isRange = calls > usual.calls;
  if (calls > 0)
    notes.push(
      'Runs were rehearsed with their real prompts and made-up replies, and are taken to go their full length. Reasoning, repairs and retries are left out.',
      'Arms share the answers to the same questions, and run side by side, so the sweep may need fewer calls and less time.',
    );
  if (isRange)
    notes.push(
      "A model's choices can make more turns here. The lower figures are as on rules, and the higher with every such chance taken. The seeds that fit go by the higher.",
    );
  if (cost === null) notes.push('For the cost, add --price IN,OUT, in dollars for a million tokens.');
  if (seedsThatFit !== undefined && seedsThatFit < Math.min(seeds.length, FEWEST_USEFUL_SEEDS))
    notes.push(
      `For ${FEWEST_USEFUL_SEEDS} seeds, cut the agents, ticks or conditions to ${+((100 * room) / FEWEST_USEFUL_SEEDS).toPrecision(2)}% of their number, or raise the budget: they need ${counted(Math.round(calls * FEWEST_USEFUL_SEEDS))} calls.`,
    );
  return {
    ...{ runs: conditions.length * seeds.length, seeds: seeds.length, ...added(NO_TOTAL, usual, seeds.length) },
    ...{ busiest: isRange ? added(NO_TOTAL, busiest, seeds.length) : undefined, limits, seedsThatFit, notes },
  };
}

/** One run of a condition at its full length, and the same at its busiest if that is more. */
async function forecastsOf(
  { layout, made }: Prepared,
  condition: number,
  lineup: Lineup,
  options: ModelOptions,
): Promise<[Partial<Total>, Total?]> {
  const [{ models, recipe }, { scenario }] = [layout.conditions[condition], made[condition]];
  const run = { seed: layout.seeds[0], ticks: recipe.ticks };
  if (!models) {
    const { setup, simulate: seconds } = (await simulate(scenario, { ...run, workers: 0 })).seconds;
    return [{ seconds: (setup + seconds) / availableParallelism() }];
  }
  const named = Object.entries(models);
  const price = named.flatMap(([role, model]) => {
    const known = lineup.priceOf(model);
    return known ? `${role}=${known.input},${known.output}` : [];
  });
  const own = named.length > 0 && {
    model: named.map((entry) => entry.join('=')),
    price,
    baseUrl: undefined,
    keyEnv: undefined,
  };
  const forecast = await estimate(scenario, { ...options, set: undefined, mind: undefined, ...run, ...own });
  return [forecast.fullLength ?? forecast, forecast.busiest];
}

/** A cost that is not known stays so. */
export function added(sum: Total, more: Partial<Total>, times: number): Total {
  const { calls = 0, inputTokens = 0, outputTokens = 0, cost = 0, costAtLimit = 0, seconds = 0 } = more;
  const priced = (before: number | null, each: number | null) =>
    before === null || each === null ? null : before + each * times;
  return {
    calls: Math.round(sum.calls + calls * times),
    inputTokens: Math.round(sum.inputTokens + inputTokens * times),
    outputTokens: Math.round(sum.outputTokens + outputTokens * times),
    cost: priced(sum.cost, cost),
    costAtLimit: priced(sum.costAtLimit, costAtLimit),
    seconds: sum.seconds + seconds * times,
  };
}
