import { availableParallelism } from 'node:os';

import { estimate, type EstimateOptions, type Forecast } from '../conduct/estimate.js';
import { simulate } from '../conduct/simulate.js';
import { Lineup } from '../models/lineup.js';
import { limitsOf } from '../models/budget.js';
import type { Limits, ModelOptions } from '../models/options.js';
import { counted } from '../world/problems.js';
import type { DesignOptions, SweepSource } from './design.js';
import type { Layout } from './layout.js';
import { prepare } from './prepare.js';
import { castModels, lineupOf } from './switchboard.js';

/** Checks a design and every scenario that it makes, and runs nothing. */
export function checkSweep(source: SweepSource, options: DesignOptions = {}): { layout: Layout; notes: string[] } {
  const prepared = prepare(source, options);
  return { layout: prepared.layout, notes: prepared.notes };
}

export interface SweepEstimate extends Omit<Forecast, 'ticks'> {
  runs: number;
  seeds: number;
  /** The budget that the sweep would have. */
  limits: Limits;
  /** The most seeds that fit it, if models are asked and their use can be told. */
  seedsThatFit?: number;
  notes: string[];
}

/** Of each kind of condition, so many are played and stand for the rest. */
const MOST_PLAYED = 8;
const FEWEST_USEFUL_SEEDS = 5;

/** What a sweep would ask of models, how long it would take, and how many seeds fit its budget. It calls no model. */
export async function estimateSweep(
  source: SweepSource,
  options: DesignOptions & ModelOptions & Pick<EstimateOptions, 'latency'> = {},
): Promise<SweepEstimate> {
  const prepared = prepare(source, options);
  const { layout, made } = prepared;
  const notes = castModels(prepared, options, { check: false });
  const { conditions, seeds } = layout;
  const lineup = lineupOf(layout, options) ?? new Lineup(options);
  const kinds = new Map<string, number[]>();
  conditions.forEach(({ models }, at) => {
    const kind = JSON.stringify(models ?? null);
    (kinds.get(kind) ?? kinds.set(kind, []).get(kind)!).push(at);
  });
  const perSeed = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0, costAtLimit: 0, seconds: 0 };
  for (const all of kinds.values()) {
    const count = Math.min(all.length, MOST_PLAYED);
    for (let played = 0; played < count; played++) {
      const at = all[Math.floor(((played + 0.5) * all.length) / count)];
      const { models, recipe } = conditions[at];
      const run = { seed: seeds[0], ticks: recipe.ticks };
      let use: Partial<Forecast>;
      if (models) {
        const named = Object.entries(models);
        const price = named.flatMap(([role, model]) => {
          const known = lineup.priceOf(model);
          return known ? `${role}=${known.input},${known.output}` : [];
        });
        const own = named.length > 0 && { model: named.map((entry) => entry.join('=')), price, baseUrl: undefined };
        const forecast = await estimate(made[at].scenario, { ...(options as ModelOptions), ...run, ...own });
        use = forecast.fullLength ?? forecast;
      } else {
        const { setup, simulate: seconds } = (await simulate(made[at].scenario, { ...run, workers: 0 })).seconds;
        use = { seconds: (setup + seconds) / availableParallelism() };
      }
      for (const name of Object.keys(perSeed) as (keyof typeof perSeed)[])
        perSeed[name] += ((use[name] === null ? NaN : (use[name] ?? 0)) * all.length) / count;
    }
  }

  const limits = limitsOf(lineup.limits);
  const { calls, inputTokens, outputTokens, cost, costAtLimit, seconds } = perSeed;
  const { maxCalls = Infinity, maxTokens = Infinity, maxCost } = limits;
  const fit = Math.floor(
    Math.min(
      maxCalls / calls,
      maxTokens / (inputTokens + outputTokens),
      maxCost === undefined ? Infinity : maxCost / cost,
    ),
  );
  const seedsThatFit = calls > 0 && Number.isFinite(fit) ? fit : undefined;
  if (calls > 0)
    notes.push(
      'Runs were rehearsed with their real prompts and made-up replies, and are taken to go their full length. Reasoning, repairs and retries are left out.',
      'Arms share the answers to the same questions, and run side by side, so the sweep may need fewer calls and less time.',
    );
  if (Number.isNaN(cost)) notes.push('For the cost, add --price IN,OUT, in dollars for a million tokens.');
  if (seedsThatFit !== undefined && seedsThatFit < Math.min(seeds.length, FEWEST_USEFUL_SEEDS)) {
    const share =
      Math.min(maxCalls / calls, maxTokens / (inputTokens + outputTokens), (maxCost ?? Infinity) / (cost || 0)) /
      FEWEST_USEFUL_SEEDS;
    notes.push(
      `For ${FEWEST_USEFUL_SEEDS} seeds, cut the agents, ticks or conditions to ${+(100 * share).toPrecision(2)}% of their number, or raise the budget: they need ${counted(calls * FEWEST_USEFUL_SEEDS)} calls.`,
    );
  }
  const total = (value: number) => value * seeds.length;
  const priced = (value: number) => (Number.isNaN(value) ? null : total(value));
  return {
    ...{ runs: total(conditions.length), seeds: seeds.length, calls: Math.round(total(calls)) },
    ...{ inputTokens: Math.round(total(inputTokens)), outputTokens: Math.round(total(outputTokens)) },
    ...{ cost: priced(cost), costAtLimit: priced(costAtLimit), seconds: total(seconds), limits, seedsThatFit, notes },
  };
}
