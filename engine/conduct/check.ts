import { shortName } from '../expressions/vocabulary.js';
import { Simulation } from '../master/simulation.js';
import type { LoadOptions, Scenario, ScenarioSource } from '../scenario/load.js';
import type { Param } from '../scenario/params.js';
import type { Instance } from '../scenario/plan.js';
import { endOf, scenarioOf } from './options.js';
import { projectedBytes } from './projection.js';

export interface ScenarioSummary {
  name: string;
  description?: string;
  params: Omit<Param, 'uses'>[];
  /** The agents at the start, by kind. */
  agents: Record<string, number>;
  /** The most ticks that it runs. */
  ticks: number;
  stop?: string;
  fields: string[];
  /** The persona fields that no mechanic, expression or metric reads. They change nothing under rules. */
  unreadFields: string[];
  unusedParams: string[];
  exposures: string[];
  mechanics: string[];
  schedule: string[];
  minds: string[];
  metrics: string[];
  interventions: string[];
  /** About how large the run file can get, at each recording level. */
  projectedBytes: { full: number; metrics: number };
  notes: string[];
}

/** Checks a scenario, builds its starting state to find what only the data can show, and sums it up. */
export function checkScenario(
  source: ScenarioSource | Scenario,
  options: LoadOptions & { seed?: string | number; ticks?: number } = {},
): ScenarioSummary {
  const { plan, data } = scenarioOf(source, options);
  const simulation = new Simulation(plan, data, String(options.seed ?? 1), endOf(plan, options));
  const notes = simulation.begin();
  const { stage } = simulation;
  const { study, params, fields, networks, grid, plane } = plan;
  const named = (role: Instance['role']) =>
    plan.instances
      .filter((instance) => instance.role === role)
      .map(({ name, definition }) => (role === 'mechanic' ? name : definition.name));
  const tiesOf = (name: string, directed: boolean) => stage.networks.get(name)!.outward.size / (directed ? 1 : 2);
  return {
    name: study.name,
    description: study.document.description as string | undefined,
    params: params.map(({ uses: _, ...param }) => param),
    agents: Object.fromEntries(plan.kinds.map((kind) => [kind, stage.members([kind]).size])),
    ticks: simulation.ticksLeft,
    stop: plan.stop?.source,
    fields: fields.map((field) => shortName(field, fields)),
    unreadFields: fields
      .filter(({ owner, column }) => owner === 'persona' && !plan.reads.has(column))
      .map(({ name }) => name),
    unusedParams: params.filter(({ uses }) => uses.length === 0).map(({ name }) => name),
    exposures: [
      ...networks.map(({ name, wiring, directed }) => `${name} (${wiring.type}, ${tiesOf(name, directed)} ties)`),
      ...Object.entries({ grid, plane }).flatMap(([name, space]) =>
        space ? `${name} (${space.shape.width} by ${space.shape.height})` : [],
      ),
    ],
    ...{ mechanics: named('mechanic'), schedule: named('schedule'), minds: named('mind') },
    metrics: plan.metrics.map(({ name, by }) => (by ? `${name} by ${by.name}` : name)),
    interventions: plan.interventions.map(({ name }) => name),
    projectedBytes: { full: projectedBytes(simulation, 'full'), metrics: projectedBytes(simulation, 'metrics') },
    notes: [...data.notes, ...notes],
  };
}
