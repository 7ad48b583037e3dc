import { mix, type Random } from './random.js';

let priorities = new Int32Array(0);
let sorted = new Int32Array(0);
let starts = new Int32Array(0);

/**
 * Orders rows by a priority hashed from each row's key, so that removing one leaves the others in the same order.
 * A counting sort on the top bits leaves about one row in each bucket, and an insertion sort finishes in linear time.
 */
export function shuffle(rows: Int32Array, keys: Int32Array, keyWidth: number, random: Random): Int32Array {
  const count = rows.length;
  const shift = Math.clz32(count | 1) - 1;
  const buckets = 1 << (31 - shift);
  if (priorities.length < count) [priorities, sorted] = [new Int32Array(2 * count), new Int32Array(2 * count)];
  if (starts.length < buckets) starts = new Int32Array(buckets);
  const [priority, ranked, start] = [priorities, sorted, starts.fill(0, 0, buckets)];
  const low = random.bits();
  const high = random.bits();
  for (let at = 0; at < count; at++) {
    const key = rows[at] * keyWidth;
    const value = mix((keys[key] ^ low) + Math.imul(keys[key + keyWidth - 1] ^ high, 0x2c1b3c6d)) >>> 1;
    priority[at] = value;
    start[value >> shift]++;
  }
  for (let bucket = 0, total = 0; bucket < buckets; bucket++) {
    const size = start[bucket];
    start[bucket] = total;
    total += size;
  }
  const order = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    const place = start[priority[at] >> shift]++;
    ranked[place] = priority[at];
    order[place] = rows[at];
  }
  for (let at = 1; at < count; at++) {
    const value = ranked[at];
    if (ranked[at - 1] <= value) continue;
    const row = order[at];
    let place = at;
    for (; place > 0 && ranked[place - 1] > value; place--) {
      ranked[place] = ranked[place - 1];
      order[place] = order[place - 1];
    }
    ranked[place] = value;
    order[place] = row;
  }
  return order;
}
