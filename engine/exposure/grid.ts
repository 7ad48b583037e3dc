import { Cells } from '../world/cells.js';
import { BLOCK_SHIFT, layoutOf, plain, type Column } from '../world/column.js';
import { Group } from '../world/group.js';
import type { Random } from '../world/random.js';
import { reject, type Rejection } from '../world/rejection.js';
import { Store } from '../world/store.js';
import type { Members } from '../world/table.js';
import type { Agent, View } from '../world/view.js';
import type { World } from '../world/world.js';
import type { Exposure, Neighbours } from './exposure.js';

export interface GridShape {
  width: number;
  height: number;
  /** Whether opposite edges meet. */
  wrap: boolean;
  /** How far an agent is exposed, in cells. */
  radius: number;
  /** Whether a diagonal step counts as one (8 neighbours) or two (4 neighbours). */
  diagonal: boolean;
  /** Whether a cell can hold several agents. */
  shared: boolean;
}

/** A grid of cells. A cell is the number `y * width + x`. */
export interface Grid<Other extends Agent = Agent> extends Neighbours<Other> {
  readonly width: number;
  readonly height: number;
  /** The others within `radius` cells (by default the grid's own radius), those in the same cell included. */
  of(agent: Agent, radius?: number): Group<Other>;
  cellOf(agent: Agent): number;
  /** Everyone in a cell, or those of one kind. */
  at(cell: number, kind?: string): Group<Other>;
  /** Visits the cells within `radius` of this one, but not itself. */
  forEachAround(cell: number, visit: (cell: number) => void, radius?: number): void;
  /** Rejected if cells are not shared and this one is taken. */
  moveTo(agent: Agent, cell: number): Rejection | undefined;
  /** Moves to a random one of the adjoining cells. Rejected if cells are not shared and that one is taken. */
  step(agent: Agent, random: Random): Rejection | undefined;
  /** Moves to a random empty cell, on a grid whose cells are not shared. Rejected if there is none. */
  moveToVacancy(agent: Agent, random: Random): Rejection | undefined;
}

export const GRID_FIELDS = { x: { type: 'integer' }, y: { type: 'integer' } } as const;

const STEP_X = Int8Array.of(1, -1, 0, 0, 1, 1, -1, -1);
const STEP_Y = Int8Array.of(0, 0, 1, -1, 1, -1, 1, -1);
const TAKEN = reject('that cell is taken');
const FULL = reject('no cell is empty');

export class CellGrid implements Exposure {
  private readonly x: Column<Int32Array>;
  private readonly y: Column<Int32Array>;
  /** Each agent's cell plus one, or 0 off the grid. */
  private readonly homes: Column<Int32Array>;
  private readonly cells: Cells;
  /** The empty cells come first in `vacant`, and the store's counter is their number. `places` is its inverse. */
  private readonly vacancies: Store;
  private readonly vacant: Column<Int32Array>;
  private readonly places: Column<Int32Array>;
  private readonly placing: Random;

  constructor(
    private readonly world: World,
    readonly members: Members,
    readonly shape: GridShape,
  ) {
    this.x = world.agents.declare(layoutOf('grid.x', GRID_FIELDS.x));
    this.y = world.agents.declare(layoutOf('grid.y', GRID_FIELDS.y));
    this.homes = world.agents.declare(plain('grid cell', { tier: 'bookkeeping' }));
    this.cells = new Cells(world, 'grid');
    this.vacancies = world.add(new Store('grid vacancies'));
    this.vacant = this.vacancies.declare(plain('cell', { tier: 'bookkeeping' }));
    this.places = this.vacancies.declare(plain('place', { tier: 'bookkeeping' }));
    this.placing = world.random('grid place', 'tick');
  }

  /** Makes the empty cells of a new world. */
  lay(): void {
    const count = this.shape.width * this.shape.height;
    this.cells.store.extend(count);
    if (this.shape.shared) return;
    this.vacancies.extend(count);
    this.vacancies.counter = count;
    const [vacant, places] = [this.vacant.values, this.places.values];
    for (let cell = 0; cell < count; cell++) vacant[cell] = places[cell] = cell;
  }

  cellOf(row: number): number {
    const home = this.homes.values[row];
    return home !== 0 ? home - 1 : offGrid();
  }

  around(row: number, view: View, radius = this.shape.radius): Group<Agent> {
    const { arena } = this.world;
    if (!this.members.has(row)) return new Group(view, arena.rows, 0, 0, undefined);
    const cell = this.cellOf(row);
    if (!this.shape.shared && this.isInland(this.x.values[row], this.y.values[row], radius)) {
      return this.gathered(view, this.gatherWindow(cell, radius | 0));
    }
    return this.gathered(view, this.gatherAround(cell, row, radius));
  }

  /** Whether the cells around this one are a whole square. */
  private isInland(x: number, y: number, radius: number): boolean {
    const { width, height, diagonal } = this.shape;
    return diagonal && x >= radius && y >= radius && x + radius < width && y + radius < height;
  }

  /** The usual case, in a third of the time: a square that meets no edge, with one agent in a cell at most. */
  private gatherWindow(centre: number, radius: number): number {
    const { arena } = this.world;
    const { width } = this.shape;
    arena.reserve((2 * radius + 1) * (2 * radius + 1));
    const { rows, used } = arena;
    const first = this.cells.first.values;
    let end = used;
    for (let middle = centre - radius * width; middle <= centre + radius * width; middle += width) {
      for (let cell = middle - radius; cell <= middle + radius; cell++) {
        rows[end] = first[cell] - 1;
        end += +(first[cell] !== 0) & +(cell !== centre);
      }
    }
    return end - used;
  }

  private gatherAround(cell: number, row: number, radius: number): number {
    let size = this.gather(cell, row, 0);
    this.forEachAround(cell, (other) => (size = this.gather(other, row, size)), radius);
    return size;
  }

  forEachAround(cell: number, visit: (cell: number) => void, radius = this.shape.radius): void {
    const { width } = this.shape;
    const y = (cell / width) | 0;
    const x = (cell - y * width) | 0;
    if (!this.isInland(x, y, radius)) return this.forEachWithin(x, y, visit, radius);
    const last = (cell + radius * (width + 1)) | 0;
    for (let at = (2 * cell - last) | 0, dx = -radius | 0; at <= last; at++) {
      if (at !== cell) visit(at);
      if (++dx <= radius) continue;
      dx = -radius | 0;
      at += width - 2 * radius - 1;
    }
  }

  private forEachWithin(x: number, y: number, visit: (cell: number) => void, radius: number): void {
    const { width, height, wrap, diagonal } = this.shape;
    // On a wrapped grid narrower than the radius, each cell is still visited once.
    // `| 0` keeps -0, and with it floating point, out of the loops.
    const top = -Math.min(radius, wrap ? (height - 1) >> 1 : y) | 0;
    const bottom = Math.min(radius, wrap ? height >> 1 : height - 1 - y);
    for (let dy = top; dy <= bottom; dy++) {
      const reach = diagonal ? radius : radius - Math.abs(dy);
      const left = -Math.min(reach, wrap ? (width - 1) >> 1 : x) | 0;
      const right = Math.min(reach, wrap ? width >> 1 : width - 1 - x);
      const line = Math.imul(wrapped(y + dy, height), width);
      for (let dx = left; dx <= right; dx++) if ((dx | dy) !== 0) visit((line + wrapped(x + dx, width)) | 0);
    }
  }

  open(view: View): Grid {
    return new OpenGrid(this, view);
  }

  inCell(cell: number, view: View, kind: string | undefined): Group<Agent> {
    const { arena, agents } = this.world;
    const size = this.gather(cell, -1, 0);
    if (kind === undefined) return this.gathered(view, size);
    const { decoded, values } = agents.kinds;
    const { rows, used } = arena;
    let end = used;
    for (let at = used; at < used + size; at++) end += +(decoded[values[(rows[end] = rows[at])]] === kind);
    return this.gathered(view, end - used);
  }

  moveToVacancy(row: number, random: Random): Rejection | undefined {
    if (this.shape.shared) throw new Error('moveToVacancy needs a grid whose cells are not `shared`.');
    return this.vacancies.counter === 0 ? FULL : this.moveToCell(row, this.vacancy(random));
  }

  /** A newborn shares its parent's cell where it can. Anyone else gets a random one. */
  arrive(row: number, parent: number): void {
    const { width, height, shared } = this.shape;
    if (shared && parent >= 0 && this.members.has(parent)) {
      return this.enter(row, this.x.values[parent], this.y.values[parent]);
    }
    if (!shared && this.vacancies.counter === 0) throw new Error('The grid has no empty cell for a new agent.');
    const cell = shared ? this.placing.below(width * height) : this.vacancy(this.placing);
    this.enter(row, (cell % width) | 0, (cell / width) | 0);
  }

  /** Puts an agent who is not yet on the grid at a place that the scenario gives. */
  place(row: number, x: number, y: number): void {
    const { width, height, shared } = this.shape;
    if (x >>> 0 !== x || y >>> 0 !== y || x >= width || y >= height) {
      throw new Error(`(${x}, ${y}) is not a cell of the ${width} by ${height} grid`);
    }
    if (!shared && this.cells.first.values[y * width + x] !== 0) {
      throw new Error(`two agents would share the cell (${x}, ${y}). Set \`shared: true\` to allow that`);
    }
    this.enter(row, x, y);
  }

  depart(row: number): void {
    const cell = this.cellOf(row);
    this.homes.values[row] = 0;
    this.cells.leave(row, cell);
    if (!this.shape.shared) this.swapVacancy(cell, this.vacancies.counter++);
  }

  private enter(row: number, x: number, y: number): void {
    const cell = (Math.imul(y, this.shape.width) + x) | 0;
    this.x.values[row] = x;
    this.y.values[row] = y;
    this.x.dirty[row >> BLOCK_SHIFT] = this.y.dirty[row >> BLOCK_SHIFT] = 1;
    this.homes.values[row] = cell + 1;
    this.cells.enter(row, cell);
    if (!this.shape.shared) this.swapVacancy(cell, --this.vacancies.counter);
  }

  step(row: number, random: Random): Rejection | undefined {
    const { width, height, wrap, diagonal } = this.shape;
    if (this.homes.values[row] === 0) offGrid();
    if (width * height === 1) return undefined;
    for (;;) {
      const way = random.bits() & (diagonal ? 7 : 3);
      const x = this.x.values[row] + STEP_X[way];
      const y = this.y.values[row] + STEP_Y[way];
      if (x >= 0 && x < width && y >= 0 && y < height) return this.move(row, x, y);
      if (wrap) return this.move(row, wrapped(x, width), wrapped(y, height));
    }
  }

  moveToCell(row: number, cell: number): Rejection | undefined {
    const y = (cell / this.shape.width) | 0;
    return this.move(row, (cell - y * this.shape.width) | 0, y);
  }

  private move(row: number, x: number, y: number): Rejection | undefined {
    this.world.mustBeWritable('An agent was moved');
    if (!this.shape.shared) {
      const holder = this.cells.first.values[y * this.shape.width + x];
      if (holder !== 0 && holder !== row + 1) return TAKEN;
    }
    this.depart(row);
    this.enter(row, x, y);
    return undefined;
  }

  private vacancy(random: Random): number {
    return this.vacant.values[random.below(this.vacancies.counter)];
  }

  private swapVacancy(cell: number, place: number): void {
    const vacant = this.vacant.values;
    const places = this.places.values;
    const other = vacant[place];
    vacant[(places[other] = places[cell])] = other;
    vacant[(places[cell] = place)] = cell;
  }

  checked(cell: number): number {
    return cell >>> 0 === cell && cell < this.cells.store.length ? cell : noCell(cell);
  }

  /** Appends those in a cell, but for `self`, to the `size` rows gathered so far. */
  private gather(cell: number, self: number, size: number): number {
    const { arena } = this.world;
    const next = this.cells.next.values;
    for (let link = this.cells.first.values[cell]; link !== 0; link = next[link - 1]) {
      if (link - 1 === self) continue;
      arena.reserve(size + 1, size);
      arena.rows[arena.used + size++] = link - 1;
    }
    return size;
  }

  private gathered(view: View, size: number): Group<Agent> {
    const { arena } = this.world;
    arena.used += size;
    return new Group(view, arena.rows, arena.used - size, size, undefined);
  }
}

class OpenGrid implements Grid {
  readonly width: number;
  readonly height: number;

  constructor(
    private readonly grid: CellGrid,
    private readonly view: View,
  ) {
    this.width = grid.shape.width;
    this.height = grid.shape.height;
  }

  of(agent: Agent, radius?: number): Group<Agent> {
    return this.grid.around(agent.row, this.view, checkedRadius(radius));
  }

  cellOf(agent: Agent): number {
    return this.grid.cellOf(agent.row);
  }

  at(cell: number, kind?: string): Group<Agent> {
    return this.grid.inCell(this.grid.checked(cell), this.view, kind);
  }

  forEachAround(cell: number, visit: (cell: number) => void, radius?: number): void {
    this.grid.forEachAround(this.grid.checked(cell), visit, checkedRadius(radius));
  }

  moveTo(agent: Agent, cell: number): Rejection | undefined {
    return this.grid.moveToCell(agent.row, this.grid.checked(cell));
  }

  step(agent: Agent, random: Random): Rejection | undefined {
    return this.grid.step(agent.row, random);
  }

  moveToVacancy(agent: Agent, random: Random): Rejection | undefined {
    return this.grid.moveToVacancy(agent.row, random);
  }
}

function checkedRadius(radius: number | undefined): number | undefined {
  return radius === undefined || (Number.isInteger(radius) && radius >= 0) ? radius : noRadius(radius);
}

function noCell(cell: number): never {
  throw new RangeError(`The grid has no cell ${cell}.`);
}

function noRadius(radius: number): never {
  throw new RangeError(`A radius on a grid is a whole number of cells, not ${radius}.`);
}

function offGrid(): never {
  throw new Error('An agent that is not on the grid was looked for there.');
}

const wrapped = (at: number, side: number): number => (at < 0 ? at + side : at >= side ? at - side : at);
