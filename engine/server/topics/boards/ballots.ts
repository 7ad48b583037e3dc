import type { RunRecord } from '../../../analysis/record.js';
import type { State } from '../../../analysis/state.js';
import type { Answer, Cell, Query } from '../../protocol.js';
import { paged } from '../paging.js';
import { namesFor } from '../tables.js';
import { declared } from './declared.js';
import { agentsOn, Sheet } from './sheet.js';

export async function ballotsOf(record: RunRecord, query: Query<'ballots'>): Promise<Answer<'ballots'>> {
  const display = declared(record.reader.header, query.mechanic, 'ballots');
  const sheet = new Sheet(await record.stateAt(query.tick), query.mechanic, display.table);
  const card = sheet.cards({ agent: display.by, text: 'words', tick: 'opened' }, display);
  const votesOf = (row: number) => display.votes.map((name) => ({ name, count: sheet.reader(name)(row) ?? 0 }));
  const page = paged(sheet.rows.toReversed(), query.offset, (row) => ({ ...card(row), votes: votesOf(row) }));
  return { ...page, names: await namesFor(record, agentsOn(page.items)) };
}

export function articlesAt(state: State, mechanic: string, offset = 0): Answer<'constitution'> {
  const sheet = new Sheet(state, mechanic, declared(state.header, mechanic, 'ballots').constitution ?? '');
  const card = sheet.cards({ text: 'words', tick: 'since' }, {});
  const [setting, value] = [sheet.reader<string>('setting'), sheet.reader<Cell>('value')];
  return paged(sheet.rows, offset, (row) => ({ ...card(row), setting: setting(row), value: value(row) }));
}

export const constitutionOf = async (
  record: RunRecord,
  { mechanic, tick, offset }: Query<'constitution'>,
): Promise<Answer<'constitution'>> => articlesAt(await record.stateAt(tick), mechanic, offset);
