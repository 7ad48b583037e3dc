import type { RunRecord } from '../analysis/record.js';
import { agentFields } from '../analysis/state.js';
import { valuesByCode } from '../world/fields.js';
import type { FieldListing, RunDetail, RunListing, Series } from './protocol.js';

const MOST_SAMPLED_TICKS = 2_000;

export function listingOf(id: string, { reader }: RunRecord): RunListing {
  return {
    id,
    file: reader.file,
    scenario: reader.header.study.name,
    seed: reader.header.seed,
    ...reader.ending,
    ticks: reader.lastTick,
  };
}

export async function detailOf(id: string, record: RunRecord): Promise<RunDetail> {
  const { header, database } = record.reader;
  const listing = listingOf(id, record);
  const { ticks } = listing;
  const stride = Math.ceil((ticks + 1) / MOST_SAMPLED_TICKS);
  const sampled = Array.from({ length: Math.ceil(ticks / stride) + 1 }, (_, index) => Math.min(ticks, index * stride));
  const rows = database
    .prepare('SELECT metric, by_field AS "by", group_name AS "group", part FROM series ORDER BY id')
    .all() as Omit<Series, 'values'>[];
  const series = rows.map((row): Series => ({ ...row, values: sampled.map(() => null) }));
  const measured = database.prepare('SELECT series, value FROM measurements WHERE tick = ?').raw();
  sampled.forEach((tick, index) => {
    for (const [at, value] of measured.all(tick) as [number, number | null][]) series[at].values[index] = value;
  });
  const interventions = database
    .prepare(
      `SELECT tick, detail ->> 'name' AS name FROM notes WHERE type = 'intervention' ORDER BY id LIMIT ${MOST_SAMPLED_TICKS}`,
    )
    .all() as RunDetail['interventions'];
  const { description } = header.study.document;
  const [network] = header.networks;
  return {
    ...{ ...listing, sampled, series, interventions, histograms: header.histograms },
    description: typeof description === 'string' ? description : null,
    space: header.space ?? (network ? { type: 'network', name: network.name } : { type: 'none' }),
    fields: await fieldsOf(record, ticks),
  };
}

/** What the mechanics change comes first, then the kind if there are several, then the persona. */
async function fieldsOf(record: RunRecord, ticks: number): Promise<FieldListing[]> {
  const { reader } = record;
  const [kind, ...others] = agentFields(reader.header).filter(
    ({ owner, field }) =>
      !['grid', 'plane'].includes(owner) && ['number', 'integer', 'flag', 'category'].includes(field.type),
  );
  const fields = [
    ...(kind.field.labels!.length > 1 ? [kind] : []),
    ...others.toSorted((a, b) => +(a.owner === 'persona') - +(b.owner === 'persona')),
  ];
  const ranges = fields.map(({ field }) => ({ min: field.min ?? Infinity, max: field.max ?? -Infinity }));
  // A keyframe is always in the file, so this needs no replay.
  for (const tick of [0, reader.keyframeBefore(ticks)]) {
    const state = await record.stateAt(tick);
    fields.forEach((field, index) => {
      const range = ranges[index];
      if (valuesByCode(field.field) || (field.field.min !== undefined && field.field.max !== undefined)) return;
      const read = state.reader(field);
      for (const row of state.rows) {
        const value = read(row) as number | null;
        if (value !== null && value < range.min) range.min = value;
        if (value !== null && value > range.max) range.max = value;
      }
    });
  }
  return fields.map(({ name, field }, index): FieldListing => {
    const labels = valuesByCode(field)?.slice(1).map(String);
    const range = ranges[index].min <= ranges[index].max ? ranges[index] : { min: 0, max: 1 };
    return {
      name,
      description: field.description,
      ...(labels ? { type: 'category', labels } : { type: 'number', ...range }),
    };
  });
}
