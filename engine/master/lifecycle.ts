import { bindAssignment } from '../population/assign.js';
import type { Plan } from '../scenario/plan.js';
import { BLOCK_SHIFT, type Column } from '../world/column.js';
import { suggest } from '../world/problems.js';
import { Key, STAMP } from '../world/random.js';
import type { Table } from '../world/table.js';
import type { Handle } from '../world/view.js';
import { BIRTH, DEATH, type Journal } from './journal.js';
import type { Part } from './part.js';
import type { Stage } from './stage.js';

/** A mechanic's hook for one agent, with the context that it is given. */
interface Caller {
  part: Part;
  me: Handle;
  run: () => void;
}

const callersOf = (parts: readonly Part[], phase: 'start' | 'arrive' | 'depart'): Caller[] =>
  parts.flatMap((part) => {
    const hook = part.instance.definition[phase];
    if (!hook) return [];
    const me = part.view.at(0);
    const context = part.writing(phase, { me });
    return { part, me, run: () => hook(context) };
  });

function unborn({ kinds }: Table, kind: string | undefined): never {
  if (kind === undefined) throw new Error('A removed agent cannot have a child. Spawn first, then remove.');
  throw new Error(`There is no kind "${kind}". ${suggest(kind, kinds.codes.keys() as Iterable<string>)}`);
}

/** Births, starts and deaths. */
export class Lifecycle {
  private readonly withFields: Part[];
  private readonly callers: Record<'start' | 'arrive' | 'depart', Caller[]>;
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
    this.withFields = parts.filter(({ instance }) => Object.keys(instance.definition.fields).length > 0);
    this.callers = {
      start: callersOf(parts, 'start'),
      arrive: callersOf(parts, 'arrive'),
      depart: callersOf(parts, 'depart'),
    };
    this.assignments = parts.flatMap((part) =>
      part.instance.starts.map((start) => ({ part, assign: bindAssignment(start, stage) })),
    );
  }

  /** Gives new agents their starting values: the declared ones, then each mechanic's, then the scenario's. */
  start(from: number, to: number, rows?: Int32Array): void {
    const { withFields, assignments, callers } = this;
    const { focus } = this.stage.world;
    const { row: actor, serial } = focus;
    for (let index = 0; index < withFields.length; index++) {
      const { members, view } = withFields[index];
      for (let at = from; at < to; at++) if (members.has(rows ? rows[at] : at)) view.initialise(rows ? rows[at] : at);
    }
    this.call(callers.start, from, to, rows);
    for (let index = 0; index < assignments.length; index++) {
      const { part, assign } = assignments[index];
      const all = rows ?? Int32Array.from({ length: to - from }, (_, at) => from + at);
      assign(all.filter((row) => part.members.has(row)));
    }
    this.call(callers.arrive, from, to, rows);
    focus.row = actor;
    focus.serial = serial;
  }

  private call(callers: readonly Caller[], from: number, to: number, rows?: Int32Array): void {
    const { focus } = this.stage.world;
    const { row: actor, serial } = focus;
    for (let index = 0; index < callers.length; index++) {
      const { part, me, run } = callers[index];
      const outer = me.row;
      for (let at = from; at < to; at++) {
        const row = rows ? rows[at] : at;
        if (!part.members.has(row)) continue;
        focus.enter((me.row = row));
        run();
      }
      me.row = outer;
    }
    focus.row = actor;
    focus.serial = serial;
  }

  spawn(parent: number, kind?: string): number {
    const { world } = this.stage;
    const { agents, clock } = world;
    world.mustBeWritable('An agent was born');
    const code =
      (kind === undefined ? agents.kinds.values[parent] : agents.kinds.codes.get(kind)) || unborn(agents, kind);
    const row = agents.add(code);
    for (let index = 0; index < this.personas.length; index++) {
      const { values, tally, decoded } = this.personas[index];
      this.personas[index].write(row, values[parent]);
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
    world.keys.dirty[row >> BLOCK_SHIFT] = 1;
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
    this.call(this.callers.depart, row, row + 1);
    for (let index = 0; index < placed.length; index++) if (placed[index].members.has(row)) placed[index].depart(row);
    world.agents.remove(row);
    this.journal.record(DEATH, world.agents.ids.values[row]);
    return true;
  }
}
