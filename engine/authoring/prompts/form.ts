import { z } from 'zod';

import type { Sees } from '../definition.js';
import type { Field, Fields, List } from '../../world/fields.js';
import type { Json } from '../contexts.js';
import type { Situation } from '../mind.js';

/** The place for one action in a reply. */
export interface Slot {
  /** The index of its situation. */
  situation: number;
  key: string;
  /** The name of doing nothing, where that is allowed. */
  nothing?: string;
  /** The key of each argument, by its name. A reference that can mean only one thing has none. */
  keys: ReadonlyMap<string, string>;
}

/** A reply that has been checked. References are still the words that name them. */
export interface Answer {
  reason: string;
  /** One for each slot. Doing nothing has no action. */
  picks: { action?: string; given: Record<string, unknown> }[];
}

/** The shape of a reply. It depends only on which mechanics are in the turn, and never on what was seen. */
export interface Form {
  slots: readonly Slot[];
  keys: readonly { key: string; holds: 'reasonKey' | 'actionKey' | 'argumentKey' | 'nullableKey' }[];
  /** Flat, with every key required and no bounds, since some servers refuse anything else. */
  schema: Json;
  reply: z.ZodType<Answer>;
}

const known = new WeakMap<object, Map<string, Form>>();

/** `each` is how many actions the agent may take in each mechanic. */
export function formOf(situations: readonly Situation[], each: number): Form {
  // A mechanic's `sees` is one object for as long as its definition holds.
  const owner = situations[0].sees;
  const signature = JSON.stringify([
    each,
    situations.map(({ mechanic, actions }) => [mechanic, actions.map(({ takes }) => identityOf(takes))]),
  ]);
  if (!known.has(owner)) known.set(owner, new Map());
  const forms = known.get(owner)!;
  if (!forms.has(signature)) forms.set(signature, draw(situations, each));
  return forms.get(signature)!;
}

const identities = new WeakMap<object, number>();
let issued = 0;
const identityOf = (value: object): number => identities.get(value) ?? (identities.set(value, ++issued), issued);

type Offer = Pick<Situation['actions'][number], 'name' | 'takes'>;

function draw(situations: readonly Situation[], each: number): Form {
  const places = situations.flatMap(({ actions }, situation) =>
    actions.length === 0 ? [] : Array.from({ length: each }, (_, turn) => ({ situation, turn })),
  );
  const properties: Record<string, Json> = { reason: { type: 'string' } };
  const keys: Form['keys'][number][] = [{ key: 'reason', holds: 'reasonKey' }];
  const offers = situations.map(({ actions }) => actions.map(({ name, takes }) => ({ name, takes })));
  const slots = places.map(({ situation, turn }, at): Slot => {
    const { sees, abstain } = situations[situation];
    const actions = offers[situation];
    const add = (name: string, holds: (typeof keys)[number]['holds'], schema: Json): string => {
      const key = unused(places.length > 1 ? `${name}_${at + 1}` : name, Object.keys(properties));
      properties[key] = schema;
      keys.push({ key, holds });
      return key;
    };
    const names = actions.map(({ name }) => name);
    const nothing = abstain === false && turn === 0 ? undefined : unused('nothing', names);
    const key = add('action', 'actionKey', { type: 'string', enum: nothing ? [...names, nothing] : names });
    const asked = actions.flatMap(({ takes }) => Object.entries(takes).filter(([, field]) => !isImplied(field, sees)));
    const argumentKeys = [...new Set(asked.map(([name]) => name))].map((name) => {
      const fields = asked.flatMap(([other, field]) => (other === name ? [field] : []));
      const always = fields.length === actions.length && fields.every(({ optional }) => !optional);
      return [name, add(name, always ? 'argumentKey' : 'nullableKey', schemaOf(fields, !always))] as const;
    });
    return { situation, key, nothing, keys: new Map(argumentKeys) };
  });
  const schema = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  const readers = slots.map((slot) => readerOf(slot, offers[slot.situation], situations[slot.situation].sees));
  const reply = z.looseObject({ reason: z.string().catch('') }).transform((given, context) => ({
    reason: given.reason,
    picks: readers.map((read) => read(given, context)),
  }));
  return { slots, keys, schema, reply };
}

const unused = (name: string, taken: readonly string[]): string =>
  taken.includes(name) ? unused(`${name}_`, taken) : name;

/** For each observation's shape, the most references that it can hold to each table. */
const counted = new WeakMap<Sees, Map<string, number>>();

/** Whether an argument is a reference that can mean only one thing in the observation, and so is not asked for. */
export function isImplied({ type, table, optional }: Field, sees: Sees): boolean {
  if (type !== 'reference' || optional) return false;
  if (!counted.has(sees)) counted.set(sees, new Map());
  const counts = counted.get(sees)!;
  if (!counts.has(table!)) counts.set(table!, mostReferences(sees, table!));
  return counts.get(table!) === 1;
}

function mostReferences(shape: Field | List | Fields | Sees, table: string): number {
  if (typeof shape.type !== 'string')
    return Object.values(shape as Sees).reduce((sum, inner) => sum + mostReferences(inner, table), 0);
  if (shape.type === 'list') return shape.most * mostReferences(shape.of, table);
  return +(shape.type === 'reference' && shape.table === table);
}

const JSON_TYPES = {
  number: { type: 'number' },
  integer: { type: 'integer' },
  flag: { type: 'boolean' },
  text: { type: 'string' },
  reference: { type: 'string' },
  vector: { type: 'array', items: { type: 'number' } },
};

function schemaOf(fields: readonly Field[], nullable: boolean): Json {
  const labels = [...new Set(fields.flatMap(({ labels }) => labels ?? []))];
  const all = fields.map(({ type }) => (type === 'category' ? { type: 'string', enum: labels } : JSON_TYPES[type]));
  const distinct = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  const anyOf = nullable ? [...distinct, { type: 'null' }] : distinct;
  return anyOf.length === 1 ? anyOf[0] : { anyOf };
}

/** The one of `names` that is meant, whatever its case and the space around it. */
export function meant(given: string, names: readonly string[]): string | undefined {
  const plain = (name: string) => name.trim().normalize().toLowerCase();
  return names.includes(given) ? given : names.find((name) => plain(name) === plain(given));
}

const oneOf = (names: readonly string[]) =>
  z.preprocess(
    (given) => (typeof given === 'string' || typeof given === 'number' ? meant(`${given}`, names) : given),
    z.enum(names, { error: `expected one of ${names.map((name) => JSON.stringify(name)).join(', ')}` }),
  );

/** Bounds are left to the game master: a number out of range is a choice that it refuses. */
function checkerOf({ type, labels, length }: Field): z.ZodType {
  const number = z.preprocess((given) => (typeof given === 'string' && given.trim() ? +given : given), z.number());
  if (type === 'category') return oneOf(labels!);
  if (type === 'vector') return z.array(number).length(length!);
  if (type === 'flag') return z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });
  if (type === 'reference') return z.union([z.string(), z.number().transform(String)], { error: 'expected a name' });
  return type === 'text' ? z.string() : number;
}

/** Checks a slot's action, and then only the arguments which that action takes. */
function readerOf({ key, nothing, keys }: Slot, actions: readonly Offer[], sees: Sees) {
  const checkAction = oneOf([...actions.map(({ name }) => name), ...(nothing ? [nothing] : [])]);
  const checkers = new Map(
    actions.map(({ name, takes }) => [
      name,
      Object.entries(takes).flatMap(([argument, field]) =>
        isImplied(field, sees)
          ? []
          : [[argument, field.optional ? checkerOf(field).nullish() : checkerOf(field)] as const],
      ),
    ]),
  );
  return (reply: Record<string, unknown>, context: z.RefinementCtx): Answer['picks'][number] => {
    const read = <Value>(at: string, checker: z.ZodType<Value>) => {
      const { data, error } = checker.safeParse(reply[at]);
      if (error) context.addIssue({ code: 'custom', path: [at], message: error.issues[0].message });
      return data ?? undefined;
    };
    const action = read(key, checkAction);
    if (action === undefined || action === nothing) return { given: {} };
    const given = checkers.get(action)!.map(([name, checker]) => [name, read(keys.get(name)!, checker)] as const);
    return { action, given: Object.fromEntries(given) };
  };
}
