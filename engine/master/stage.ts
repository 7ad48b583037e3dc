import { Everyone } from '../exposure/everyone.js';
import type { Exposure } from '../exposure/exposure.js';
import { CellGrid } from '../exposure/grid.js';
import { TieNetwork } from '../exposure/network.js';
import { OpenPlane } from '../exposure/plane.js';
import type { ExposureRef, FunctionSlot, Scene } from '../expressions/vocabulary.js';
import { nodeColumn } from '../population/contacts.js';
import { FAULT_FIELDS, FAULTS_TABLE, occasionalTables } from '../scenario/message-tables.js';
import type { Plan } from '../scenario/plan.js';
import { layoutOf, plain } from '../world/column.js';
import type { Fields } from '../world/fields.js';
import { Members, Table } from '../world/table.js';
import { makeView, type View } from '../world/view.js';
import { World } from '../world/world.js';
import { Changes } from './changes.js';

const NO_FIELDS = {};

/** A world with the columns and exposures that a plan declares. It is empty until it is populated or restored. */
export class Stage implements Scene {
  readonly world: World;
  readonly networks = new Map<string, TieNetwork>();
  readonly grid?: CellGrid;
  readonly plane?: OpenPlane;
  /** The exposures that agents arrive in and depart from. */
  readonly placed: Exposure[];
  bare: View;
  quiet = 0;
  readonly changes = new Changes();
  /** The last value of each metric that is one number. */
  readonly latest = new Map<string, number>();
  private readonly functions = new Map<string, FunctionSlot>();
  private readonly memberships = new Map<string, Members>();
  private readonly crowds = new Map<Members, Everyone>();

  constructor(plan: Plan, seed: string) {
    const world = (this.world = new World(seed, plan.calendar, plan.kinds));
    for (const { column, field, owner } of plan.fields) {
      if (owner !== 'grid' && owner !== 'plane') world.agents.declare(layoutOf(column, field));
    }
    const declare = (name: string, fields: Fields): Table => {
      const table = world.add(new Table(name));
      for (const [column, field] of Object.entries(fields)) table.declare(layoutOf(column, field));
      return table;
    };
    for (const { name, definition } of plan.instances) {
      for (const [own, fields] of Object.entries(definition.tables))
        if (!definition.occasional?.includes(own)) declare(`${name}.${own}`, fields);
      if (Object.keys(definition.globals).length > 0) declare(`${name}.globals`, definition.globals);
    }
    for (const network of plan.networks) {
      this.networks.set(network.name, new TieNetwork(world, network.name, this.members(network.kinds), network));
      if (network.wiring.type === 'contacts') world.agents.declare(plain(nodeColumn(network.name)));
    }
    this.grid = plan.grid && new CellGrid(world, this.members(plan.grid.kinds), plan.grid.shape);
    this.plane = plan.plane && new OpenPlane(world, this.members(plan.plane.kinds), plan.plane.shape);
    // Every world that has messages has room for faults, so that a fork or a live run can be given one.
    if (plan.instances.some(({ definition }) => definition.messages))
      declare(FAULTS_TABLE, FAULT_FIELDS).occasional = true;
    for (const { name, definition } of plan.instances)
      for (const [own, fields] of Object.entries(occasionalTables(definition)))
        declare(`${name}.${own}`, fields).occasional = true;
    this.placed = [...this.networks.values(), this.grid, this.plane].filter((exposure) => exposure !== undefined);
    this.bare = makeView(world, world.agents, [], NO_FIELDS);
  }

  /** Lets go of the views of a cast that is being replaced. */
  clear(): void {
    for (const { holders } of this.world.stores) holders.clear();
    this.world.agents.holders.add(this.bare);
  }

  members(kinds: readonly string[]): Members {
    const key = kinds.join();
    if (!this.memberships.has(key)) this.memberships.set(key, new Members(this.world.agents, kinds));
    return this.memberships.get(key)!;
  }

  exposure(ref: ExposureRef): Exposure {
    if ('name' in ref)
      return ref.name === 'grid' ? this.grid! : ref.name === 'plane' ? this.plane! : this.networks.get(ref.name)!;
    const members = this.members(ref.everyone);
    if (!this.crowds.has(members)) this.crowds.set(members, new Everyone(members));
    return this.crowds.get(members)!;
  }

  metric(name: string): number {
    return this.latest.get(name) ?? NaN;
  }

  function(owner: string, name: string): FunctionSlot {
    const key = `${owner}.${name}`;
    if (!this.functions.has(key)) this.functions.set(key, {});
    return this.functions.get(key)!;
  }
}
