import type { RunRecord } from '../../analysis/record.js';
import { turnsOf } from '../../analysis/turns.js';
import type { RunReader } from '../../record/reader.js';
import type { Query, Turns } from '../protocol.js';
import { entriesOf } from './entries.js';

/** The search for an agent's other actions gives up after this many ticks or events. */
const MOST_TICKS = 2_000;
const MOST_EVENTS = 2e6;

/** The nearest tick, from `tick` on in one direction, that an action of the agent's led to. It replays nothing. */
function nearestAction(reader: RunReader, agent: number, tick: number, step: 1 | -1): number | null {
  const last = reader.lastTick;
  for (let at = tick, events = 0; at > 0 && at <= last && events < MOST_EVENTS; at += step) {
    const agents = reader.chunk(at)?.agents;
    if (agents?.includes(agent)) return at;
    if (Math.abs(at - tick) > MOST_TICKS) break;
    events += agents?.length ?? 0;
  }
  return null;
}

/** The turns that led to a tick. If the agent had none, those in which it last acted. */
export async function latestTurnsOf(record: RunRecord, { tick, agent }: Query<'turns'>): Promise<Turns> {
  const { reader } = record;
  let found = tick > 0 ? await turnsOf(record, agent, tick - 1) : undefined;
  const earlier = found?.turns.length === 0 ? nearestAction(reader, agent, tick - 1, -1) : null;
  if (earlier !== null) found = await turnsOf(record, agent, earlier - 1);
  const turns = found?.turns ?? [];
  const events = turns.flatMap((turn) => turn.events);
  const { entries, names } = await entriesOf(record, events);
  const at = found?.tick ?? 0;
  return {
    ...{ tick: at, time: reader.tick(at).time, unseen: found?.unseen ?? null, names },
    turns: turns.map(({ events, ...turn }) => ({ ...turn, entries: entries.splice(0, events.length) })),
    previous: nearestAction(reader, agent, at, -1),
    next: nearestAction(reader, agent, tick + 1, 1),
  };
}
