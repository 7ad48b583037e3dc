import { statSync } from 'node:fs';

import { openSweep, type Sweep } from '../experiments/reader.js';
import type { SweepListing } from './protocol.js';

export const sweepListing = (id: string, { layout, cells, status }: Sweep): SweepListing => ({
  ...{ id, status, name: layout.name, scenario: layout.scenario, done: cells.length },
  runs: layout.conditions.length * layout.seeds.length,
});

/** A `Sweep` is its file as it was when opened, so each is kept only until that changes. Hold none across an `await`. */
export class OpenSweeps {
  private readonly kept = new Map<string, { sweep: Sweep; stamp: string }>();

  open(file: string): Sweep {
    const stats = [file, `${file}-wal`].map((path) => statSync(path, { throwIfNoEntry: false }));
    const stamp = stats.map((each) => each && [each.ino, each.mtimeMs, each.size]).join();
    const old = this.kept.get(file);
    // A sweep that is killed changes its status and not its file.
    if (old?.stamp === stamp && old.sweep.status !== 'running') return old.sweep;
    old?.sweep.close();
    this.kept.delete(file);
    const sweep = openSweep(file);
    this.kept.set(file, { sweep, stamp });
    return sweep;
  }

  close(): void {
    for (const { sweep } of this.kept.values()) sweep.close();
  }
}
