import type { RunRecord } from '../../analysis/record.js';
import type { Distribution, Query } from '../protocol.js';
import { scaled } from '../wire.js';
import { colourFields, fieldListing, named, sampleOf, valuesOf } from './fields.js';
import { rangeOf } from './range.js';
import { MOST_AGENTS, stateTicks } from './ticks.js';

const BINS = 120;

export async function distributionOf(record: RunRecord, query: Query<'distribution'>): Promise<Distribution> {
  const { reader } = record;
  const field = named(colourFields(reader.header), query.field, 'field');
  const { knee } = query;
  const placeOf = (value: number) => scaled(query, value);
  const listing = fieldListing(field);
  const range =
    listing.type === 'category'
      ? { min: 0, max: listing.labels.length - 1, whole: true }
      : await rangeOf(record, query);
  const ticks = stateTicks(reader);
  const samples = [];
  for (const tick of ticks) {
    const state = await record.stateAt(tick);
    const values = valuesOf(state, field, sampleOf(state.rows, MOST_AGENTS));
    samples.push(knee ? values.map(placeOf) : values);
  }
  let [min, max] = [range.min, range.max].map(placeOf);
  for (const values of samples) {
    for (let at = 0; at < values.length; at++) {
      if (values[at] < min) min = values[at];
      if (values[at] > max) max = values[at];
    }
  }

  // Bins of whole numbers each span the same number of them; otherwise they would show a false comb.
  const whole = (range.whole && !knee) || min === max;
  const step = listing.type === 'category' ? 1 : whole ? Math.ceil((max - min + 1) / BINS) : (max - min) / BINS;
  const [start, bins] = whole ? [min - 0.5, Math.ceil((max - min + 1) / step)] : [min, BINS];
  const shares = new Float32Array(ticks.length * bins);
  samples.forEach((values, index) => {
    const counts = new Uint32Array(bins);
    for (let at = 0; at < values.length; at++)
      if (!Number.isNaN(values[at])) counts[Math.min(bins - 1, Math.floor((values[at] - start) / step))]++;
    counts.forEach((count, bin) => (shares[index * bins + bin] = count / (values.length || 1)));
  });
  return { ticks, bins, range: [start, start + bins * step], shares };
}
