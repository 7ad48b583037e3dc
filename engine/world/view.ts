import { BLOCK_SHIFT, type Column } from './column.js';
import { accepted, boundsOf, initialOf, MISSING_INTEGER, shown, valuesByCode, type Field } from './fields.js';
import { generate, literal } from './generate.js';
import { suggest } from './problems.js';
import type { Table } from './table.js';
import type { World } from './world.js';

/** A handle on one row of a table. Use it within the call that gave it; to remember a row, store a `reference`. */
export interface Row {
  /** Never reused. */
  readonly id: number;
  /** False once the row has been removed. */
  readonly alive: boolean;
  /** Where the row is stored. It may hold another in a later tick. */
  readonly row: number;
  /** Whether both handles are on the same row. `===` does not tell. */
  is(other: Row | undefined): boolean;
}

export interface Agent extends Row {
  readonly kind: string;
}

/** Names that handles have themselves, and so no field can have. */
export const HANDLE_NAMES = ['id', 'kind', 'alive', 'row', 'is', 'toJSON', 'constructor', '__proto__'];

/** A handle as the engine sees it, with no knowledge of its fields. */
export type Handle = Omit<Agent, 'row'> & { row: number; readonly $: View; [field: string]: unknown };

/** One property of a handle. `field` is what its owner declared, which may be stricter than the column. */
export interface Property {
  name: string;
  column: Column;
  field: Field;
  readOnly?: boolean;
}

/** Makes handles on one table, with some of its columns as properties. */
export interface View {
  readonly world: World;
  readonly table: Table;
  readonly ids: Int32Array;
  readonly kinds: Uint8Array;
  readonly properties: ReadonlyMap<string, Property>;
  /** The views that its references lead to, by table. Whoever makes the views fills this in. */
  readonly targets: Record<string, View>;
  at(row: number): Handle;
  /** The values of a number field. Comparisons, which V8 folds away, and not a look-up. */
  numbers(field: unknown): Float64Array | undefined;
  /**
   * Makes a function from a living row's id to its handle. `rowOf` is asked only once rows have moved from their ids.
   * Each class of view has its own code for it, which V8 can inline however many tables a mechanic has.
   */
  finder(rowOf: (id: number) => number): (id: number) => Handle;
  /** This view's handle on an agent. Each view has its own copy of the code, so that V8 can inline it. */
  readonly own: (agent: Agent) => Handle;
  /** Gives a new row its initial values. */
  initialise(row: number): void;
  /** As `Object.assign` on the row's handle, which takes ten times as long to reach an accessor. */
  assign(row: number, values: object | undefined): Handle;
  bind(): void;
}

const faults = {
  unknown(view: View, name: string): never {
    throw new Error(
      `There is no field "${name}" here. ${suggest(name, view.properties.keys())} A field of the population is declared under \`persona\`.`,
    );
  },
  stranger(): never {
    throw new TypeError('An agent is needed here.');
  },
  missing(name: string): never {
    throw new Error(
      `This agent's "${name}" is missing. Declare it with { optional: true }, or give every agent that is read a value.`,
    );
  },
  /** One call for every fault of a setter keeps it small, and V8 inlines only so many bytes. */
  refuse({ world, properties }: View, name: string, value: unknown): never {
    const { field, readOnly } = properties.get(name)!;
    if (world.frozen) {
      throw new Error(
        `"${name}" was written while the world is read-only. Change it in an action's resolve or in advance.`,
      );
    }
    if (readOnly) throw new Error(`"${name}" belongs to the persona, and a mechanic can only read it.`);
    throw new Error(`${shown(value)} was written to "${name}", which takes ${accepted(field)}.`);
  },
};

/** Source that is true where `value` is in the range of a number or an integer. */
export function fitsSource(field: Field, value: string): string {
  const [min, max] = boundsOf(field).map(literal);
  const whole = field.type === 'integer' ? ` && (${value} | 0) === ${value}` : '';
  return `(${value} >= ${min} && ${value} <= ${max}${whole})`;
}

/** Source for the stored code of a flag or a label. Comparing is faster than a Map while the labels are few. */
export function codeSource(field: Field, value: string, codes: string, otherwise: string): string {
  const values = valuesByCode(field)!.slice(1);
  if (values.length > 8) return `(${codes}.get(${value}) ?? ${otherwise})`;
  return `(${values.map((each, at) => `${value} === ${JSON.stringify(each)} ? ${at + 1} : `).join('')}${otherwise})`;
}

function getterSource({ name, field, column, readOnly }: Property, n: number): string {
  const checked = readOnly && !field.optional;
  const missing = `faults.missing(${literal(name)})`;
  const absent = checked ? missing : 'undefined';
  const stored = `const stored = $.values${n}[row];`;
  switch (column.layout.field!.type) {
    case 'number':
      return checked || field.optional
        ? `${stored} return stored === stored ? stored : ${absent};`
        : `return $.values${n}[row];`;
    case 'integer':
      return `${stored} return stored !== ${MISSING_INTEGER} ? stored : ${field.optional ? 'undefined' : missing};`;
    case 'flag':
      return checked || field.optional
        ? `${stored} return stored !== 0 ? stored === 2 : ${absent};`
        : `return $.values${n}[row] === 2;`;
    case 'category':
      return `return $.column${n}.decoded[$.values${n}[row]] ?? ${absent};`;
    case 'text':
      return `return $.world.texts.read($.values${n}[row]) ?? ${absent};`;
    case 'vector':
      return `const copy = new Array(${column.width});
        for (let at = 0; at < ${column.width}; at++) copy[at] = $.values${n}[row * ${column.width} + at];
        return Object.freeze(copy);`;
    case 'reference':
      return `const target = $.targets[${literal(field.table!)}].at($.values${n}[2 * row]);
        return target.id + 1 === $.values${n}[2 * row + 1] && target.alive ? target : undefined;`;
  }
}

function setterSource({ name, field, column, readOnly }: Property, n: number): string {
  const refuse = `faults.refuse($, ${literal(name)}, value);`;
  if (readOnly) return refuse;
  const mayLack = field.optional || field.type === 'reference';
  const check = (fits: string) =>
    `if ($.world.frozen || !(${fits}${mayLack ? ' || value === undefined' : ''})) return ${refuse}`;
  const orBlank = (stored: string) => (mayLack ? `value === undefined ? ${literal(column.blank)} : ${stored}` : stored);
  switch (field.type) {
    case 'number':
    case 'integer':
      return `${check(`typeof value === 'number' && ${fitsSource(field, 'value')}`)}
        $.values${n}[row] = ${orBlank('value')};`;
    case 'flag':
    case 'category':
      return `const { codes, tally, decoded } = $.column${n}, code = ${codeSource(field, 'value', 'codes', '0')};
        ${check('code !== 0')}
        const kind = $.kinds[row] * decoded.length;
        tally[kind + $.values${n}[row]]--; tally[kind + code]++;
        $.values${n}[row] = code;`;
    case 'text':
      return `${check(`typeof value === 'string'`)}
        $.values${n}[row] = ${orBlank('$.world.texts.codeOf(value)')};`;
    case 'vector':
      return `${check(`value?.length === ${column.width}`)}
        for (let at = 0; at < ${column.width}; at++) if (!Number.isFinite(value[at])) ${refuse}
        for (let at = 0; at < ${column.width}; at++) $.values${n}[row * ${column.width} + at] = value[at];`;
    case 'reference':
      return `${check(`value?.$?.table === $.targets[${literal(field.table!)}].table`)}
        $.values${n}[2 * row] = ${orBlank('value.row')};
        $.values${n}[2 * row + 1] = ${orBlank('value.id + 1')};`;
  }
}

/** Handles are classes with accessors: in an index loop they cost about as much as the typed arrays themselves. */
function viewSource(properties: readonly Property[]): string {
  const each = (source: (property: Property, n: number, name: string) => string): string =>
    properties.map((property, n) => source(property, n, literal(property.name))).join('\n');
  return `
    var faults;
    var Handle = class Handle {
      constructor($, row) { this.$ = $; this.row = row | 0; }
      get id() { return this.$.ids[this.row]; }
      get kind() { return this.$.kindNames[this.$.kinds[this.row]]; }
      get alive() { return this.$.kinds[this.row] !== 0; }
      is(other) { return other !== undefined && other.row === this.row && other.$.table === this.$.table; }
      toJSON() { return this.id; }
      [Symbol.for('nodejs.util.inspect.custom')]() {
        return { id: this.id, ${each((_, __, name) => `${name}: this[${name}],`)} };
      }
      ${each(
        (property, n, name) => `
        get ${name}() { var $ = this.$, row = this.row; ${getterSource(property, n)} }
        set ${name}(value) {
          var $ = this.$, row = this.row;
          ${setterSource(property, n)}
          $.dirty${n}[row >> ${BLOCK_SHIFT}] = 1;
        }`,
      )}
    };
    // Otherwise a misspelt field would read as undefined, or be written to the handle alone, in silence.
    Object.assign(Handle.prototype, { $: undefined, row: 0 });
    Object.setPrototypeOf(Handle.prototype, new Proxy({}, {
      get: (base, name, { $ }) => (name in base || typeof name === 'symbol' || name === 'then' ? base[name] : faults.unknown($, name)),
      set: (_, name, __, { $ }) => faults.unknown($, name),
    }));
    return class View {
      constructor(world, table, properties, targets, given) {
        faults = given;
        this.world = world; this.table = table; this.targets = targets; this.kindNames = table.kinds.decoded;
        this.properties = new Map(properties.map((property) => [property.name, property]));
        ${each((_, n) => `this.column${n} = properties[${n}].column;`)}
        this.own = (agent) => (agent?.$?.table === table ? new Handle(this, agent.row) : faults.stranger());
        this.bind();
      }
      bind() {
        this.ids = this.table.ids.values; this.kinds = this.table.kinds.values;
        ${each((_, n) => `this.values${n} = this.column${n}.values; this.dirty${n} = this.column${n}.dirty;`)}
      }
      at(row) { return new Handle(this, row); }
      numbers(field) {
        ${each(({ column }, n, name) => (column.layout.field!.type === 'number' ? `if (field === ${name}) return this.values${n};` : ''))}
      }
      finder(rowOf) { return (id) => new Handle(this, this.ids[id] === id && this.kinds[id] !== 0 ? id : rowOf(id)); }
      assign(row, values) {
        const handle = new Handle(this, row);
        for (const key in values) {
          const value = values[key];
          switch (key) {
            ${each((_, __, name) => `case ${name}: handle[${name}] = value; break;`)}
            default: handle[key] = value;
          }
        }
        return handle;
      }
      initialise(row) {
        const handle = new Handle(this, row);
        ${each(({ field, readOnly }, _, name) => {
          const initial = readOnly ? undefined : initialOf(field);
          return initial === undefined ? '' : `handle[${name}] = ${JSON.stringify(initial)};`;
        })}
      }
    };`;
}

type ViewClass = new (...parts: [World, Table, readonly Property[], Record<string, View>, typeof faults]) => View;

const classes = new WeakMap<object, ViewClass>();

/** `owner` stands for the shape of `properties`, so that later worlds of one plan skip writing the source. */
export function makeView(
  world: World,
  table: Table,
  properties: readonly Property[],
  owner: object,
  targets: Record<string, View> = {},
): View {
  if (!classes.has(owner)) classes.set(owner, generate<ViewClass>(viewSource(properties)));
  const view = new (classes.get(owner)!)(world, table, properties, targets, faults);
  table.holders.add(view);
  return view;
}

const NO_FIELDS = {};

/** Handles that tell which row is meant, and nothing else of it. */
export const bareView = (world: World, table: Table): View => makeView(world, table, [], NO_FIELDS);
