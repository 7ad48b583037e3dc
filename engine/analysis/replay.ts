import { Simulation } from '../master/simulation.js';
import { perform } from '../master/steps.js';
import type { EventChunk, Note } from '../record/events.js';
import type { RunReader } from '../record/reader.js';
import { compile } from '../scenario/compile.js';
import { Data } from '../scenario/data.js';
import { bundle } from '../scenario/modules.js';
import type { Plan } from '../scenario/plan.js';
import { InputError, messageOf } from '../world/problems.js';
import { State } from './state.js';

/** Rebuilds what a run file left out, by simulating on from a keyframe. Every tick is checked against its hash. */
export class Replay {
  private plan: Plan | undefined;
  private simulation: Simulation | undefined;
  private readonly data: Data;

  constructor(private readonly reader: RunReader) {
    // The study lists the files of each folder, so the disk is never asked.
    this.data = new Data(
      (file) => reader.input(file),
      () => undefined,
    );
  }

  async stateAt(tick: number): Promise<State> {
    const { world } = await this.reach(tick);
    return new State(this.reader.header, tick, world.clock.time, (store, index) => {
      const { columns, length } = world.stores[store];
      return columns[index].values.subarray(0, length * columns[index].width);
    });
  }

  /** The events that led to a tick. */
  async eventsTo(tick: number): Promise<{ chunk?: EventChunk; notes: Note[] }> {
    const simulation = tick === 0 ? (this.simulation = this.create()) : await this.reach(tick - 1);
    simulation.journal.routine = true;
    await this.step(simulation, tick);
    simulation.journal.routine = false;
    return simulation.journal.drain();
  }

  private async reach(tick: number): Promise<Simulation> {
    const keyframe = this.reader.keyframeBefore(tick);
    const now = this.simulation?.world.clock.tick ?? -1;
    const simulation = now >= keyframe && now <= tick ? this.simulation! : (this.simulation = this.restore(keyframe));
    while (simulation.world.clock.tick < tick) {
      await this.step(simulation, simulation.world.clock.tick + 1);
      simulation.journal.drain();
    }
    return simulation;
  }

  private async step(simulation: Simulation, tick: number): Promise<void> {
    try {
      if (tick === 0) simulation.begin();
      else await perform(simulation.tick());
      if (simulation.hash !== this.reader.tick(tick).hash)
        throw new Error(`the replay differs from the record at tick ${tick}`);
    } catch (error) {
      this.simulation = undefined;
      throw this.cannot(`${messageOf(error)}. It was written by Populace ${this.reader.header.versions.populace}.`);
    }
  }

  private create(): Simulation {
    const { reader } = this;
    const { seed, end } = reader.header;
    return new Simulation((this.plan ??= this.compile()), this.data, seed, end, {
      book: { find: (key) => reader.answer(key), keep() {} },
    });
  }

  private restore(tick: number): Simulation {
    const simulation = this.create();
    const { world } = simulation;
    const { time, extents, progress } = this.reader.tick(tick);
    try {
      Object.assign(world.clock, { tick, time });
      world.stores.forEach((store, at) => {
        store.extend(extents![at][0]);
        store.counter = extents![at][1];
        store.columns.forEach(({ values, layout }, index) => {
          if (layout.tier !== 'scratch') values.set(this.reader.column(at, index, tick, store.length));
        });
        store.refresh();
      });
      simulation.restore(progress!);
    } catch (error) {
      throw this.cannot(`its keyframe at tick ${tick} did not load. ${messageOf(error)}`);
    }
    return simulation;
  }

  /** Modules come from the user's disk, and only if they are unchanged. No code in the file is ever run. */
  private compile(): Plan {
    const { study, local } = this.reader.header;
    if (local.length > 0) throw this.cannot(`"${local[0]}" was passed in by a program, so the file has no copy of it.`);
    const modules = Object.entries(study.modules).map(([place, { file, hash }]) => {
      try {
        const bundled = bundle(file);
        if (bundled.hash === hash) return [place, bundled] as const;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      throw this.cannot(`it needs the module ${file} as it was, and that has changed or is gone.`);
    });
    return compile({ ...study, modules: Object.fromEntries(modules) });
  }

  private cannot(why: string): Error {
    return new Error(
      `${this.reader.file} does not hold these ticks' agents and events, and they cannot be rebuilt: ${why}`,
    );
  }
}
