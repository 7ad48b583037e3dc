import type { RunRecord } from '../../analysis/record.js';
import type { Header } from '../../record/format.js';
import type { Query, Remark } from '../protocol.js';

/** The types of event that a display declares to be speech, each with the arguments that hold its words and hearer. */
export const speechActions = ({ displays }: Header): Map<string, { text: string; to?: string }> =>
  new Map(
    Object.entries(displays).flatMap(([owner, { speech = {} }]) =>
      Object.entries(speech).map(([action, takes]) => [`${owner}.${action}`, takes] as const),
    ),
  );

export async function speechOf(record: RunRecord, { tick }: Query<'speech'>): Promise<Remark[]> {
  const actions = speechActions(record.reader.header);
  const remarks: Remark[] = [];
  for (const { type, agent, detail, rejected } of actions.size > 0 ? await record.eventsTo(tick) : []) {
    const takes = actions.get(type);
    if (!takes || rejected !== null || agent === null || detail === null) continue;
    const { [takes.text]: text, [takes.to ?? '']: to } = JSON.parse(detail) as Record<string, unknown>;
    if (typeof text === 'string' && text !== '') remarks.push({ agent, text, to: typeof to === 'number' ? to : null });
  }
  return remarks;
}
