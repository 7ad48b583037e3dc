const SMALL_CHUNK = 512;
const LARGE_CHUNK = 32_768;

const SLAB = 16_384;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** A new list of rows. Short ones share a buffer, since making one takes longer than a small world's whole shuffle. */
export function newRows(count: number): Int32Array {
  if (count > SLAB / 8) return new Int32Array(count);
  if (4 * (slabUsed + count) > slab.byteLength) [slab, slabUsed] = [new ArrayBuffer(4 * SLAB), 0];
  const rows = new Int32Array(slab, 4 * slabUsed, count || 0);
  // The count may be a mechanic's, and so no whole number.
  slabUsed += rows.length;
  return rows;
}

/**
 * Room for the short lists that turns gather, such as an agent's neighbours on a grid. What a turn takes is handed
 * out again in the next turn; what is taken outside a turn is never overwritten.
 */
export class Arena {
  rows = new Int32Array(0);
  used = 0;
  /** Where each turn starts taking. */
  floor = 0;

  /**
   * Makes sure that `count` entries fit from `used` on, and keeps the `gathered` rows that are already there.
   * A full chunk is left to those who still read it.
   */
  reserve(count: number, gathered = 0): void {
    if (this.used + count > this.rows.length) this.renew(count, gathered);
  }

  private renew(count: number, gathered: number): void {
    const kept = this.rows.subarray(this.used, this.used + gathered);
    this.rows = new Int32Array(Math.max(Math.min(2 * this.rows.length, LARGE_CHUNK), SMALL_CHUNK, 2 * count));
    this.rows.set(kept);
    this.used = this.floor = 0;
  }

  keep(): void {
    this.floor = this.used;
  }
}
