import { bindAssignment } from '../population/assign.js';
import type { Plan } from '../scenario/plan.js';
import type { Column } from '../world/column.js';
import { suggest } from '../world/problems.js';
import { Key, STAMP } from '../world/random.js';
import type { Handle } from '../world/view.js';
import { BIRTH, DEATH, type Journal } from './journal.js';
import type { Part } from './part.js';
import type { Stage } from './stage.js';

interface Starter {
  part: Part;
  me: Handle;
  context: object | undefined;
}

/** Births, starts and deaths. */
export class Lifecycle {
  private readonly starters: Starter[];
  private readonly assignments: { part: Part; assign: (rows: Int32Array) => void }[];
  private readonly personas: Column[];
  private readonly key = new Key(0, 0);

  constructor(
    plan: Plan,
    private readonly stage: Stage,
    private readonly journal: Journal,
    parts: readonly Part[],
  ) {
    const { agents } = stage.world;
    this.personas = plan.fields.filter(({ owner }) => owner === 'persona').map(({ column }) => agents.column(column));
    this.starters = parts
      .filter(({ instance: { definition } }) => definition.start ?? Object.keys(definition.fields).length > 0)
      .map((part) => {
        const me = part.view.at(0);
        return { part, me, context: part.instance.definition.start && part.writing('start', { me }) };
      });
    this.assignments = parts.flatMap((part) =>
      part.instance.starts.map((start) => ({ part, assign: bindAssignment(start, stage) })),
    );
  }

  /** Gives new agents their starting values: the declared ones, then each mechanic's, then the scenario's. */
  start(from: number, to: number, rows?: Int32Array): void {
    const { starters, assignments } = this;
    const { focus } = this.stage.world;
    const { row: actor, serial } = focus;
    for (let index = 0; index < starters.length; index++) {
      const { members, view } = starters[index].part;
      for (let at = from; at < to; at++) if (members.has(rows ? rows[at] : at)) view.initialise(rows ? rows[at] : at);
    }
    for (let index = 0; index < starters.length; index++) {
      const { part, me, context } = starters[index];
      if (!context) continue;
      const outer = me.row;
      for (let at = from; at < to; at++) {
        const row = rows ? rows[at] : at;
        if (!part.members.has(row)) continue;
        focus.enter((me.row = row));
        part.instance.definition.start!(context);
      }
      me.row = outer;
    }
    for (let index = 0; index < assignments.length; index++) {
      const { part, assign } = assignments[index];
      const all = rows ?? Int32Array.from({ length: to - from }, (_, at) => from + at);
      assign(all.filter((row) => part.members.has(row)));
    }
    focus.row = actor;
    focus.serial = serial;
  }

  spawn(parent: number, kind?: string): number {
    const { world } = this.stage;
    const { agents, clock } = world;
    world.mustBeWritable('An agent was born');
    const code = kind === undefined ? agents.kinds.values[parent] : agents.kinds.codes.get(kind);
    if (code === 0) throw new Error('A removed agent cannot have a child. Spawn first, then remove.');
    if (code === undefined)
      throw new Error(`There is no kind "${kind}". ${suggest(kind!, agents.kinds.codes.keys() as Iterable<string>)}`);
    const row = agents.add(code);
    for (let index = 0; index < this.personas.length; index++) {
      const { values, tally, decoded } = this.personas[index];
      values[row] = values[parent];
      this.personas[index].touch(row, row + 1);
      if (tally.length > 0) tally[code * decoded.length + values[row]]++;
    }
    const births = world.births.values;
    const order = (births[parent] = Math.max(births[parent], clock.tick * STAMP) + 1) - clock.tick * STAMP;
    const { key } = this;
    const keys = world.keys.values;
    key.low = keys[2 * parent];
    key.high = keys[2 * parent + 1];
    key.absorb(clock.time).absorb(order + ((clock.time / 4_294_967_296) | 0) * STAMP);
    keys[2 * row] = key.low;
    keys[2 * row + 1] = key.high;
    world.keys.touch(row, row + 1);
    this.journal.record(BIRTH, agents.ids.values[row], agents.ids.values[parent]);
    this.arrive(row, parent);
    this.start(row, row + 1);
    return row;
  }

  arrive(row: number, parent: number): void {
    const { placed, world } = this.stage;
    const { row: actor, serial } = world.focus;
    world.focus.enter(row);
    for (let index = 0; index < placed.length; index++)
      if (placed[index].members.has(row)) placed[index].arrive(row, parent);
    world.focus.row = actor;
    world.focus.serial = serial;
  }

  remove(row: number): boolean {
    const { placed, world } = this.stage;
    world.mustBeWritable('An agent was removed');
    if (world.agents.kinds.values[row] === 0) return false;
    for (let index = 0; index < placed.length; index++) if (placed[index].members.has(row)) placed[index].depart(row);
    world.agents.remove(row);
    this.journal.record(DEATH, world.agents.ids.values[row]);
    return true;
  }
}
