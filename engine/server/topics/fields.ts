import { agentFields, type State } from '../../analysis/state.js';
import type { Header } from '../../record/format.js';
import { MISSING_INTEGER, valuesByCode } from '../../world/fields.js';
import { InputError, suggest } from '../../world/problems.js';
import type { FieldListing } from '../protocol.js';

export type AgentField = ReturnType<typeof agentFields>[number];

/** The item with this name, or an error that suggests the nearest. */
export function named<Item extends { name: string }>(items: readonly Item[], name: string, noun: string): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  const known = items.map((item) => item.name);
  throw new InputError(`unknown ${noun} "${name}". ${suggest(name, known)}`);
}

/** The columns that say where agents are. */
export function positionColumns({ space, displays }: Header): string[] {
  const mapped = Object.entries(displays).flatMap(([owner, { map }]) =>
    map ? [`${owner}.${map.x}`, `${owner}.${map.y}`] : [],
  );
  return space ? [...mapped, `${space.type}.x`, `${space.type}.y`] : mapped;
}

export const nameField = (header: Header): AgentField | undefined =>
  agentFields(header).find(
    ({ column, field }) => column === 'persona.name' && ['text', 'category'].includes(field.type),
  );

/** What a display asks for comes first, then the kind if there are several, the mechanics' fields and the persona. */
export function colourFields(header: Header): AgentField[] {
  const left = [...positionColumns(header), 'persona.name'];
  const asked = Object.entries(header.displays).map(([owner, { colour }]) => `${owner}.${colour}`);
  const rank = ({ column, owner }: AgentField) => (asked.includes(column) ? 0 : owner === 'persona' ? 2 : 1);
  return agentFields(header)
    .filter(({ field }) => ['number', 'integer', 'flag', 'category'].includes(field.type) && !field.internal)
    .filter(({ column, field }) => (column === 'kind' ? field.labels!.length > 1 : !left.includes(column)))
    .sort((a, b) => rank(a) - rank(b));
}

export function fieldListing({ name, owner, field }: AgentField): FieldListing {
  const labels = valuesByCode(field)?.slice(1).map(String);
  const about = { name, description: field.description, persona: owner === 'persona' };
  return labels ? { ...about, type: 'category', labels } : { ...about, type: 'number' };
}

/** Fills an array with a column's values for the living agents: numbers, or indices into labels. NaN is missing. */
export function gather<Into extends Float32Array | Float64Array>(
  state: State,
  field: AgentField,
  into: Into,
  rows = state.rows,
): Into {
  const stored = state.values('agents', field.column);
  const coded = valuesByCode(field.field) !== undefined;
  const [missing, shift] = coded ? [0, 1] : [field.field.type === 'integer' ? MISSING_INTEGER : NaN, 0];
  for (let index = 0; index < rows.length; index++) {
    const value = stored[rows[index]];
    into[index] = value === missing ? NaN : value - shift;
  }
  return into;
}

export const valuesOf = (state: State, field: AgentField, rows = state.rows): Float32Array | Float64Array =>
  gather(state, field, new (valuesByCode(field.field) ? Float32Array : Float64Array)(rows.length), rows);

/** At most so many rows, one from each of equal stretches. Its place in the stretch shifts, so no pattern of ids tells. */
export const sampleOf = (rows: Int32Array, most: number): Int32Array =>
  rows.length <= most
    ? rows
    : new Int32Array(most).map((_, at) => rows[Math.floor(((at + ((at * Math.SQRT2) % 1)) * rows.length) / most)]);
