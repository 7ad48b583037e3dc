import type { RunRecord } from '../../analysis/record.js';
import type { Query } from '../protocol.js';
import { colourFields, named, positionColumns } from './fields.js';
import { speechActions } from './speech.js';

const LEAST_TICKS = 3;

/**
 * A tick is quiet if nobody moved, spoke, was born or died, no tie or value of the field changed, and nothing was noted.
 * That is read from which blocks the recorder had to save, so a tick whose state was not kept is never called quiet.
 */
export function quietOf({ reader }: RunRecord, { field }: Query<'quiet'>): [number, number][] {
  const { header, database, lastTick } = reader;
  const busy = new Uint8Array(lastTick + 2);
  const mark = (sql: string, ...given: number[]) => {
    const ticks = database.prepare(sql).pluck();
    for (const tick of ticks.all(...given) as number[]) busy[tick] = 1;
  };
  const shown = ['kind', 'id', ...positionColumns(header), ...header.networks.map(({ name }) => `${name} degree`)];
  if (field !== undefined) shown.push(named(colourFields(header), field, 'field').column);
  header.stores[0].columns.forEach(({ name }, index) => {
    if (shown.includes(name)) mark('SELECT tick FROM blocks WHERE store = 0 AND col = ?', index);
  });
  mark('SELECT tick FROM ticks WHERE extents IS NULL');
  mark('SELECT DISTINCT tick + 1 FROM notes');
  mark('SELECT DISTINCT tick FROM note_packs');
  // Words are kept in the first list of `extra`.
  if (speechActions(header).size > 0) {
    mark(`SELECT tick FROM event_chunks WHERE substr(extra, 1, 3) <> '[[]'`);
    mark(`SELECT now.tick FROM ticks AS now JOIN ticks AS before ON before.tick = now.tick - 1
          WHERE now.events > before.events AND now.tick NOT IN (SELECT tick FROM event_chunks)`);
  }
  busy[0] = busy[lastTick + 1] = 1;

  const stretches: [number, number][] = [];
  for (let first = busy.indexOf(0); first >= 0;) {
    const end = busy.indexOf(1, first);
    if (end - first >= LEAST_TICKS) stretches.push([first, end - 1]);
    first = busy.indexOf(0, end);
  }
  return stretches;
}
