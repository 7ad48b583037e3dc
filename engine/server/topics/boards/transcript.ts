import type { RunRecord } from '../../../analysis/record.js';
import { distinct } from '../../../world/lists.js';
import type { Cell, Query, Transcript } from '../../protocol.js';
import { paged } from '../paging.js';
import { namesFor } from '../tables.js';
import { declared } from './declared.js';
import { agentsOn, Sheet } from './sheet.js';

const MOST_SPEAKERS = 2_000;

export async function transcriptOf(record: RunRecord, query: Query<'transcript'>): Promise<Transcript> {
  const { mechanic, agent } = query;
  const display = declared(record.reader.header, mechanic, 'transcript');
  const sheet = new Sheet(await record.stateAt(query.tick), mechanic, display.table);
  const [groupOf, speaker] = [sheet.reader(display.group), sheet.reader('speaker')];
  const [title, section] = [sheet.reader<string>(display.title), sheet.reader<Cell>(display.section)];

  const found = new Set<number>();
  for (const row of sheet.rows)
    if (groupOf(row) !== null && (agent === undefined || speaker(row) === agent)) found.add(groupOf(row)!);
  const groups = [...found].sort((a, b) => a - b);
  const at = found.has(query.group!) ? groups.indexOf(query.group!) : groups.length - 1;
  const rows = sheet.rows.filter((row) => groupOf(row) === groups[at]);

  const card = sheet.cards({ agent: 'speaker', text: 'words', tick: 'written' }, display);
  const lines = paged(rows, query.offset ?? Infinity, (row) => ({
    ...card(row),
    section: section(row) === null ? null : `${display.section} ${section(row)}`,
  }));
  const [previous = null, next = null] = [groups[at - 1], groups[at + 1]];
  const group = at < 0 ? null : { title: title(rows[0]), place: at + 1, count: groups.length, previous, next };
  const speakers = distinct(Array.from(rows, speaker))
    .filter((id) => id !== null)
    .slice(0, MOST_SPEAKERS);
  return { group, speakers, lines, names: await namesFor(record, [agent ?? null, ...agentsOn(lines.items)]) };
}
