import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { isDefinition } from '../authoring/definition.js';
import { ENGINE_EVENTS } from '../master/journal.js';
import { blueprintOf } from '../master/pipeline.js';
import type { Header, Level } from '../record/format.js';
import { flowsOf } from '../scenario/flows.js';
import type { Plan } from '../scenario/plan.js';
import { packageRoot } from '../scenario/shipped.js';
import type { World } from '../world/world.js';

export function engineVersion(): string {
  const { version } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as { version: string };
  return version;
}

/** What the stored frames and events of a run depend on. Two runs can share ticks only if it is the same. */
export const shapeOf = ({ stores, fields, eventTypes }: Header): string => JSON.stringify([stores, fields, eventTypes]);

/** A new header, less the occasional tables that a file's header is too old to list. */
export const asOldAs = (kept: Header, made: Header): Header => ({
  ...made,
  stores: made.stores.filter(({ occasional }, at) => !occasional || at < kept.stores.length),
});

/** A study's modules without their code. */
export const modulesNamed = ({ modules }: Plan['study']): Header['study']['modules'] =>
  Object.fromEntries(Object.entries(modules).map(([place, { file, hash }]) => [place, { file, hash }]));

/** What a reader needs to make sense of a run without running any of it. */
export function headerOf(plan: Plan, world: World, level: Level, end: Plan['end']): Header {
  const { study, instances, grid, plane, calendar, fields } = plan;
  const shape = (grid ?? plane)?.shape;
  const outcomes = blueprintOf(plan).outcomes.map(({ owner, name, definition }) => ({
    name: `${instances[owner].name}.${name}`,
    takes: definition.takes ?? {},
  }));
  const local = instances.filter((instance) => instance.local).map(({ name }) => name);
  const named = (_: string, value: unknown) => (isDefinition(value) ? value.name : value);
  return {
    study: {
      ...study,
      document: JSON.parse(JSON.stringify(study.document, named)) as typeof study.document,
      modules: modulesNamed(study),
    },
    ...{ local, level, calendar, end, fields, seed: world.seed, models: [] },
    versions: { populace: engineVersion(), node: process.versions.node },
    stores: world.stores.map(({ name, columns, occasional }) => ({
      name,
      columns: columns.map(({ layout }) => layout),
      ...(occasional && { occasional }),
    })),
    networks: plan.networks.map(({ name, directed, weighted }) => ({ name, directed, weighted })),
    space: shape ? { type: grid ? 'grid' : 'plane', width: shape.width, height: shape.height } : null,
    eventTypes: [...ENGINE_EVENTS, ...outcomes],
    displays: Object.fromEntries(
      instances.flatMap(({ name, definition: { display } }) => (display ? [[name, display]] : [])),
    ),
    flows: flowsOf(plan),
    histograms: plan.metrics.filter(({ measure }) => measure.type === 'histogram').map(({ name }) => name),
  };
}
