import type { Exposure } from '../exposure/exposure.js';
import type { Field } from '../world/fields.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';
import type { World } from '../world/world.js';

export type Scalar = string | number | boolean;

/** A column of the agents, as expressions and exports name it. */
export interface NamedField {
  /** The column's name: `owner.name`. */
  column: string;
  /** `persona`, a mechanic's name, `grid` or `plane`. */
  owner: string;
  name: string;
  field: Field;
  /** The kinds of agent that have it. */
  kinds: readonly string[];
  /** Whether the engine works it out, so that nothing else may set it. */
  derived?: boolean;
}

/** Which agents are exposed to which: a named exposure, or everyone of some kinds. */
export type ExposureRef = { name: string } | { everyone: readonly string[] };

/** A call of a mechanic's function. An argument that is not a constant is `undefined`. */
export interface Call {
  owner: string;
  name: string;
  given: (string | number | undefined)[];
  offset: number;
}

/** The names that an expression can use. */
export interface Vocabulary {
  params: Readonly<Record<string, Scalar>>;
  /** The params that stand for a number, and so are read as an expression when they are given as text. */
  numeric: ReadonlySet<string>;
  fields: readonly NamedField[];
  kinds: readonly string[];
  /** The kinds that `count(…)` and its like range over, unless they ask about `kind`. */
  people: readonly string[];
  exposures: ReadonlyMap<string, ExposureRef>;
  /** The mechanic that offers each function. */
  functions: ReadonlyMap<string, string>;
  /** The mechanic whose fields come first, where two have the same name. */
  owner?: string;
  /** Set where the expression is about the whole world and not one agent: the metrics that it can name. */
  metrics?: readonly string[];
  /** Collects the columns that are read. */
  reads: Set<string>;
  onCall?: (call: Call) => void;
}

/** A vocabulary of params alone, which planning then adds to. */
export const emptyVocabulary = (given: Pick<Vocabulary, 'params' | 'numeric'>) => ({
  ...given,
  ...{ fields: [], kinds: [], people: [], exposures: new Map(), functions: new Map(), reads: new Set<string>() },
});

/** Where a mechanic puts one of its functions. That may be after expressions are bound, and again when settings change. */
export interface FunctionSlot {
  held?: {
    run(context: object, agent: Agent, ...given: unknown[]): unknown;
    context(): object;
    members: Members;
    view: View;
  };
}

/** A world, and what expressions reach in it. */
export interface Scene {
  readonly world: World;
  /** Handles with no fields. */
  readonly bare: View;
  exposure(ref: ExposureRef): Exposure;
  members(kinds: readonly string[]): Members;
  metric(name: string): number;
  function(owner: string, name: string): FunctionSlot;
  /** For how many ticks in a row the state has not changed. */
  readonly quiet: number;
}

/** What is wrong with an expression, and how many characters into it. */
export class ExpressionError extends Error {
  constructor(
    message: string,
    readonly offset = 0,
    /** Whether the fault is a name that is not known. */
    readonly unknownName = false,
  ) {
    super(message);
  }
}

/** The field that a bare or qualified name means. */
export function findField(
  { fields, owner }: Pick<Vocabulary, 'fields' | 'owner'>,
  name: string,
  offset = 0,
): NamedField | undefined {
  // Headers are read in lower case, and people type them as their file has them.
  const found = fields.filter((each) =>
    [each.column, each.name].includes(each.owner === 'persona' ? anyCase(each, name) : name),
  );
  const near = found.filter((each) => each.owner === owner || each.owner === 'persona');
  const chosen = near.some((each) => each.owner === owner) ? near : found;
  if (chosen.length <= 1) return chosen.at(0);
  throw new ExpressionError(
    `"${name}" could be ${chosen.map(({ column }) => column).join(' or ')}. Write one of those.`,
    offset,
  );
}

const anyCase = (field: NamedField, name: string): string =>
  field.name === field.name.toLowerCase() ? name.toLowerCase() : name;

/** The shortest name that means this field and no other. */
export const shortName = (field: NamedField, fields: readonly NamedField[]): string =>
  fields.filter(({ name }) => name === field.name).length === 1 ? field.name : field.column;
