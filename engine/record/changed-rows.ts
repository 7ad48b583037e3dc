import { BLOCK_SHIFT, rowBytes, type Column } from '../world/column.js';

export type Range = [from: number, to: number];

/** What it costs to write down and read one range, in bytes of data. */
const RANGE_BYTES = 32;
/** Fewer changed blocks than this are cheap enough to save as they are. */
const LEAST_BLOCKS = 32;
/** Rows must be this much smaller than their blocks, since blocks compress better. */
const GAIN = 4;
const RETRY_AFTER = 32;

/**
 * Finds the rows of a column that differ from when it was last saved, by keeping a copy. A few changes scattered over
 * a large column, as follows are over the ties, touch every block: saving those took half of a large platform's file.
 * Where most rows turn out to change, it gives up the copy for a while.
 */
export class ChangedRows {
  private copy: Uint8Array | undefined;
  private length = 0;
  private rest = 0;

  constructor(
    private readonly column: Column,
    private readonly mostBytes: number,
  ) {}

  /** Call it at each save. Gives nothing where the `unsaved` blocks should be saved as they are. */
  since(unsaved: Uint8Array, length: number): { ranges: Range[]; bytes: number } | undefined {
    // Only blocks that were there before count: a column that just grows needs no copy.
    const blocks = unsaved.subarray(0, this.length >> BLOCK_SHIFT).reduce((count, flag) => count + flag, 0);
    const isWorthIt = blocks >= LEAST_BLOCKS && this.rest-- <= 0;
    const compares = isWorthIt && this.copy !== undefined && length >= this.length;
    const most = Math.min(this.mostBytes, (blocks * (rowBytes(this.column.layout) << BLOCK_SHIFT)) / GAIN);
    const found = compares ? this.compare(unsaved, length, most) : undefined;
    if (compares && !found) this.rest = RETRY_AFTER;
    this.copy = isWorthIt && this.rest <= 0 ? this.column.bytes(0, length).slice() : undefined;
    this.length = length;
    return found;
  }

  private compare(unsaved: Uint8Array, length: number, most: number) {
    const size = rowBytes(this.column.layout);
    // Bits and not numbers, so that NaN equals itself and -0 does not equal 0.
    const [now, then] = [this.column.bytes(0, this.length), this.copy!].map((bytes) =>
      size % 4 === 0 ? new Int32Array(bytes.buffer, 0, bytes.length / 4) : bytes,
    );
    const width = size / now.BYTES_PER_ELEMENT;
    const ranges: Range[] = [];
    let bytes = 0;
    const add = (from: number, to: number) => {
      const last = ranges.at(-1);
      bytes += (to - from) * size + (last?.[1] === from ? 0 : RANGE_BYTES);
      if (last?.[1] === from) last[1] = to;
      else ranges.push([from, to]);
    };
    for (let block = 0; block << BLOCK_SHIFT < this.length; block++) {
      if (unsaved[block] === 0) continue;
      const end = Math.min(this.length, (block + 1) << BLOCK_SHIFT) * width;
      for (let at = (block << BLOCK_SHIFT) * width; at < end; at++) {
        if (now[at] === then[at]) continue;
        const row = Math.floor(at / width);
        add(row, row + 1);
        at = (row + 1) * width - 1;
      }
      if (bytes > most) return undefined;
    }
    if (length > this.length) add(this.length, length);
    return bytes > this.mostBytes ? undefined : { ranges, bytes };
  }
}
