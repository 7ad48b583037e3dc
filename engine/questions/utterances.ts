import type { RunRecord } from '../analysis/record.js';
import type { Header } from '../record/format.js';
import type { Plan } from '../scenario/plan.js';
import type { Report } from '../scenario/report.js';
import { InputError, suggest } from '../world/problems.js';

/** Something that an agent said or wrote. */
export interface Utterance {
  event: number;
  tick: number;
  /** The agent. */
  id: number;
  /** As `mechanic.action.argument`. */
  action: string;
  text: string;
}

/** Every argument that is text, as `mechanic.action.argument`. */
const textArguments = (header: Header): string[] =>
  header.eventTypes.flatMap(({ name, takes }) =>
    Object.keys(takes).flatMap((argument) => (takes[argument].type === 'text' ? `${name}.${argument}` : [])),
  );

/** Those that mechanics declare as speech. */
export const speechArguments = (header: Header): string[] =>
  Object.entries(header.displays).flatMap(([mechanic, { speech = {} }]) =>
    Object.entries(speech).map(([action, { text }]) => `${mechanic}.${action}.${text}`),
  );

/**
 * The arguments whose text is labelled: those named, or else what mechanics declare as speech, or else all text that
 * their actions take. What a mind writes for itself is labelled only if it is named.
 */
export function spokenArguments(header: Header, plan: Plan, named: readonly string[], report: Report): string[] {
  const [all, speech] = [textArguments(header), speechArguments(header)];
  const under = (name: string, among: string[]) => among.filter((each) => `${each}.`.startsWith(`${name}.`));
  const usualOf = (name: string) => (under(name, speech).length > 0 ? under(name, speech) : under(name, all));
  for (const name of named.filter((each) => under(each, all).length === 0))
    report.add(['actions'], `no action "${name}" takes text. ${suggest(name, all)}`);
  report.close();
  if (named.length > 0) return [...new Set(named.flatMap(usualOf))];
  const outward = plan.instances.flatMap(({ role, name }) => (role === 'mechanic' ? under(name, all) : []));
  if (outward.length > 0) return speech.length > 0 ? speech : outward;
  const advice = all.length > 0 ? ` For what their minds wrote, name one under \`actions\`: ${all.join(', ')}.` : '';
  throw new InputError(`the agents of this run say and write nothing.${advice}`);
}

/** The texts of the accepted actions that were taken at a tick. */
export async function utterancesAt(record: RunRecord, tick: number, spoken: readonly string[]): Promise<Utterance[]> {
  const parts = spoken.map((action) => ({ action, cut: action.lastIndexOf('.') }));
  const found: Utterance[] = [];
  for (const { id: event, type, agent, rejected, detail } of await record.eventsTo(tick + 1)) {
    if (rejected !== null || agent === null || detail === null) continue;
    for (const { action, cut } of parts) {
      if (cut !== type.length || !action.startsWith(type)) continue;
      const text = (JSON.parse(detail) as Record<string, string | null>)[action.slice(cut + 1)]?.trim();
      if (text) found.push({ event, tick, id: agent, action, text });
    }
  }
  return found;
}
