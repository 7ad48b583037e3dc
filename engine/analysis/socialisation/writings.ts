import { InputError, suggest } from '../../world/problems.js';
import type { RunRecord } from '../record.js';
import { wordVectors, type WordVector } from './words.js';

const DAY = 86_400;
const COLUMNS = ['type', 'author', 'text', 'time', 'parent', 'root', 'likes', 'dislikes'] as const;

/** A post, a quote or a comment. */
export interface Writing {
  type: string;
  author: number | null;
  vector: WordVector;
  /** Counted from the start of the run. */
  day: number;
  score: number;
  /** What it answers or quotes, and the first of its thread. */
  parent?: Writing;
  root?: Writing;
}

/** All that was written on a platform, in order. Reposts are no one's own words, and are left out. */
export async function writingsOf(record: RunRecord, wanted?: string): Promise<{ platform: string; all: Writing[] }> {
  const { header, file, lastTick } = record.reader;
  const stores = header.stores.filter(
    ({ name, columns }) =>
      name.endsWith('.posts') && COLUMNS.every((each) => columns.some(({ name }) => name === each)),
  );
  const names = stores.map(({ name }) => name.slice(0, -'.posts'.length));
  if (names.length === 0) throw new InputError(`${file} is a run with no platform.`);
  if (wanted === undefined && names.length > 1)
    throw new InputError(`${file} has the platforms ${names.join(' and ')}. Say which, as in --platform ${names[0]}.`);
  const platform = wanted ?? names[0];
  if (!names.includes(platform)) throw new InputError(`unknown platform "${platform}". ${suggest(platform, names)}`);

  const { name: store, columns } = stores[names.indexOf(platform)];
  const state = await record.stateAt(lastTick);
  const [type, author, text, time, parent, root, likes, dislikes] = COLUMNS.map((column) =>
    state.reader({ column, field: columns.find(({ name }) => name === column)!.field! }, store),
  );
  const ids = [...state.values(store, 'id')].filter((id) => type(id) !== 'repost');
  const vectors = wordVectors(ids.map((id) => `${text(id) ?? ''}`));
  const byId: Writing[] = [];
  const all = ids.map(
    (id, at) =>
      (byId[id] = {
        type: type(id) as string,
        author: author(id) as number | null,
        vector: vectors[at],
        day: Math.floor((time(id) as number) / DAY),
        score: (likes(id) as number) - (dislikes(id) as number),
        parent: byId[parent(id) as number],
        root: byId[root(id) as number],
      }),
  );
  return { platform, all };
}
