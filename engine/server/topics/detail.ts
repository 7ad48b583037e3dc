import { isMixed } from '../../analysis/mix.js';
import { paramsOf } from '../../analysis/params.js';
import type { RunRecord } from '../../analysis/record.js';
import { standingOfRun } from '../../analysis/standing.js';
import type { FieldListing, RunDetail } from '../protocol.js';
import { boardsOf } from './boards/declared.js';
import { hasClaims } from './claims.js';
import { colourFields, fieldListing, nameField } from './fields.js';
import { drawingsOf } from './frames.js';
import { listingOf } from './listing.js';
import { seriesOf } from './metrics.js';
import { rangeOf } from './range.js';
import { speechActions } from './speech.js';
import { asksModels } from './spend.js';
import { tablesInUse } from './tables.js';
import { chartTicks } from './ticks.js';

const MOST_MARKS = 2_000;

/** A network of more agents than this is a blur, so the run opens on its distribution. Shades blur sooner than hues. */
const LEGIBLE_NETWORK = { category: 5_000, number: 500 };

/** A number that is the same for all would paint the world in one colour, so a run opens on the first field that is not. */
async function openingFirst(record: RunRecord, fields: FieldListing[]): Promise<FieldListing[]> {
  for (const field of fields) {
    const range = field.type === 'number' && (await rangeOf(record, { field: field.name }));
    if (!range || range.min < range.max) return [field, ...fields.filter((other) => other !== field)];
  }
  return fields;
}

export async function detailOf(id: string, record: RunRecord): Promise<RunDetail> {
  const { reader } = record;
  const { header, database } = reader;
  const listing = listingOf(id, record);
  const sampled = chartTicks(listing.ticks);
  const timeAt = database.prepare('SELECT time FROM ticks WHERE tick = ?').pluck();
  const interventions = database
    .prepare(`SELECT tick, detail ->> 'name' AS name FROM notes WHERE type = 'intervention' ORDER BY id LIMIT ?`)
    .all(MOST_MARKS) as RunDetail['interventions'];
  const { description, params, metrics } = header.study.document;
  const declared = params as Record<string, { description?: string } | null>;
  const listed = colourFields(header).map(fieldListing);
  const fields = listing.status === 'running' ? listed : await openingFirst(record, listed);
  return {
    ...{ ...listing, sampled, interventions, histograms: header.histograms, calendar: header.calendar },
    injected: (header.injected ?? []).map(({ tick, event }) => ({ tick, name: String(event.name) })),
    standing: standingOfRun(header),
    ownMetrics: Object.keys(metrics ?? {}),
    description: typeof description === 'string' ? description : null,
    params: Object.entries(paramsOf(header.study)).map(([name, value]) => ({
      name,
      value: String(value),
      description: declared[name]?.description,
    })),
    version: header.versions.populace,
    drawings: drawingsOf(header, reader.tick(0).agents > LEGIBLE_NETWORK[fields.at(0)?.type ?? 'category']),
    fields,
    named: nameField(header) !== undefined,
    speaks: speechActions(header).size > 0,
    times: sampled.map((tick) => timeAt.get(tick) as number),
    series: seriesOf(record, sampled),
    tables: tablesInUse(reader).map(({ name }) => name),
    boards: boardsOf(header),
    mixed: isMixed(reader),
    ...{ claims: hasClaims(reader), asks: asksModels(reader), shareable: header.shareable !== undefined },
  };
}
