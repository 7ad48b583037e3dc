import type { z } from 'zod';

import type { Instance } from '../../scenario/plan.js';
import { mapInstances } from '../../scenario/plan-settings.js';
import { Replaceable } from '../../authoring/replaceable.js';
import { isMapping, type Path } from '../../scenario/source.js';
import type { Content } from '../markup.js';
import { aside, code, described, listed, paragraphs, table, under } from './blocks.js';
import { namesOf, typeOf, written } from './written.js';

/** A description may lie beneath a default, or on either side of a transform. */
function meaningOf(schema: z.ZodType | undefined): string | undefined {
  if (!schema) return undefined;
  const { innerType, in: before, out } = schema.def as Partial<Record<'innerType' | 'in' | 'out', z.ZodType>>;
  return schema.description ?? meaningOf(innerType) ?? meaningOf(before) ?? meaningOf(out);
}

/** One mechanic, stage or mind, from its declarations. `paramsAt` names the params that a setting follows. */
export function submodel(
  { name, role, definition, settings, starts, path, uses }: Instance,
  paramsAt: (path: Path) => string[],
): Content {
  const own =
    role === 'mechanic' && name !== definition.name ? `${name}, a ${definition.name}` : definition.name || name;
  const parts: Content[] = [];
  mapInstances<Replaceable>(Replaceable, settings.values, ({ value }) => {
    const { description } = value as { description?: string };
    if (description) parts.push([`Its ${value.role} is `, code(value.name), `. ${description}`]);
  });
  const values = Object.entries(settings.values).filter(
    ([, value]) => value !== undefined && !(isMapping(value) && Object.keys(value).length === 0),
  );
  const outcomes = (kind: string, declared: typeof definition.actions) =>
    Object.entries(declared).map(([action, { description, takes }]) => [
      code(action),
      kind,
      namesOf(takes),
      described(description),
    ]);
  const needs = Object.entries(uses).map(([key, need]) => code('instance' in need ? need.instance : key));
  return under(
    4,
    `${own} (${role})`,
    paragraphs(described(definition.description) ?? 'Its author gave no description.', ...parts),
    aside(needs.length > 0 && ['It uses: ', listed(needs), '.']),
    table(
      ['Setting', 'At the start', 'From param', 'Meaning'],
      values.map(([key, value]) => [
        code(key),
        [written(value), settings.perAgent.some((each) => each.key === key) && ', for each agent'],
        listed(paramsAt([...path, key]).map(code)),
        described(meaningOf(definition.settings.shape[key] as z.ZodType | undefined)),
      ]),
    ),
    table(
      ['What an agent sees', 'Type', 'Meaning'],
      Object.entries(definition.sees).map(([key, field]) => [
        code(key),
        typeOf(field),
        'description' in field && described(field.description),
      ]),
    ),
    table(
      ['Action', 'Kind', 'Takes', 'Meaning'],
      [...outcomes('chosen', definition.actions), ...outcomes('not chosen', definition.happenings)],
    ),
    aside(
      starts.length > 0 && [
        'The scenario gives starting values to: ',
        listed(starts.map(({ field }) => code(field.name))),
        '.',
      ],
    ),
  );
}
