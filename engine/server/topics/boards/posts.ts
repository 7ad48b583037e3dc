import { detailOf } from '../../../analysis/causes.js';
import type { RunRecord } from '../../../analysis/record.js';
import { grouped } from '../../../world/lists.js';
import type { Answer, Feed, PostCard, Query, Thread } from '../../protocol.js';
import { pageAt, paged } from '../paging.js';
import { namesFor } from '../tables.js';
import { declared } from './declared.js';
import { agentsOn, Sheet } from './sheet.js';

/** The search for an agent's last screen gives up after this many ticks or events. */
const LOOK_BACK = { ticks: 500, events: 2e6 };
/** As many as the page draws. */
const MOST_IN_CASCADE = 4_000;

async function postsAt(record: RunRecord, mechanic: string, tick: number) {
  const { table, reply, counts = [], facts = [], marks } = declared(record.reader.header, mechanic, 'posts');
  const sheet = new Sheet(await record.stateAt(tick), mechanic, table);
  const [author, parent, root, source, written] = ['author', 'parent', 'root', 'source', 'written'].map((name) =>
    sheet.reader(name),
  );
  const type = sheet.reader<string>('type');
  const read = sheet.cards({ agent: 'author', text: 'text', tick: 'written' }, { marks, facts: [...counts, ...facts] });
  /** The row whose words this one shows. */
  const original = (row: number) => sheet.rowOf(source(row)) ?? row;
  const card = (row: number): PostCard => {
    const own = read(original(row));
    const facts = own.facts.filter(({ name, value }) => value !== 0 || !counts.includes(name));
    return {
      ...own,
      facts,
      marks: own.marks.filter((mark) => mark !== reply),
      ...(original(row) !== row && { via: author(row) }),
    };
  };
  const isReply = (row: number) => (reply === undefined ? (parent(row) ?? -1) >= 0 : type(row) === reply);
  return { sheet, author, parent, root, written, original, card, isReply };
}

/** The ids on each of an agent's screens, in the latest tick that had any. Only the tick asked for is ever replayed. */
async function lastScreens(record: RunRecord, { mechanic, tick, agent }: Query<'feed'>) {
  const { reader } = record;
  const { shown, opened } = declared(reader.header, mechanic, 'posts');
  const types = [shown, opened].map((name) => `${mechanic}.${name}`);
  const isNear = (at: number) =>
    tick - at <= LOOK_BACK.ticks && reader.tick(tick).events - reader.tick(at).events <= LOOK_BACK.events;
  for (let at = tick; at > 0 && isNear(at); at--) {
    if (at < tick && !reader.chunk(at)?.agents.includes(agent)) continue;
    const screens: { page: string | null; ids: number[] }[] = [];
    for (const event of await record.eventsTo(at, (_, type, who) => who === agent && types.includes(type))) {
      const { page = null, post, position } = (detailOf(event) ?? {}) as { page?: string } & Record<string, number>;
      const last = screens.at(-1);
      if (event.type !== types[0]) screens.push({ page, ids: [] });
      else if (!last || (position === 1 && last.ids.length > 0)) screens.push({ page: null, ids: [post] });
      else last.ids.push(post);
    }
    if (screens.length > 0) return { at, screens };
  }
  return undefined;
}

export async function feedOf(record: RunRecord, query: Query<'feed'>): Promise<Feed> {
  const found = await lastScreens(record, query);
  if (!found) return { when: null, screens: [], names: await namesFor(record, [query.agent]) };
  const { sheet, card } = await postsAt(record, query.mechanic, found.at);
  const screens = found.screens.map(({ page, ids }) => ({
    page,
    posts: ids.flatMap((id) => sheet.rowOf(id ?? null) ?? []).map(card),
  }));
  const names = await namesFor(record, [query.agent, ...agentsOn(screens.flatMap(({ posts }) => posts))]);
  return { when: { tick: found.at - 1, time: record.reader.tick(found.at - 1).time }, screens, names };
}

export async function postsOf(record: RunRecord, query: Query<'posts'>): Promise<Answer<'posts'>> {
  const { sheet, card, original, isReply } = await postsAt(record, query.mechanic, query.tick);
  const rows = sheet.rows.filter((row) => !isReply(row) && original(row) === row).reverse();
  const count = sheet.reader(query.by);
  const page = pageAt(rows.length, query.offset);
  const end = Math.min(page.total, page.offset + page.size);
  // Numbers sort far faster than rows do, so they find the few rows that are worth sorting.
  const counts = new Float64Array(rows).map((row) => count(row) ?? 0);
  const least = counts.toSorted()[rows.length - end];
  const above = [...rows.filter((_, at) => counts[at] > least)].sort((a, b) => count(b)! - count(a)!);
  const level = rows.filter((_, at) => counts[at] === least).subarray(0, end);
  const items = [...above, ...level].slice(page.offset, end).map(card);
  return { ...page, items, names: await namesFor(record, agentsOn(items)) };
}

export async function threadOf(record: RunRecord, query: Query<'thread'>): Promise<Thread> {
  const posts = await postsAt(record, query.mechanic, query.tick);
  const { sheet, author, parent, root, written, isReply } = posts;
  const { ids } = sheet;
  const asked = sheet.rowOf(query.post);
  const head = asked === undefined ? asked : isReply(asked) ? sheet.rowOf(root(asked)) : posts.original(asked);
  const [id, first] = head === undefined ? [NaN, NaN] : [ids[head], root(head)];

  const answers = grouped(
    sheet.rows.filter((row) => root(row) === id && isReply(row)),
    parent,
  );
  const ordered: { row: number; depth: number }[] = [];
  const below = (above: number, depth: number) => (answers.get(above) ?? []).map((row) => ({ row, depth })).reverse();
  for (const waiting = below(id, 0); waiting.length > 0;) {
    const next = waiting.pop()!;
    ordered.push(next);
    if (ids[next.row] !== id) for (const each of below(ids[next.row], next.depth + 1)) waiting.push(each);
  }
  const replies = paged(ordered, query.offset, ({ row, depth }) => ({ ...posts.card(row), depth }));

  const spread = sheet.rows.filter((row) => root(row) === first && !isReply(row));
  const drawn = spread.slice(0, MOST_IN_CASCADE);
  const indexOf = new Map(Array.from(drawn, (row, index) => [ids[row], index]));
  const agents = drawn.map((row) => author(row) ?? -1);
  const parents = drawn.map((row) => indexOf.get(parent(row)!) ?? -1);
  const ticks = drawn.map((row) => Math.min(query.tick, Math.max(0, (written(row) ?? 0) + 1)));
  const post = head === undefined ? null : posts.card(head);
  const names = await namesFor(record, [...agents, ...agentsOn([...replies.items, ...(post ? [post] : [])])]);
  const cascade = {
    ...{ agents, parents, ticks, names, sources: {}, tellers: parents.map((at) => agents[at] ?? -1) },
    ...{ total: spread.length, complete: drawn.length === spread.length, own: indexOf.get(id) ?? -1 },
  };
  return { post, replies, cascade, names };
}
