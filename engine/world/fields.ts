declare const valueType: unique symbol;

/** A declared value: a column of a table, an argument of an action, or part of an observation. It is plain data. */
export interface Field<Value = unknown> {
  readonly type: 'number' | 'integer' | 'flag' | 'category' | 'text' | 'reference' | 'vector';
  /** Whether the value can be missing. A missing value reads as `undefined`. */
  readonly optional?: boolean;
  readonly initial?: number | boolean | string;
  readonly description?: string;
  readonly internal?: boolean;
  readonly min?: number;
  readonly max?: number;
  readonly labels?: readonly string[];
  /** What the codes of a number stand for, as in a survey's codebook. */
  readonly valueLabels?: Readonly<Record<string, string>>;
  /** For a number that only names a group, such as a household. */
  readonly nominal?: boolean;
  /** The table that a reference points into. */
  readonly table?: string;
  readonly length?: number;
  readonly [valueType]?: Value;
}

export type Fields = Readonly<Record<string, Field>>;

/** A bounded list in an observation. */
export interface List<Item extends Field | Fields = Field | Fields> {
  readonly type: 'list';
  readonly of: Item;
  readonly most: number;
}

interface Options<Value, Optional extends boolean> {
  /** The value that a new row starts with. Without it: missing if optional, else zero, false or the first label. */
  initial?: Value;
  optional?: Optional;
  description?: string;
  /** For bookkeeping, such as the number of a row. The viewer shows it only in its tables. */
  internal?: boolean;
}

type Bounded<Optional extends boolean> = Options<number, Optional> & { min?: number; max?: number };
type Maybe<Value, Optional extends boolean> = Optional extends true ? Value | undefined : Value;

/** Marks, in types alone, a reference into `Table`. It reads as a handle on that table's row. */
export interface Reference<Table extends string> {
  readonly referenceInto: Table;
}

/** A vector as it is read. To change it, assign a whole new one. */
export type Vector = ArrayLike<number> & Iterable<number>;

/** Expressions write `integer(0, 10)`, and here that would otherwise be a field with no bounds. */
function bounded<Given>(options: Given): Given {
  if (typeof options === 'number') throw new TypeError('Give the bounds of a field as { min: 0, max: 10 }.');
  return options;
}

/** A finite 64-bit number. */
export const number = <Optional extends boolean = false>(
  options?: Bounded<Optional>,
): Field<Maybe<number, NoInfer<Optional>>> => ({ type: 'number', ...bounded(options) });

/** A whole number within ±2,147,483,647. */
export const integer = <Optional extends boolean = false>(
  options?: Bounded<Optional>,
): Field<Maybe<number, NoInfer<Optional>>> => ({ type: 'integer', ...bounded(options) });

/** True or false. */
export const flag = <Optional extends boolean = false>(
  options?: Options<boolean, Optional>,
): Field<Maybe<boolean, NoInfer<Optional>>> => ({ type: 'flag', ...options });

/** One of a few labels. Under `persona`, leave the labels out to accept those that the population has. */
export const category = <const Label extends string = string, Optional extends boolean = false>(
  labels?: readonly Label[],
  options?: Options<NoInfer<Label>, Optional>,
): Field<Maybe<NoInfer<Label>, NoInfer<Optional>>> => ({ type: 'category', labels, ...options });

/** Any text. Each distinct text is stored once. */
export const text = <Optional extends boolean = false>(
  options?: Options<string, Optional>,
): Field<Maybe<string, NoInfer<Optional>>> => ({ type: 'text', ...options });

/** An agent, or a row of one of the mechanic's tables. In a table, it reads as missing once its target is removed. */
export const reference = <const Table extends string = 'agents', Optional extends boolean = false>(
  table?: Table,
  options?: Omit<Options<never, Optional>, 'initial'>,
): Field<Maybe<Reference<NoInfer<Table>>, NoInfer<Optional>>> => ({
  type: 'reference',
  table: table ?? 'agents',
  ...options,
});

/** A fixed count of finite numbers, all zero at first. */
export const vector = (length: number, options?: { description?: string }): Field<Vector> => ({
  type: 'vector',
  length,
  ...options,
});

/** Up to `most` values or records, for `sees`. */
export const list = <const Item extends Field | Fields>(of: Item, most: number): List<Item> => ({
  type: 'list',
  of,
  most,
});

/** The least 32-bit integer stands for a missing one. */
export const MISSING_INTEGER = -0x80000000;

/** Text that has been a property's name is compared by identity, and not letter by letter. */
const interned = (label: string): string => Object.keys({ [label]: 0 })[0];

/** The values of a flag or a category by their stored code, of which 0 is missing. Other fields have none. */
export function valuesByCode(field: Field): readonly (string | boolean | undefined)[] | undefined {
  if (field.type === 'flag') return [undefined, false, true];
  return field.type === 'category' ? [undefined, ...(field.labels ?? []).map(interned)] : undefined;
}

/** The least and the greatest value that a number or an integer may take. */
export function boundsOf({ type, min, max }: Field): [number, number] {
  const widest = type === 'integer' ? 0x7fffffff : Number.MAX_VALUE;
  return [Math.max(min ?? -widest, -widest), Math.min(max ?? widest, widest)];
}

export function initialOf(field: Field): number | boolean | string | undefined {
  if (field.initial !== undefined || field.optional) return field.initial;
  if (field.type === 'number' || field.type === 'integer') {
    const [min, max] = boundsOf(field);
    return Math.min(Math.max(0, min), max);
  }
  return { flag: false, category: field.labels?.[0], text: '', reference: undefined, vector: undefined }[field.type];
}

/** What a field accepts, in words, for messages. */
export function accepted({ type, min, max, labels, length, table }: Field): string {
  if (type === 'flag') return 'true or false';
  if (type === 'text') return 'text';
  if (type === 'category') return labels ? `one of ${labels.join(', ')}` : 'a category';
  if (type === 'vector') return `${length} finite numbers`;
  if (type === 'reference') return table === 'agents' ? 'an agent' : `a row of ${table}`;
  const noun = type === 'integer' ? 'a whole number' : 'a finite number';
  if (min !== undefined && max !== undefined) return `${noun} from ${min} to ${max}`;
  if (min !== undefined) return `${noun} of at least ${min}`;
  return max === undefined ? noun : `${noun} of at most ${max}`;
}

/** A value as a message shows it. */
export const shown = (value: unknown): string => (typeof value === 'string' ? JSON.stringify(value) : String(value));
