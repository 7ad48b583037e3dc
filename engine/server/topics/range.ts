import type { RunRecord } from '../../analysis/record.js';
import type { Query, Range } from '../protocol.js';
import { colourFields, named, sampleOf, valuesOf, type AgentField } from './fields.js';
import { rangeTicks } from './ticks.js';

/** A scale is logarithmic where, at each tick, nine in ten of the values above zero lie in this share of the range. */
const CROWDED = 0.15;
const SAMPLED = 2_000;
/** The most powers of ten that a scale spans. */
const DECADES = 8;

/** `samples` are in order. The knee lies a power of ten under nearly all values. */
function kneeOf(samples: ArrayLike<number>[], { min, max, whole }: Range): number | undefined {
  const deciles = (tenths: number) => samples.map((values) => values[Math.floor((tenths / 10) * values.length)]);
  if (min < 0 || max <= 1 || samples.length === 0 || Math.max(...deciles(9)) > CROWDED * max) return undefined;
  const power = Math.max(Math.log10(Math.min(...deciles(1))) - 1, Math.log10(max) - DECADES, whole ? 0 : -Infinity);
  return Number(`1e${Math.round(power)}`);
}

async function measure(record: RunRecord, field: AgentField): Promise<Range> {
  let { min = Infinity, max = -Infinity } = field.field;
  let whole = true;
  const samples = [];
  for (const tick of rangeTicks(record.reader)) {
    const state = await record.stateAt(tick);
    const values = valuesOf(state, field);
    for (let at = 0; at < values.length; at++) {
      if (values[at] < min) min = values[at];
      if (values[at] > max) max = values[at];
      if (whole && Math.floor(values[at]) < values[at]) whole = false;
    }
    const sample = valuesOf(state, field, sampleOf(state.rows, SAMPLED)).filter((value) => value > 0);
    if (sample.length > 0) samples.push(sample.sort());
  }
  if (min > max) return { min: 0, max: 1, whole: false };
  const range = { min, max, whole: whole && (field.field.type === 'integer' || max - min > 1) };
  return { ...range, knee: kneeOf(samples, range) };
}

/** Several answers behind one picture need the range of its field. */
const latest = new WeakMap<object, { key: string; range: Range }>();

export async function rangeOf(record: RunRecord, { field }: Query<'range'>): Promise<Range> {
  const { reader } = record;
  const key = `${reader.lastTick} ${field}`;
  if (latest.get(reader)?.key !== key)
    latest.set(reader, { key, range: await measure(record, named(colourFields(reader.header), field, 'field')) });
  return latest.get(reader)!.range;
}
