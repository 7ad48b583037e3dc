import { detailOf } from '../../analysis/causes.js';
import type { RunRecord } from '../../analysis/record.js';
import type { RunEvent } from '../../record/events.js';
import type { Header } from '../../record/format.js';
import type { Query, Remark } from '../protocol.js';

/** The types of event that a display declares to be speech, each with the arguments that hold its words and hearer. */
export const speechActions = ({ displays }: Header): Map<string, { text: string; to?: string }> =>
  new Map(
    Object.entries(displays).flatMap(([owner, { speech = {} }]) =>
      Object.entries(speech).map(([action, takes]) => [`${owner}.${action}`, takes] as const),
    ),
  );

/** The words of an event and who they were for, if it is speech that was heard. */
export function spokenIn(
  actions: ReturnType<typeof speechActions>,
  { type, agent, rejected, detail }: Omit<RunEvent, 'detail'> & { detail: unknown },
): Omit<Remark, 'agent'> | undefined {
  const takes = actions.get(type);
  if (!takes || rejected !== null || agent === null || detail === null) return undefined;
  const { [takes.text]: text, [takes.to ?? '']: to } = detail as Record<string, unknown>;
  return typeof text === 'string' && text !== '' ? { text, to: typeof to === 'number' ? to : null } : undefined;
}

export async function speechOf(record: RunRecord, { tick }: Query<'speech'>): Promise<Remark[]> {
  const actions = speechActions(record.reader.header);
  const events = actions.size > 0 ? await record.eventsTo(tick, (_, type) => actions.has(type)) : [];
  return [...events].flatMap((event) => {
    const spoken = spokenIn(actions, { ...event, detail: detailOf(event) });
    return spoken ? { agent: event.agent!, ...spoken } : [];
  });
}
