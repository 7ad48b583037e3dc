import type { RunRecord } from '../../../analysis/record.js';
import { grouped } from '../../../world/lists.js';
import type { Answer, Query } from '../../protocol.js';
import { paged } from '../paging.js';
import { namesFor } from '../tables.js';
import { declared } from './declared.js';
import { agentsOn, Sheet } from './sheet.js';

export async function tasksOf(record: RunRecord, query: Query<'tasks'>): Promise<Answer<'tasks'>> {
  const display = declared(record.reader.header, query.mechanic, 'tasks');
  const sheet = new Sheet(await record.stateAt(query.tick), query.mechanic, display.table);
  const card = sheet.cards({ agent: display.by, text: 'name' }, display);
  const since = sheet.reader('since');
  const byStatus = grouped(sheet.rows, sheet.reader<string>(display.status));
  const columns = sheet.labels(display.status).map((status) => {
    const rows = (byStatus.get(status) ?? []).sort((a, b) => (since(b) ?? 0) - (since(a) ?? 0));
    return { status, ...paged(rows, status === query.status ? query.offset : 0, card) };
  });
  return { columns, names: await namesFor(record, agentsOn(columns.flatMap(({ items }) => items))) };
}
