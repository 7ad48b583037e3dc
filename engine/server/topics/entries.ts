import { detailOf } from '../../analysis/causes.js';
import { rangeInWords } from '../../analysis/fidelity.js';
import type { RunRecord } from '../../analysis/record.js';
import type { RunEvent } from '../../record/events.js';
import { fidelityIn } from '../../record/fidelity.js';
import type { Entries, Entry } from '../protocol.js';
import { speechActions, spokenIn } from './speech.js';
import { agentsAmong, namesFor } from './tables.js';

/** An event with its detail parsed. */
export type Parsed = Omit<RunEvent, 'detail'> & { detail: unknown; thread?: number };

export const parsed = (event: RunEvent): Parsed => ({ ...event, detail: detailOf(event) });

/** A note of fidelity is too long to list, and has a panel of its own. */
function briefly({ type, detail }: Parsed): object | undefined {
  const report = type.endsWith('.fidelity') ? fidelityIn({ type, detail: JSON.stringify(detail) }) : undefined;
  const [figure] = report?.check ?? report?.run ?? [];
  return report && { turns: figure.turns, gap: rangeInWords(figure.gap), failed: report.past };
}

/** The first of the notes that meet a condition in SQL. */
export function notesOf(record: RunRecord, where: string, most = -1): Promise<Entries> {
  const notes = record.reader.database.prepare(
    `SELECT *, NULL AS rejected FROM notes WHERE ${where} ORDER BY id LIMIT ?`,
  );
  return entriesOf(record, (notes.all(most) as RunEvent[]).map(parsed));
}

/** Events as the page lists them, with the names of the agents in them. */
export async function entriesOf(record: RunRecord, events: readonly Parsed[]): Promise<Entries> {
  const { reader } = record;
  const speech = speechActions(reader.header);
  const takes = new Map(reader.header.eventTypes.map((type) => [type.name, type.takes]));
  const entries = events.map((event): Entry => {
    const { detail, ...listed } = event;
    const { id, tick, type } = event;
    const spoken = spokenIn(speech, event);
    const told = spoken ? Object.values(speech.get(type)!) : [];
    const parts =
      briefly(event) ?? (typeof detail === 'object' && !Array.isArray(detail) ? (detail ?? {}) : { detail });
    const details = Object.entries(parts as Record<string, unknown>)
      .filter(([name, value]) => value !== null && value !== '' && !told.includes(name))
      .map(([name, value]) => ({
        name,
        value: typeof value === 'object' ? JSON.stringify(value) : (value as string),
        refers: takes.get(type)?.[name]?.table,
      }));
    // The events that made the starting state are of tick 0 too, and lead to it.
    const leadsTo = id < reader.tick(0).events ? 0 : tick + 1;
    return { ...listed, ...spoken, leadsTo, time: reader.tick(tick).time, details };
  });
  const agents = entries.flatMap(({ agent, to = null, details }) => [agent, to, ...agentsAmong(details)]);
  return { entries, names: await namesFor(record, agents) };
}
