import { mix, type Random } from './random.js';

/** Pairs of a priority and a row, twice over, and the counts of a radix sort. Kept from one call to the next. */
let pairs = new Int32Array(0);
let spare = new Int32Array(0);
let counts = new Int32Array(0);

/**
 * Orders rows by a priority hashed from each row's key, so that removing one leaves the others in the same order.
 * Two radix passes over the top bits leave one row in 32 or fewer out of place, and an insertion sort finishes.
 */
export function shuffle(rows: Int32Array, keys: Int32Array, keyWidth: number, random: Random): Int32Array {
  const count = rows.length;
  const digitBits = Math.min(15, (37 - Math.clz32(count)) >> 1);
  if (pairs.length < 2 * count) [pairs, spare] = [new Int32Array(3 * count), new Int32Array(3 * count)];
  if (counts.length < 2 << digitBits) counts = new Int32Array(2 << digitBits);
  counts.fill(0, 0, 2 << digitBits);
  prioritise(rows, keys, keyWidth, random.bits(), random.bits(), digitBits, pairs, counts);
  distribute(pairs, spare, count, 31 - 2 * digitBits, digitBits, counts, 0);
  distribute(spare, pairs, count, 31 - digitBits, digitBits, counts, 1 << digitBits);
  return finish(pairs, new Int32Array(count));
}

function prioritise(
  rows: Int32Array,
  keys: Int32Array,
  width: number,
  low: number,
  high: number,
  bits: number,
  into: Int32Array,
  tally: Int32Array,
): void {
  const digits = 1 << bits;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const priority =
      mix(((keys[row * width] ^ low) + Math.imul(keys[row * width + width - 1] ^ high, 0x2c1b3c6d)) | 0) >>> 1;
    into[2 * at] = priority;
    into[2 * at + 1] = row;
    tally[(priority >> (31 - 2 * bits)) & (digits - 1)]++;
    tally[digits + (priority >> (31 - bits))]++;
  }
}

function distribute(
  from: Int32Array,
  to: Int32Array,
  count: number,
  shift: number,
  bits: number,
  tally: Int32Array,
  offset: number,
): void {
  const mask = (1 << bits) - 1;
  for (let digit = offset, total = 0; digit <= offset + mask; digit++) {
    const size = tally[digit];
    tally[digit] = total;
    total += 2 * size;
  }
  for (let at = 0; at < 2 * count; at += 2) {
    const priority = from[at];
    const digit = offset + ((priority >> shift) & mask);
    const place = tally[digit];
    tally[digit] = place + 2;
    to[place] = priority;
    to[place + 1] = from[at + 1];
  }
}

function finish(sorted: Int32Array, order: Int32Array): Int32Array {
  for (let at = 0; at < order.length; at++) {
    const priority = sorted[2 * at];
    let place = at;
    for (; place > 0 && sorted[2 * place - 2] > priority; place--) {
      sorted[2 * place] = sorted[2 * place - 2];
      order[place] = order[place - 1];
    }
    sorted[2 * place] = priority;
    order[place] = sorted[2 * at + 1];
  }
  return order;
}
