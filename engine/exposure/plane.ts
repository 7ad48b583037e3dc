import { Cells } from '../world/cells.js';
import { layoutOf, type Column } from '../world/column.js';
import { Group } from '../world/group.js';
import type { Random } from '../world/random.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';
import type { World } from '../world/world.js';
import type { Exposure, Neighbours } from './exposure.js';

export interface PlaneShape {
  width: number;
  height: number;
  /** Whether opposite edges meet. If not, agents stop at them. */
  wrap: boolean;
  /** How far an agent is exposed. */
  radius: number;
}

/** Those within a distance of someone, with the shortest offset from that someone to each. */
export class Nearby<Other extends Agent = Agent> extends Group<Other> {
  /** @internal */
  constructor(
    view: View,
    rows: Int32Array,
    start: number,
    size: number,
    private readonly offsets: Float64Array,
  ) {
    super(view, rows, start, size, undefined);
  }

  dx(index: number): number {
    return this.offsets[(this.start + index) << 1];
  }

  dy(index: number): number {
    return this.offsets[((this.start + index) << 1) | 1];
  }
}

/** A continuous plane. */
export interface Plane<Other extends Agent = Agent> extends Neighbours<Other> {
  readonly width: number;
  readonly height: number;
  /** The others at a distance of `radius` or less (by default the plane's own radius). */
  of(agent: Agent, radius?: number): Nearby<Other>;
  x(agent: Agent): number;
  y(agent: Agent): number;
  moveTo(agent: Agent, x: number, y: number): void;
  moveBy(agent: Agent, dx: number, dy: number): void;
}

export const PLANE_FIELDS = { x: { type: 'number' }, y: { type: 'number' } } as const;

const MOST_CELLS_A_SIDE = 2_048;

export class OpenPlane implements Exposure {
  private readonly x: Column<Float64Array>;
  private readonly y: Column<Float64Array>;
  /** Cells a radius wide or more, so that a search looks into nine. */
  private readonly cells: Cells;
  private readonly across: number;
  private readonly down: number;
  private readonly xScale: number;
  private readonly yScale: number;
  private readonly placing: Random;
  /** Two numbers for each entry of this chunk of the arena. */
  private offsets = new Float64Array(0);
  private chunk: Int32Array | undefined = undefined;

  constructor(
    private readonly world: World,
    readonly members: Members,
    readonly shape: PlaneShape,
  ) {
    this.x = world.agents.declare(layoutOf('plane.x', PLANE_FIELDS.x));
    this.y = world.agents.declare(layoutOf('plane.y', PLANE_FIELDS.y));
    this.cells = new Cells(world, 'plane');
    const cellsAlong = (side: number) => Math.max(1, Math.min(MOST_CELLS_A_SIDE, Math.floor(side / shape.radius))) | 0;
    this.across = cellsAlong(shape.width);
    this.down = cellsAlong(shape.height);
    this.xScale = this.across / shape.width;
    this.yScale = this.down / shape.height;
    this.placing = world.random('plane place', 'tick');
  }

  /** Makes the empty cells of a new world. */
  lay(): void {
    this.cells.store.extend(this.across * this.down);
  }

  around(row: number, view: View, radius = this.shape.radius): Nearby {
    const size = this.members.has(row) ? this.gather(row, radius) : 0;
    const { arena } = this.world;
    arena.used += size;
    return new Nearby(view, arena.rows, arena.used - size, size, this.offsets);
  }

  open(view: View): Plane {
    const { width, height } = this.shape;
    return {
      width,
      height,
      of: (agent, radius) => this.around(agent.row, view, radius),
      x: (agent) => this.x.values[agent.row],
      y: (agent) => this.y.values[agent.row],
      moveTo: (agent, x, y) => this.move(agent.row, x, y),
      moveBy: ({ row }, dx, dy) => this.move(row, this.x.values[row] + dx, this.y.values[row] + dy),
    };
  }

  /** A newborn starts where its parent is. Anyone else gets a random place. */
  arrive(row: number, parent: number): void {
    if (parent >= 0 && this.members.has(parent)) this.place(row, this.x.values[parent], this.y.values[parent]);
    else this.place(row, this.placing.uniform(0, this.shape.width), this.placing.uniform(0, this.shape.height));
  }

  /** Puts an agent who is not yet on the plane at a place. */
  place(row: number, x: number, y: number): void {
    const { width, height } = this.shape;
    if (!(x >= 0 && x <= width && y >= 0 && y <= height)) {
      throw new Error(`(${x}, ${y}) is not on the ${width} by ${height} plane`);
    }
    this.x.write(row, x);
    this.y.write(row, y);
    this.cells.enter(row, this.cellOf(row));
  }

  depart(row: number): void {
    this.cells.leave(row, this.cellOf(row));
  }

  private cellOf(row: number): number {
    const { across, down } = this;
    const column = Math.min(across - 1, (this.x.values[row] * this.xScale) | 0);
    return Math.min(down - 1, (this.y.values[row] * this.yScale) | 0) * across + column;
  }

  private move(row: number, x: number, y: number): void {
    this.world.mustBeWritable('An agent was moved');
    if (!this.members.has(row)) throw new Error('An agent that is not on the plane was moved there.');
    if (!Number.isFinite(x + y)) throw new Error(`An agent was moved to (${x}, ${y}).`);
    const { width, height, wrap } = this.shape;
    const from = this.cellOf(row);
    this.x.write(row, within(x, width, wrap));
    this.y.write(row, within(y, height, wrap));
    const to = this.cellOf(row);
    if (from === to) return;
    this.cells.leave(row, from);
    this.cells.enter(row, to);
  }

  private gather(row: number, radius: number): number {
    const { across, down, xScale, yScale } = this;
    const { width, height, wrap } = this.shape;
    const { arena } = this.world;
    const xs = this.x.values;
    const ys = this.y.values;
    const first = this.cells.first.values;
    const next = this.cells.next.values;
    const x = xs[row];
    const y = ys[row];
    const halfWidth = wrap ? width / 2 : Infinity;
    const halfHeight = wrap ? height / 2 : Infinity;
    const square = radius * radius;
    const reach = Math.min(radius, width + height);
    const left = firstBand((x - reach) * xScale, across, wrap);
    const top = firstBand((y - reach) * yScale, down, wrap);
    const right = Math.min((wrap ? left : 0) + across - 1, Math.floor((x + reach) * xScale) | 0);
    const bottom = Math.min((wrap ? top : 0) + down - 1, Math.floor((y + reach) * yScale) | 0);
    arena.reserve(this.world.agents.length);
    const { rows, used } = arena;
    if (this.chunk !== rows) [this.chunk, this.offsets] = [rows, new Float64Array(2 * rows.length)];
    const { offsets } = this;
    let end = used;
    for (let line = top; line <= bottom; line++) {
      const base = cycled(line, down) * across;
      for (let column = left; column <= right; column++) {
        for (let link = first[base + cycled(column, across)]; link !== 0;) {
          const other = (link - 1) | 0;
          link = next[other];
          let dx = xs[other] - x;
          let dy = ys[other] - y;
          if (Math.abs(dx) > halfWidth) dx = dx > 0 ? dx - width : dx + width;
          if (Math.abs(dy) > halfHeight) dy = dy > 0 ? dy - height : dy + height;
          // Written whether or not it is kept: a branch here is mispredicted a third of the time.
          rows[end] = other;
          offsets[end << 1] = dx;
          offsets[(end << 1) | 1] = dy;
          end = (end + (+(dx * dx + dy * dy <= square) & +(other !== row))) | 0;
        }
      }
    }
    return end - used;
  }
}

function firstBand(at: number, count: number, wrap: boolean): number {
  const band = Math.min(count - 1, Math.floor(at) | 0);
  return wrap || band > 0 ? band : 0;
}

const cycled = (at: number, count: number): number => (at >= 0 && at < count ? at : ((at % count) + count) % count);

function within(at: number, side: number, wrap: boolean): number {
  if (at >= 0 && at < side) return at;
  return wrap ? at - Math.floor(at / side) * side : Math.min(Math.max(at, 0), side);
}
