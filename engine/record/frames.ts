import { BLOCK_SHIFT, blocksFor, rowBytes, type Column } from '../world/column.js';
import type { StateHash } from '../world/hash.js';
import type { World } from '../world/world.js';
import { ChangedRows, type Range } from './changed-rows.js';
import { Packer } from './packing.js';
import type { Database } from './sqlite.js';

/** A row of `blocks` holds about this much at most, so that no blob nears SQLite's limit. */
const PIECE_BYTES = 16 << 20;

/**
 * Saves the blocks that have changed since they were last saved, or only their changed rows where those are few. A
 * column is saved whole once its changes add up to its size, so that reading it at any tick takes at most twice its
 * size, and a column that never changes is saved once.
 */
export class FrameWriter {
  private readonly insert;
  private readonly streams = new Map<Column, { packer: Packer; rows: ChangedRows; sinceWhole: number }>();

  constructor(
    database: Database,
    private readonly world: World,
    private readonly hash: StateHash,
  ) {
    this.insert = database.prepare('INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)');
  }

  /** Returns the bytes written. A keyframe holds the bookkeeping columns too. */
  save(keyframe: boolean): number {
    let written = 0;
    this.world.stores.forEach(({ columns, length }, store) => {
      columns.forEach((column, index) => {
        const unsaved = this.hash.digests.get(column)?.unsaved;
        if (length === 0 || !(unsaved ? unsaved.includes(1) : keyframe && column.layout.tier === 'bookkeeping')) return;
        if (!this.streams.has(column))
          this.streams.set(column, {
            packer: new Packer(),
            rows: new ChangedRows(column, PIECE_BYTES),
            sinceWhole: Infinity,
          });
        const stream = this.streams.get(column)!;
        const blocks = blocksFor(length);
        const few = unsaved && stream.rows.since(unsaved, length);
        if (few) stream.sinceWhole += few.bytes / (rowBytes(column.layout) << BLOCK_SHIFT);
        else stream.sinceWhole += unsaved?.reduce((count, flag) => count + flag, 0) ?? blocks;
        const whole = stream.sinceWhole >= blocks;
        if (whole) stream.sinceWhole = 0;
        for (const ranges of few && !whole ? [few.ranges] : pieces(column, length, whole ? undefined : unsaved)) {
          const data = stream.packer.pack(ranges.map(([from, to]) => column.bytes(from, to)));
          this.insert.run(store, index, this.world.clock.tick, +whole, JSON.stringify(ranges), data);
          written += data.length;
        }
        unsaved?.fill(0);
      });
    });
    return written;
  }
}

/** The ranges of rows to save, in pieces of a bounded size. */
function* pieces({ layout }: Column, length: number, only?: Uint8Array): Generator<Range[]> {
  const most = Math.max(1, Math.floor(PIECE_BYTES / (rowBytes(layout) << BLOCK_SHIFT)));
  let ranges: Range[] = [];
  for (let block = 0, count = 0; block < blocksFor(length); block++) {
    if (only && only[block] === 0) continue;
    const [from, to] = [block << BLOCK_SHIFT, Math.min(length, (block + 1) << BLOCK_SHIFT)];
    const last = ranges.at(-1);
    if (last?.[1] === from) last[1] = to;
    else ranges.push([from, to]);
    if (++count % most !== 0) continue;
    yield ranges;
    ranges = [];
  }
  if (ranges.length > 0) yield ranges;
}
