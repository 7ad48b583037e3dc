import type { Cell, State } from '../../../analysis/state.js';
import type { Captions } from '../../../authoring/display.js';
import type { Card } from '../../protocol.js';
import { named } from '../fields.js';
import { agentsAmong, cellReader, headingOf, tablesOf, type Table } from '../tables.js';

/** One of a mechanic's tables at a tick. A column that it lacks, as a shareable copy may, reads as missing. */
export class Sheet {
  /** In the order of their ids. */
  readonly rows: Int32Array;
  readonly ids: ArrayLike<number>;
  private readonly table: Table;

  constructor(
    private readonly state: State,
    mechanic: string,
    table: string,
  ) {
    this.table = named(tablesOf(state.header), `${mechanic}.${table}`, 'table');
    this.rows = state.rowsOf(this.table.name);
    this.ids = state.values(this.table.name, 'id');
  }

  private column(name: string | undefined) {
    return this.table.columns.find((column) => column.name === name);
  }

  reader<Value extends Cell = number>(name: string | undefined): (row: number) => Value | null {
    const column = this.column(name);
    return column ? (cellReader(this.state, column, this.table.name) as (row: number) => Value | null) : () => null;
  }

  /** A category's labels. */
  labels(name: string): readonly string[] {
    return this.column(name)?.field.labels ?? [];
  }

  rowOf(id: number | null): number | undefined {
    const { rows, ids } = this;
    if (id === null || id < 0) return undefined;
    return ids[rows[id]] === id ? rows[id] : rows.find((row) => ids[row] === id);
  }

  /** Reads rows as cards, from the columns of these names. */
  cards(
    names: { agent?: string; text: string; tick?: string },
    { marks = [], facts = [] }: Captions,
  ): (row: number) => Card {
    const [agent, text, tick] = [this.reader(names.agent), this.reader<string>(names.text), this.reader(names.tick)];
    const held = (all: readonly string[]) =>
      all
        .flatMap((name) => this.column(name) ?? [])
        .map((column) => ({ column, read: this.reader<Cell>(column.name) }));
    const [marked, stated] = [held(marks), held(facts)];
    return (row) => ({
      ...{
        id: this.ids[row],
        agent: agent(row),
        text: text(row),
        tick: tick(row) === null ? null : Math.max(0, tick(row)!),
      },
      marks: marked.flatMap(({ column: { name, field }, read }) => {
        const value = read(row);
        if (!value || (!field.optional && value === field.labels?.[0])) return [];
        return value === true ? name : `${value}`;
      }),
      facts: stated
        .map(({ column, read }) => ({ name: column.name, refers: headingOf(column).refers, value: read(row) }))
        .filter(({ value }) => value !== null && value !== ''),
    });
  }
}

export const agentsOn = (cards: readonly (Card & { via?: number | null })[]): (number | null)[] =>
  cards.flatMap(({ agent, via = null, facts }) => [agent, via, ...agentsAmong(facts)]);
