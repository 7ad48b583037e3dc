import type { Column } from '../world/column.js';
import { Group } from '../world/group.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';
import type { Exposure, Neighbours } from './exposure.js';

/** All the members but `self`. Labels are counted from running tallies, so a well-mixed turn takes constant time. */
class AllOthers extends Group<Agent> {
  constructor(
    view: View,
    rows: Int32Array,
    start: number,
    size: number,
    private readonly members: Members,
    private readonly self: number,
  ) {
    super(view, rows, start, size, undefined);
  }

  override countCode(column: Column, code: number): number {
    if (code < 0 || this.size === 0) return 0;
    return this.members.holding(column, code) - (column.values[this.self] === code ? 1 : 0);
  }
}

/** A well-mixed population: each member is exposed to all the others. */
export class Everyone implements Exposure {
  /** The members twice over, so that "all but me" is a plain range that starts after me. */
  private twice = new Int32Array(0);
  private size = 0;
  private listed = -1;

  constructor(readonly members: Members) {}

  around(row: number, view: View): Group<Agent> {
    const { members } = this;
    if (this.listed !== members.table.membership) this.list();
    const size = members.has(row) ? this.size - 1 : 0;
    return new AllOthers(view, this.twice, this.placeOf(row) + 1, size, members, row);
  }

  open(view: View): Neighbours {
    return { of: (agent) => this.around(agent.row, view), isEveryone: true };
  }

  arrive(): void {}

  depart(): void {}

  private list(): void {
    const rows = this.members.toArray();
    this.size = rows.length;
    this.twice = new Int32Array(2 * rows.length);
    this.twice.set(rows);
    this.twice.set(rows, rows.length);
    this.listed = this.members.table.membership;
  }

  private placeOf(row: number): number {
    const { twice, size } = this;
    if (row < size && twice[row] === row) return row;
    let low = 0;
    for (let high = size - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (twice[middle] < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
