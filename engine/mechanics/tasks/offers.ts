import { block, dequeue, enqueue, firstIn, putBack, REVIEWS } from './backlog.js';
import { verdictsNeeded } from './gates.js';
import { addressed } from './post.js';
import { presetOf } from './presets.js';
import { reserve, unspent } from './purse.js';
import { isFree, Pool, type Roster } from './roster.js';
import type { Context, Drawing, Member, Reader, Round, Task } from './state.js';

/** Whether an agent may take the step at this node. */
export function isQualified({ settings }: Reader, agent: Readonly<Member>, node: number): boolean {
  const who = presetOf(settings).stepped && Object.values(settings.graph)[node].who;
  return agent.duty !== 'judge' && (!who || !!who.of(agent));
}

/** Opens a round, and tells its audience. Without a `manager` the offer is the board's. */
export function offer(
  context: Context,
  task: Task,
  manager: Member | undefined,
  audience: readonly Member[],
  grant?: Pick<Round, 'budget' | 'authority'>,
): Round {
  const { tables, settings, clock, send } = context;
  const round = tables.rounds.add({
    task,
    manager,
    managed: !!manager,
    capped: !!grant,
    budget: grant?.budget ?? 0,
    authority: grant?.authority ?? settings.authority,
    deadline: clock.tick + settings.window,
    unheard: audience.length,
  });
  for (const worker of audience) {
    worker.booked = round;
    send.offer(addressed(context, round, worker));
  }
  return round;
}

/** The leads who may make an offer now. */
const leadsReady = ({ settings }: Reader, { leads }: Roster): readonly Member[] =>
  presetOf(settings).pace ? leads.filter(({ tasks_out }) => tasks_out === 0) : leads;

/** Those leads in turn, once for each offer that they may make. */
function* turnsToOffer({ settings, clock }: Reader, leads: readonly Member[], free: number): Generator<Member> {
  const turns = presetOf(settings).pace === 'serial' ? leads.length : leads.length && free;
  for (let turn = 0; turn < turns; turn++) yield leads[(clock.tick + turn) % leads.length];
}

/** Whoever gave the last answers to a task, or let it lapse, would only do the same again. */
export const isNewTo = (task: Task, agent: Readonly<Member>): boolean =>
  !agent.is(task.author) && !agent.is(task.former);

/** Those to whom a lead or the board offers a task. It is nobody while all who are new to it are busy. */
function audienceFor({ settings }: Reader, task: Task, pool: Pool, able: readonly Member[]): Member[] {
  const isNew = (agent: Member) => isNewTo(task, agent);
  const isWanted = [isNew, (agent: Member) => !agent.is(task.author)].find((test) => able.some(test));
  const size = presetOf(settings).to === 'several' ? settings.bidders : 1;
  const audience = [];
  for (let next; audience.length < size && (next = pool.take(isWanted));) audience.push(next);
  return audience;
}

/** The task's host offers it to its free neighbours, or takes it itself, or passes it to a busy neighbour. */
function offerNearby(context: Drawing, task: Task, workers: readonly Member[]): Round | undefined {
  const { neighbours, settings, random } = context;
  const host = task.host?.duty === 'worker' ? task.host : random.pick(workers)!;
  const near = [...neighbours.of(host).sample(random, settings.bidders)].filter(({ duty }) => duty === 'worker');
  const hasNew = [host, ...near].some((agent) => isNewTo(task, agent));
  const isWanted = (agent: Member) => isFree(agent) && (!hasNew || isNewTo(task, agent));
  const free = near.filter(isWanted);
  if (free.length > 0 || isWanted(host)) return offer(context, task, host, free.length > 0 ? free : [host]);
  task.host = near[0] ?? host;
  return undefined;
}

function postNotice(context: Context, task: Task): void {
  const round = offer(context, task, undefined, []);
  round.notice = context.tables.notices.add({ round });
}

/** The least that any worker would ask for a task, and the most that its steps and verdicts should cost. */
function costsOf(context: Context, able: readonly Member[], roster: Roster) {
  const { settings, tables } = context;
  if (settings.budget === undefined) return { floor: () => 0, ceiling: () => 0 };
  const { workers, reviewers } = roster;
  function span(agents: readonly Member[], key: 'cost' | 'speed') {
    let least = Infinity;
    let most = 0;
    for (const agent of agents) {
      const value = context.settingsOf(agent)[key];
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    return { least, most };
  }
  const [cheapest, fastest] = [span(able, 'cost').least, span(able, 'speed').most];
  const [dearest, slowest] = [span(workers, 'cost').most, span(workers, 'speed').least];
  const verdicts = verdictsNeeded(context) * span(reviewers, 'cost').most;
  return {
    floor: ({ effort }: Task) => cheapest * Math.ceil(effort / fastest),
    ceiling: ({ effort }: Task) => (tables.lines.size - 1) * dearest * Math.ceil(effort / slowest) + verdicts,
  };
}

/** Offers the tasks of one node, for as long as there are free workers. It never looks far down the line. */
function offerLine(context: Drawing, roster: Roster, node: number): void {
  const { settings, tables, globals, random } = context;
  const { by, to, stepped } = presetOf(settings);
  const line = REVIEWS + 1 + node;
  const leads = leadsReady(context, roster);
  // With no budget to run out, nothing can change until a lead is ready.
  if (by === 'lead' && leads.length === 0 && roster.leads.length > 0 && settings.budget === undefined) return;
  const able = stepped ? roster.workers.filter((worker) => isQualified(context, worker, node)) : roster.workers;
  const pool = new Pool(able, random);
  const { floor, ceiling } = costsOf(context, able, roster);
  const turns = turnsToOffer(context, leads, pool.size);
  let lead = turns.next().value as Member | undefined;
  // Twice as many notices as readers, so that the marks have something to choose among.
  let room = to === 'readers' ? 2 * pool.size - tables.notices.size : pool.size;
  const passed: Task[] = [];
  for (let task; (task = firstIn(context, line));) {
    const isHopeless = able.length === 0 || floor(task) > unspent(context) + globals.held;
    if (isHopeless) {
      dequeue(context, line);
      block(context, task, able.length === 0 ? 'nobody can do it' : 'the budget ran out');
      continue;
    }
    if (room <= 0 || passed.length >= able.length || pool.size === 0 || (by === 'lead' && !lead)) break;
    // Near the end of a budget fewer tasks are begun, so that those which are can be finished and judged.
    const isTooMany = node === 0 && globals.reserved > 0 && globals.reserved + ceiling(task) > unspent(context);
    if (isTooMany || floor(task) > unspent(context)) break;
    dequeue(context, line);
    const audience = to === 'one' || to === 'several' ? audienceFor(context, task, pool, able) : undefined;
    if (audience?.length === 0) {
      passed.push(task);
      continue;
    }
    room--;
    if (audience) offer(context, task, lead, audience);
    else if (to === 'readers') postNotice(context, task);
    else if (!offerNearby(context, task, able)) {
      enqueue(context, task, line);
      continue;
    }
    if (node === 0) reserve(context, task, ceiling(task));
    if (lead) (task.lead = lead).tasks_out++;
    lead = turns.next().value as Member | undefined;
  }
  for (const task of passed.reverse()) putBack(context, task, line);
}

/** Later nodes go first, so that work under way is finished before more is begun. */
export function offerReady(context: Drawing, roster: Roster): void {
  for (let node = context.tables.lines.size - 2; node >= 0; node--)
    if (firstIn(context, REVIEWS + 1 + node)) offerLine(context, roster, node);
}
