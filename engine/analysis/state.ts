import { shortName, type NamedField } from '../expressions/vocabulary.js';
import type { Header } from '../record/format.js';
import type { Values } from '../world/column.js';
import { MISSING_INTEGER, valuesByCode, type Field } from '../world/fields.js';
import { relationNames } from '../world/relation.js';
import type { Extent } from '../world/store.js';
import { decodeText } from '../world/texts.js';

export type Cell = string | number | boolean | null;

/** The world at one tick, from a run file or from a replay. It holds only until another tick is read. */
export class State {
  private livingRows: Int32Array | undefined;

  constructor(
    readonly header: Header,
    readonly tick: number,
    readonly time: number,
    readonly extents: readonly Extent[],
    readonly read: (store: number, column: number) => Values,
  ) {}

  values(store: string, column: string): Values {
    const at = this.header.stores.findIndex(({ name }) => name === store);
    return this.read(
      at,
      this.header.stores[at].columns.findIndex(({ name }) => name === column),
    );
  }

  /** The rows of the living agents, in the order of their ids. */
  get rows(): Int32Array {
    return (this.livingRows ??= this.rowsOf('agents'));
  }

  /** The same, of any table. */
  rowsOf(store: string): Int32Array {
    const [kinds, ids] = ['kind', 'id'].map((column) => this.values(store, column));
    const all = new Int32Array(kinds.length);
    let count = 0;
    let ordered = true;
    for (let row = 0; row < kinds.length; row++) {
      if (kinds[row] === 0) continue;
      ordered &&= count === 0 || ids[all[count - 1]] < ids[row];
      all[count++] = row;
    }
    const rows = all.subarray(0, count);
    return ordered ? rows : rows.sort((a, b) => ids[a] - ids[b]);
  }

  /** Reads the text that a code stands for. */
  texts(): (code: number) => string | null {
    const [bytes, ends] = [
      this.values('text bytes', 'bytes') as Uint8Array,
      this.values('texts', 'ends') as Int32Array,
    ];
    return (code) => decodeText(bytes, ends, code) ?? null;
  }

  /** Reads one field of a table as people see it. A reference is its target's id, and a vector is JSON. */
  reader({ column, field }: Pick<NamedField, 'column' | 'field'>, store = 'agents'): (row: number) => Cell {
    const values = this.values(store, column);
    switch (field.type) {
      case 'number':
        return (row) => (Number.isNaN(values[row]) ? null : values[row]);
      case 'integer':
        return (row) => (values[row] === MISSING_INTEGER ? null : values[row]);
      case 'flag':
      case 'category': {
        const decoded = valuesByCode(field)!;
        return (row) => decoded[values[row]] ?? null;
      }
      case 'text': {
        const textOf = this.texts();
        return (row) => textOf(values[row]);
      }
      case 'reference': {
        const table =
          field.table === 'agents' ? 'agents' : `${(store === 'agents' ? column : store).split('.')[0]}.${field.table}`;
        const [ids, kinds] = ['id', 'kind'].map((name) => this.values(table, name));
        return (row) =>
          ids[values[2 * row]] + 1 === values[2 * row + 1] && kinds[values[2 * row]] !== 0
            ? ids[values[2 * row]]
            : null;
      }
      case 'vector':
        return (row) => JSON.stringify([...values.subarray(row * field.length!, (row + 1) * field.length!)]);
    }
  }

  /** Visits each tie of a network once, as rows of agents. */
  forEachTie(
    { name, directed, weighted }: Header['networks'][number],
    rows: Int32Array,
    visit: (from: number, to: number, weight: number | null) => void,
  ): void {
    const names = relationNames(name);
    const [ids, starts, degrees] = ['id', names.start, names.degree].map((column) => this.values('agents', column));
    const targets = this.values(names.slots, 'target');
    const weights = weighted ? this.values(names.slots, 'weight') : undefined;
    for (const row of rows) {
      for (let slot = starts[row]; slot < starts[row] + degrees[row]; slot++) {
        if (directed || ids[row] < ids[targets[slot]]) visit(row, targets[slot], weights?.[slot] ?? null);
      }
    }
  }
}

/** The agents' fields as tables and the viewer name them, with `kind` first. */
export function agentFields({
  fields,
  stores,
}: Header): { name: string; column: string; owner: string; field: Field }[] {
  const kind = stores[0].columns.find(({ name }) => name === 'kind')!.field!;
  return [
    { name: 'kind', column: 'kind', owner: '', field: kind },
    ...fields.map((field) => ({ ...field, name: shortName(field, fields) })),
  ];
}
