import { newRows } from './arena.js';
import type { Column } from './column.js';
import { shown } from './fields.js';
import { suggest } from './problems.js';
import type { Random } from './random.js';
import { shuffle } from './shuffle.js';
import type { Members } from './table.js';
import type { Row, View } from './view.js';

type Measure<Item> = (item: Item) => number | undefined;
type Test<Item> = (item: Item) => boolean | undefined;
type Numeric<Item> = Exclude<
  { [Name in keyof Item]: Item[Name] extends number | undefined ? Name : never }[keyof Item],
  keyof Row
>;
type Labelled<Item> = {
  [Name in keyof Item]: Item[Name] extends string | boolean | undefined ? Name : never;
}[keyof Item];

/**
 * Some agents, or some rows of a table, in a repeatable order. A share or a mean of nobody is `undefined`, and
 * missing values are left out of both. A group is a snapshot: its methods pass over members who have been removed
 * since, but `size`, `at` and `numbers` still count them. `for…of` works, but an index loop or a method is more than twice as fast.
 */
export class Group<Item extends Row = Row> {
  /** @internal */
  constructor(
    /** @internal */ readonly view: View,
    /** @internal */ readonly rows: Int32Array,
    /** @internal */ readonly start: number,
    readonly size: number,
    /** @internal */ readonly weights: Float64Array | undefined,
  ) {}

  at(index: number): Item {
    if (index >>> 0 >= this.size) outside(this.size, index);
    return this.view.at(this.rows[this.start + index]) as Row as Item;
  }

  /** The weight of the tie to the member at `index`: 1 where ties have none. */
  weight(index: number): number {
    return this.weights === undefined ? 1 : this.weights[this.start + index];
  }

  /**
   * One `number` field of the members, for the hottest loops: `numbers('age').at(index)` takes half the time of
   * `at(index).age`. A missing value is NaN.
   */
  numbers(field: Numeric<Item>): Numbers {
    const values = this.view.numbers(field) ?? notNumbers(field, 'number()');
    return new FieldNumbers(values, this.rows, this.start, this.size);
  }

  /** Visits each member that has not been removed in the meantime. */
  forEach(visit: (item: Item, index: number) => void): void {
    for (let index = 0; index < this.size; index++) {
      const item = this.at(index);
      if (item.alive) visit(item, index);
    }
  }

  count(test: Test<Item>): number {
    let count = 0;
    for (let index = 0; index < this.size; index++) count += this.read(index, test) ? 1 : 0;
    return count;
  }

  share(test: Test<Item>): number | undefined {
    return this.mean((item) => {
      const passed = test(item);
      return passed === undefined ? undefined : +passed;
    });
  }

  sum(measure: Measure<Item>): number {
    let sum = 0;
    for (let index = 0; index < this.size; index++) sum += this.read(index, measure) ?? 0;
    return sum;
  }

  mean(measure: Measure<Item>): number | undefined {
    let sum = 0;
    let count = 0;
    for (let index = 0; index < this.size; index++) {
      const value = this.read(index, measure);
      if (value === undefined) continue;
      sum += value;
      count++;
    }
    return count === 0 ? undefined : sum / count;
  }

  /** How many have this label or flag. Faster than `count`, and instant where everyone is exposed to everyone. */
  countOf<Name extends Labelled<Item>>(field: Name, value: Item[Name]): number {
    const column = labelsOf(this.view, field);
    if (column.decoded.length === 0) return this.count((item) => item[field] === value);
    return this.countCode(column, codeOf(this.view, field, column, value));
  }

  /** The share who have this label or flag, among those for whom it is not missing. */
  shareOf<Name extends Labelled<Item>>(field: Name, value: Item[Name]): number | undefined {
    const column = labelsOf(this.view, field);
    const isCoded = column.decoded.length > 0;
    const known = this.living() - (isCoded ? this.countCode(column, 0) : this.countOf(field, undefined as Item[Name]));
    if (known === 0) return undefined;
    return (
      (isCoded ? this.countCode(column, codeOf(this.view, field, column, value)) : this.countOf(field, value)) / known
    );
  }

  /** @internal */
  countCode({ values }: Column, code: number): number {
    const { rows, start, size } = this;
    const { kinds } = this.view;
    let count = 0;
    for (let at = start; at < start + size; at++) count += +(values[rows[at]] === code) & +(kinds[rows[at]] !== 0);
    return count;
  }

  private living(): number {
    const { table } = this.view;
    if (!table.hasRemoved) return this.size;
    return table.kinds.decoded.reduce(
      (count, _, kind) => (kind === 0 ? 0 : count + this.countCode(table.kinds, kind)),
      0,
    );
  }

  find(test: Test<Item>): Item | undefined {
    for (let index = 0; index < this.size; index++) if (this.read(index, test)) return this.at(index);
    return undefined;
  }

  filter(test: Test<Item>): Group<Item> {
    const rows = newRows(this.size);
    const weights = this.weights && new Float64Array(this.size);
    let size = 0;
    for (let index = 0; index < this.size; index++) {
      if (!this.read(index, test)) continue;
      if (weights) weights[size] = this.weight(index);
      rows[size++] = this.rows[this.start + index];
    }
    return new Group(this.view, rows, 0, size, weights);
  }

  /** Those whose `number` or `integer` field lies from `least` to `most`. Several times as fast as `filter`. */
  between(field: Numeric<Item>, least: number, most: number): Group<Item> {
    const { rows, start, view } = this;
    const column = view.properties.get(field as string)?.column;
    if (!['number', 'integer'].includes(column?.layout.field?.type ?? '')) notNumbers(field, 'number() or integer()');
    const { values, blank } = column!;
    const { kinds } = view;
    const chosen = newRows(this.size);
    const weights = this.weights && new Float64Array(this.size);
    let size = 0;
    // Every row is written, and only those that pass are kept, so there is no branch to mispredict.
    for (let at = start; at < start + this.size; at++) {
      const row = (chosen[size] = rows[at]);
      const value = values[row];
      if (weights) weights[size] = this.weights[at];
      size += +(value >= least) & +(value <= most) & +(value !== blank) & +(kinds[row] !== 0);
    }
    return new Group(view, chosen, 0, size, weights);
  }

  map<Result>(convert: (item: Item, index: number) => Result): Result[] {
    const results: Result[] = [];
    this.forEach((item, index) => results.push(convert(item, index)));
    return results;
  }

  /** A random member. With a `test`, a random one of those who pass it. */
  pick(random: Random, test?: Test<Item>): Item | undefined {
    if (this.size === 0) return undefined;
    if (test) return this.filter(test).pick(random);
    const item = this.at(random.below(this.size));
    return item.alive ? item : this.pick(random, () => true);
  }

  /** `count` random members, each of whom may come more than once. */
  picks(random: Random, count: number): Group<Item> {
    const rows = newRows(this.size === 0 ? 0 : count);
    for (let at = 0; at < rows.length; at++) rows[at] = this.rows[this.start + random.below(this.size)];
    return groupOf(this.view, rows);
  }

  /** Up to `count` random members, each at most once and in random order. It takes time for those drawn alone. */
  sample(random: Random, count: number): Group<Item> {
    const rows = newRows(Math.min(count, this.size));
    // Fisher and Yates's shuffle, which keeps only the places that it has disturbed.
    const moved = new Map<number, number>();
    for (let at = 0; at < rows.length; at++) {
      const place = at + random.below(this.size - at);
      rows[at] = this.rows[this.start + (moved.get(place) ?? place)];
      moved.set(place, moved.get(at) ?? at);
    }
    return groupOf(this.view, rows);
  }

  /** The members in random order. Removing one of them would leave the order of the others as it is. */
  shuffled(random: Random): Group<Item> {
    const { table, world } = this.view;
    const { values, width } = table === world.agents ? world.keys : table.ids;
    return groupOf(this.view, shuffle(this.toRows(), values, width, random));
  }

  /** The `count` members with the highest scores, highest first. Equals keep their order; the unscored are left out. */
  top(count: number, score: Measure<Item>): Group<Item> {
    const scores = new Float64Array(this.size).map((_, index) => this.read(index, score) ?? NaN);
    const rows = this.toRows();
    return groupOf(
      this.view,
      highest(scores, count).map((index) => rows[index]),
    );
  }

  slice(from: number, to = this.size): Group<Item> {
    return groupOf(this.view, this.toRows().subarray(from, to));
  }

  /** Sets a field of every member at once: each new value is worked out from the old state. */
  update<Name extends keyof Item>(field: Name, value: (item: Item) => Item[Name]): void {
    const values = this.view.world.reading(() => this.map(value));
    let next = 0;
    this.forEach((item) => (item[field] = values[next++]));
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let index = 0; index < this.size; index++) if (this.at(index).alive) yield this.at(index);
  }

  /** What `use` makes of a member, unless it has been removed. */
  private read<Result>(index: number, use: (item: Item) => Result): Result | undefined {
    const item = this.at(index);
    return item.alive ? use(item) : undefined;
  }

  /** @internal */
  toRows(): Int32Array {
    const { rows, start, size } = this;
    return size === rows.length ? rows : rows.subarray(start, start + size);
  }
}

/** One field of a group's members. */
export interface Numbers {
  readonly size: number;
  at(index: number): number;
}

/** V8 checks at each use that a class declaration has run, and the check forces the calling group onto the heap. */
const FieldNumbers = class implements Numbers {
  constructor(
    private readonly values: Float64Array,
    private readonly rows: Int32Array,
    private readonly start: number,
    readonly size: number,
  ) {}

  /** A check that throws would keep V8 from hoisting anything out of the caller's loop, so a bad index reads nothing. */
  at(index: number): number {
    return this.values[this.rows[index >>> 0 < this.size ? (this.start + index) | 0 : -1]];
  }
};

const labelsOf = (view: View, field: PropertyKey): Column =>
  field === 'kind' ? view.table.kinds : (view.properties.get(field as string)?.column ?? noField(view, field));

const codeOf = (view: View, field: PropertyKey, column: Column, value: unknown): number =>
  value === undefined ? 0 : (column.codes.get(value) ?? unheld(view, field, column, value));

function noField({ properties }: View, field: PropertyKey): never {
  throw new Error(`There is no field ${shown(field)}. ${suggest(String(field), properties.keys())}`);
}

function unheld({ properties }: View, field: PropertyKey, { decoded }: Column, value: unknown): number {
  // A population need not have every label that a mechanic asks about.
  if (properties.get(field as string)?.readOnly) return -1;
  throw new Error(`${shown(field)} is never ${shown(value)}. ${suggest(String(value), decoded.slice(1).map(String))}`);
}

function notNumbers(field: PropertyKey, declarations: string): never {
  throw new Error(`${shown(field)} is not a field that was declared with ${declarations}.`);
}

function outside(size: number, index: number): never {
  throw new RangeError(`A group of ${size} has no member ${index}.`);
}

export const groupOf = <Item extends Row>(view: View, rows: Int32Array): Group<Item> =>
  new Group(view, rows, 0, rows.length, undefined);

export const groupOfMembers = <Item extends Row>(view: View, members: Members): Group<Item> =>
  new Group(view, members.rows, 0, members.size, undefined);

/** The indices of the `count` highest scores, highest first, equals in their order. NaN is left out. */
export function highest(scores: Float64Array, count: number): Int32Array {
  const known = scores.filter((score) => score === score).sort();
  const least = known[Math.max(0, known.length - count)];
  const indices: number[] = [];
  scores.forEach((score, index) => score >= least && indices.push(index));
  return Int32Array.from(indices.sort((a, b) => scores[b] - scores[a] || a - b).slice(0, count));
}
