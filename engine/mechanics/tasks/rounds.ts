import { block, makeReady, moveTo, retry } from './backlog.js';
import { playAlone } from './baseline.js';
import { reading, sourceOf, ticksFor } from './evidence.js';
import { countVerdict, requestVerdicts, submit } from './gates.js';
import { isQualified, offer, offerReady } from './offers.js';
import { addressed } from './post.js';
import { presetOf } from './presets.js';
import { hold, paysByVerdict, settle, unspent } from './purse.js';
import { fillPosts, isFree, Roster } from './roster.js';
import type { Context, Drawing, Member, Round, Task } from './state.js';

/** The share of a mark that is left after a tick on the board. */
const UNFADED = 0.8;

function takeDownNotice({ tables }: Context, round: Round): void {
  if (round.notice) tables.notices.remove(round.notice);
}

function passBaton(round: Round, task: Task, owner: Member): void {
  const { lead } = task;
  if (!lead || owner.duty === 'lead') return;
  [lead.duty, owner.duty] = ['worker', 'lead'];
  lead.tasks_out--;
  (task.lead = owner).tasks_out++;
  // Whoever handed off is out of it, so the result goes to the board.
  round.manager = undefined;
  round.managed = false;
}

function award(context: Context, round: Round, task: Task, owner: Member): void {
  const { settings, globals, clock, note, send } = context;
  const { price: budget, authority, capped } = round;
  takeDownNotice(context, round);
  hold(context, task, budget - round.budget);
  const deadline = clock.tick + (settings.lease ?? 3 * (ticksFor(context, owner, task.effort) + 1));
  round.stage = 'leased';
  round.budget = budget;
  round.deadline = deadline;
  round.heard = clock.tick;
  owner.awards++;
  globals.awards++;
  globals.waited += clock.tick - task.since;
  globals.longest_wait = Math.max(globals.longest_wait, clock.tick - task.since);
  if (task.lapsed !== undefined) {
    globals.recoveries++;
    globals.recovering += clock.tick - task.lapsed;
  }
  task.owner = owner;
  task.lapsed = undefined;
  task.source = sourceOf(context, owner);
  task.misled = owner.misled;
  moveTo(context, task, 'running');
  note('awarded', { agent: owner, detail: { task: task.id, round: round.id, budget, authority, delegated: capped } });
  const evidence = reading(context, owner, task);
  send.award({ budget, authority, evidence, proposed: task.answer, ...addressed(context, round, owner) });
  if (presetOf(settings).baton) passBaton(round, task, owner);
}

/** Awards an offer once its claims are in, or withdraws it. Tells whether the round is over. */
function decideOffer(context: Context, round: Round): boolean {
  const { settings, clock } = context;
  const { owner } = round;
  const task = round.task!;
  const isIn = (!round.notice && round.unheard === 0) || (!!owner && presetOf(settings).wins === 'first');
  if (!isIn && clock.tick < round.deadline) return false;
  const isManaged = !round.managed || !!round.manager;
  const isAffordable = round.price <= round.budget + unspent(context);
  if (owner && isManaged && isAffordable) return (award(context, round, task, owner), false);
  takeDownNotice(context, round);
  settle(context, round.budget, false);
  unanswered(context, task, round.too_dear || !isAffordable);
  return true;
}

function unanswered(context: Context, task: Task, wasTooDear: boolean): void {
  task.mark++;
  task.host = undefined;
  if (++task.unanswered < context.settings.patience) makeReady(context, task);
  else block(context, task, wasTooDear ? 'the budget ran out' : 'nobody took it');
}

/** Sends an answer on to the next node of the graph, or to the gate. */
function takeAnswer(context: Context, { owner, budget }: Round, task: Task, answer: boolean): void {
  const { graph, attempts } = context.settings;
  const node = presetOf(context.settings).stepped && Object.values(graph)[task.node];
  const next = node && ((task.answer === !answer ? node.disputed : undefined) ?? node.next);
  task.answer = answer;
  task.former = task.author;
  task.author = owner;
  task.unanswered = 0;
  task.fee = next ? 0 : budget;
  if (!next) return submit(context, task);
  settle(context, budget, true, owner);
  const names = Object.keys(graph);
  task.node = names.indexOf(next);
  if (++task.steps < names.length * attempts) makeReady(context, task);
  else block(context, task, 'it went round the graph');
}

/** The heir is offered the task on what the owner passed. The rest of the owner's budget returns to the team. */
function delegate(context: Context, round: Round, task: Task): void {
  const { heir, heir_budget: budget, heir_authority: authority } = round;
  const isAble = !!heir && isFree(heir) && isQualified(context, heir, task.node);
  settle(context, round.budget - (isAble ? budget : 0), false);
  if (!isAble) return unanswered(context, task, false);
  context.globals.delegations++;
  moveTo(context, task, 'ready');
  offer(context, task, round.owner, [heir], { budget, authority });
}

/** Ends a lease that has a reply, has run out or has stalled. Tells whether it did. */
function reviewLease(context: Context, round: Round): boolean {
  const { settings, globals, clock, note } = context;
  const { reply, owner } = round;
  const task = round.task!;
  const hasStalled = presetOf(settings).watched && !!round.manager && clock.tick - round.heard >= settings.stalls;
  if (!reply && !hasStalled && clock.tick < round.deadline) return false;
  const isAnswer = reply === 'yes' || reply === 'no';
  const why = isAnswer ? 'answered' : (reply ?? (hasStalled ? 'stalled' : 'expired'));
  note('released', { agent: owner, detail: { task: task.id, round: round.id, why } });
  task.owner = undefined;
  if (isAnswer) takeAnswer(context, round, task, reply === 'yes');
  else if (reply === 'delegated') delegate(context, round, task);
  else {
    globals.abandoned++;
    if (owner) owner.failures++;
    task.former = owner;
    task.lapsed = round.heard;
    settle(context, round.budget, !reply && !paysByVerdict(context), owner);
    retry(context, task, reply ? 'its workers gave up' : 'its leases ran out');
  }
  return true;
}

function reviewRequest(context: Context, round: Round): boolean {
  const isOver = round.reply !== undefined || context.clock.tick >= round.deadline;
  if (isOver) countVerdict(context, round);
  return isOver;
}

/** A notice is not unanswered while the readers are busy, or are taking others. */
function tendNotices({ agents, tables, settings, clock }: Context): void {
  const { all } = tables.notices;
  const workers = agents.filter(({ duty }) => duty === 'worker');
  const isIdle = (worker: Member) => isFree(worker) && worker.worked !== clock.tick;
  const isBusy = workers.size > 0 && (!!all.find(({ round }) => !!round!.owner) || !workers.find(isIdle));
  all.forEach(({ round }) => {
    round!.task!.mark *= UNFADED;
    if (isBusy) round!.deadline = clock.tick + settings.window;
  });
}

const STAGES = { offered: decideOffer, leased: reviewLease, asked: reviewRequest };

/** The board's side of the protocol. Its work in a tick is bounded by the agents, whatever the number of tasks. */
export function advance(context: Drawing): void {
  const { tables, globals, clock } = context;
  if (globals.ended !== undefined) return;
  if (tables.notices.size > 0) tendNotices(context);
  tables.rounds.all.forEach((round) => {
    if (STAGES[round.stage](context, round)) tables.rounds.remove(round);
  });
  fillPosts(context);
  const roster = new Roster(context);
  globals.present += context.agents.size;
  requestVerdicts(context, roster);
  offerReady(context, roster);
  playAlone(context, globals.ended === undefined ? clock.tick + 1 : Infinity);
}
