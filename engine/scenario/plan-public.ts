import { findField, shortName, type NamedField } from '../expressions/vocabulary.js';
import { InputError, messageOf, suggest } from '../world/problems.js';
import type { Plan } from './plan.js';
import type { Report } from './report.js';

/** What can be marked public: the agents' fields, and the other parts of a world as its flows name them. */
interface Markable {
  fields: readonly NamedField[];
  parts: readonly string[];
}

/** The parts that an entry of `public` means: a field, else a network or a metric; or `NAME.*`, all of a mechanic. */
export function partsNamed(name: string, { fields, parts }: Markable): string[] {
  const whole = name.endsWith('.*') ? name.slice(0, -2) : undefined;
  if (parts.includes(`mechanic ${whole}`))
    return [
      `mechanic ${whole}`,
      ...fields.filter(({ owner }) => owner === whole).map(({ column }) => `field ${column}`),
    ];
  try {
    const field = findField({ fields }, name);
    if (field) return [`field ${field.column}`];
  } catch (error) {
    throw new InputError(messageOf(error));
  }
  const part = [`exposure ${name}`, `metric ${name}`].find((each) => parts.includes(each));
  if (part) return [part];
  const known = [...fields.map(({ column }) => `field ${column}`), ...parts].flatMap(
    (each) => publicName(each, fields) ?? [],
  );
  const advice = known.includes(`${name}.*`) ? `For all of that mechanic, write ${name}.*` : suggest(name, known);
  throw new InputError(`there is no field, network or metric "${name}" to make public. ${advice}`);
}

/** How `public` names a part, if it can. */
export function publicName(part: string, fields: readonly NamedField[]): string | undefined {
  const [, type, name] = /^(\w+) (.*)$/s.exec(part)!;
  const field = type === 'field' && fields.find(({ column }) => column === name);
  if (field) return shortName(field, fields);
  return type === 'mechanic' ? `${name}.*` : type === 'event' ? undefined : name;
}

/** Refuses an entry of `public` that names nothing. */
export function checkPublic(
  { public: names, fields, instances, networks, grid, plane, metrics }: Plan,
  report: Report,
): void {
  if (report.problems.length > 0) return;
  const parts = [
    ...instances.map(({ name }) => `mechanic ${name}`),
    ...[...networks.map(({ name }) => name), grid && 'grid', plane && 'plane'].flatMap((name) =>
      name ? `exposure ${name}` : [],
    ),
    ...metrics.map(({ name }) => `metric ${name}`),
  ];
  names.forEach((name, index) => report.attempt(['public', index], () => partsNamed(name, { fields, parts })));
}
