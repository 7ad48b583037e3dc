import { counted, InputError, suggest } from '../world/problems.js';
import type { RunRecord } from './record.js';
import type { State } from './state.js';

/** An agent of a run. `name` is its persona's field of that name, if it has one. */
export interface NamedAgent {
  id: number;
  name: string | null;
}

const MOST_SUGGESTED = 5_000;

const folded = (name: string): string => name.normalize('NFC').trim().replace(/\s+/g, ' ').toLowerCase();

/** Visits each name in the last state, and in the first for those who have gone since. */
async function forEachName(record: RunRecord, wanted: (id: number) => boolean, visit: (agent: NamedAgent) => void) {
  const { header, lastTick } = record.reader;
  const field = header.fields.find(({ column }) => column === 'persona.name');
  if (!field) return;
  const seen = new Set<number>();
  for (const tick of new Set([lastTick, 0])) {
    const state = await record.stateAt(tick);
    const [ids, nameOf] = [state.values('agents', 'id'), state.reader(field)];
    for (const row of state.rows) {
      const id = ids[row];
      const name = wanted(id) && !seen.has(id) ? nameOf(row) : null;
      if (name === null) continue;
      seen.add(id);
      visit({ id, name: String(name) });
    }
  }
}

/** The names of those among these agents who have one. */
export async function namesOf(record: RunRecord, ids: Iterable<number | null>): Promise<Map<number, string>> {
  const wanted = new Set(ids);
  const names = new Map<number, string>();
  await forEachName(
    record,
    (id) => wanted.has(id),
    ({ id, name }) => names.set(id, name!),
  );
  return names;
}

/** Ids rise, and a row keeps its id until a later agent takes the row. */
const lastId = (state: State): number =>
  (state.values('agents', 'id') as Int32Array).reduce((most, id) => Math.max(most, id), -1);

/** Finds an agent by its id, its name in any case, or a word of its name that nobody else has. */
export async function findAgent(record: RunRecord, given: number | string): Promise<NamedAgent> {
  if (typeof given === 'number' || /^\s*\d+\s*$/.test(given)) {
    const [id, last] = [Number(given), lastId(await record.stateAt(record.reader.lastTick))];
    if (!Number.isInteger(id) || id < 0 || id > last)
      throw new InputError(`there is no agent ${id}. The ids run from 0 to ${last}.`);
    return { id, name: (await namesOf(record, [id])).get(id) ?? null };
  }
  const wanted = folded(given);
  const [whole, partial, known]: [NamedAgent[], NamedAgent[], string[]] = [[], [], []];
  await forEachName(
    record,
    () => true,
    (agent) => {
      const name = folded(agent.name!);
      if (name === wanted) whole.push(agent);
      else if (` ${name} `.includes(` ${wanted} `)) partial.push(agent);
      if (known.length < MOST_SUGGESTED) known.push(agent.name!);
    },
  );
  const found = whole.length > 0 ? whole : partial;
  if (found.length === 1) return found[0];
  if (known.length === 0) throw new InputError(`the agents of this run have no names. Give an id, not "${given}".`);
  if (found.length === 0) throw new InputError(`no agent is named "${given}". ${suggest(given, known)}`);
  const listed = found.slice(0, 8).map(({ id, name }) => `${id} (${name})`);
  throw new InputError(
    `"${given}" fits ${counted(found.length)} agents. Give an id: ${listed.join(', ')}${found.length > 8 ? ', …' : '.'}`,
  );
}
