import { posix } from 'node:path';

import type { Simulation } from '../master/simulation.js';
import { perform } from '../master/steps.js';
import type { Checkpoint } from '../record/keyframes.js';
import type { RunReader } from '../record/reader.js';
import { Data } from '../scenario/data.js';
import { findModule } from '../scenario/named-modules.js';
import type { Study } from '../scenario/study.js';
import { messageOf } from '../world/problems.js';

export interface ModuleOptions {
  /** A folder that holds the run's modules, unchanged. By default they are taken from where you last ran them. */
  modules?: string;
}

/** A run needs something that is not here: a module, or a version of the engine. */
export class Unavailable extends Error {}

/** A run file as something to simulate from. Replay, resume, fork and verify all start here. */
export class Recording {
  /** The file's own copies. The study lists the files of each folder, so the disk is never asked. */
  readonly data: Data;

  constructor(readonly reader: RunReader) {
    this.data = new Data(
      (file) => reader.input(file),
      () => undefined,
    );
  }

  /** Modules come from the user's disk, and only if they are unchanged. No code in the file is ever run. */
  study(folder?: string): Study {
    const { study, local, shareable } = this.reader.header;
    if (shareable) throw new Unavailable('it is a shareable copy, which holds no scenario or data. Use the original.');
    if (local.length > 0)
      throw new Unavailable(`"${local[0]}" was passed in by a program, so the file has no copy of it.`);
    const modules = Object.entries(study.modules).map(([place, wanted]) => {
      const found = findModule(wanted, folder);
      if (found) return [place, found] as const;
      const name = posix.basename(wanted.file.replaceAll('\\', '/'));
      const fault =
        folder === undefined
          ? 'that has changed or is gone, or you have never run it'
          : `${folder} holds no unchanged ${name}`;
      throw new Unavailable(
        `it needs the module ${wanted.file} as it was, and ${fault}. \`populace unpack RUN DIR\` writes out a copy to read. If you trust it, \`populace verify RUN --modules DIR\` lets it run, from then on.`,
      );
    });
    return { ...study, modules: Object.fromEntries(modules) };
  }

  /** Puts a new simulation at the last keyframe that is not after a tick. */
  restore(simulation: Simulation, before: number): void {
    const { reader } = this;
    const tick = reader.keyframeBefore(before);
    try {
      const { time, extents, progress } = reader.tick(tick);
      const column: Checkpoint['column'] = (store, index) => reader.column(store, index, tick, extents![store][0]);
      simulation.restore({ tick, time, extents: extents!, progress: progress!, column });
      this.check(simulation);
    } catch (error) {
      throw new Error(`its keyframe at tick ${tick} did not load. ${messageOf(error)}`, { cause: error });
    }
  }

  /** Simulates on to a tick, and checks each on the way. The events of the last are left in the journal. */
  async follow(simulation: Simulation, tick: number): Promise<void> {
    while (simulation.world.clock.tick < tick) {
      simulation.journal.drain();
      await perform(simulation.tick());
      this.check(simulation);
    }
  }

  check({ hash, world: { clock } }: Simulation): void {
    if (hash !== this.reader.tick(clock.tick).hash)
      throw new Error(`the replay differs from the record at tick ${clock.tick}.`);
  }
}
