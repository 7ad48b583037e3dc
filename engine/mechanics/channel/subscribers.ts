/** Who subscribes to each topic, so that a message need not scan all agents. */
import { firstWhere, reject, type Rejection } from '../../authoring/index.js';
import { bitOf, type Context, type Delivering, type Reader } from './state.js';

/**
 * These lists are no state. Each is drawn from the agents when first needed, in their order, and serves only while
 * events go forward within one tick.
 */
const kept = new WeakMap<object, { tick: number; event: number; lists: Map<string, Reader[]> }>();

function listsOf({ tables, clock: { tick }, event }: Delivering): Map<string, Reader[]> {
  const last = kept.get(tables);
  const lists = last?.tick === tick && last.event < event ? last.lists : new Map<string, Reader[]>();
  kept.set(tables, { tick, event, lists });
  return lists;
}

export function subscribersOf(context: Delivering, topic: string): Reader[] {
  const lists = listsOf(context);
  const bit = bitOf(context.settings, topic);
  if (!lists.has(topic)) lists.set(topic, [...context.agents.filter(({ subscriptions }) => !!(subscriptions & bit))]);
  return lists.get(topic)!.filter(({ alive }) => alive);
}

/** Gives a new agent its first subscriptions. */
export function enrol({ me, tables, settings }: Pick<Context, 'tables' | 'settings'> & { me: Reader }): void {
  if (!settings.topics) return;
  for (const [topic, from] of Object.entries(settings.topics))
    if (from.of(me)) me.subscriptions |= bitOf(settings, topic);
  kept.delete(tables);
}

export function subscribe(context: Delivering & { me: Reader }, topic: string, wanted: boolean): Rejection | undefined {
  const { me, settings, own } = context;
  const bit = bitOf(settings, topic);
  if (!!(me.subscriptions & bit) === wanted)
    return reject(wanted ? 'you subscribe to that already' : 'you do not subscribe to that');
  me.subscriptions ^= bit;
  const list = listsOf(context).get(topic);
  if (!list) return undefined;
  const place = firstWhere(list.length, (at) => list[at].row >= me.row);
  if (wanted) list.splice(place, 0, own(me));
  else list.splice(place, 1);
  return undefined;
}
