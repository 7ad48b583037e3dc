import { block, dequeue, enqueue, finish, firstIn, moveTo, retry, REVIEWS } from './backlog.js';
import { passesTest, reading } from './evidence.js';
import { addressed } from './post.js';
import { hold, paysByVerdict, settle, unspent } from './purse.js';
import { Pool, type Roster } from './roster.js';
import type { Context, Drawing, Member, Reader, Reason, Round, Task } from './state.js';

/** How many agents must give a verdict. */
export const verdictsNeeded = ({ settings: { gate, panel } }: Reader): number =>
  gate === 'majority' ? panel - 1 : +(gate === 'reviewer' || gate === 'person');

/** Puts a task's answer before the gate. */
export function submit(context: Context, task: Task): void {
  moveTo(context, task, 'review');
  task.asked = task.votes = task.ayes = 0;
  const { gate } = context.settings;
  if (verdictsNeeded(context) > 0) enqueue(context, task, REVIEWS);
  else conclude(context, task, gate === 'self-report' || passesTest(context, task, task.answer!, task.failures));
}

function leaveGate(context: Context, task: Task, accepted: boolean): void {
  settle(context, task.fee, accepted || !paysByVerdict(context), task.author);
  task.fee = 0;
  for (let seat = task.seats; seat; seat = seat.previous) context.tables.seats.remove(seat);
}

function conclude(context: Context, task: Task, accepted: boolean): void {
  const { globals, note } = context;
  const right = task.answer === task.truth;
  globals[right ? 'good' : 'bad']++;
  if (right !== accepted) globals[right ? 'good_refused' : 'bad_accepted']++;
  note('judged', { agent: task.author, detail: { task: task.id, accepted, right } });
  if (task.author) task.author[accepted ? 'successes' : 'failures']++;
  leaveGate(context, task, accepted);
  if (accepted) return finish(context, task);
  task.answer = undefined;
  task.node = 0;
  task.steps = 0;
  retry(context, task, 'its results were refused');
}

function blockAtGate(context: Context, task: Task, reason: Reason): void {
  leaveGate(context, task, false);
  block(context, task, reason);
}

function hasSat(task: Task, agent: Member): boolean {
  for (let seat = task.seats; seat; seat = seat.previous) if (agent.is(seat.voter)) return true;
  return agent.is(task.author);
}

function request(context: Context, task: Task, voter: Member, budget: number): void {
  const { tables, settings, clock, send } = context;
  const seat = (task.seats = tables.seats.add({ voter, previous: task.seats }));
  const deadline = clock.tick + settings.window;
  const round = (voter.booked = tables.rounds.add({ task, stage: 'asked', owner: voter, seat, budget, deadline }));
  hold(context, task, budget);
  task.asked++;
  // A reviewer checks the work against the author's source, and so shares its errors.
  const source = settings.gate === 'reviewer' ? { source: task.source, misled: task.misled } : undefined;
  const evidence = reading(context, voter, task, source);
  send.request({ evidence, proposed: task.answer!, ...addressed(context, round, voter) });
}

/** Finds reviewers for the results that wait, the oldest first. */
export function requestVerdicts(context: Drawing, roster: Roster): void {
  if (!firstIn(context, REVIEWS)) return;
  const { reviewers } = roster;
  const pool = new Pool(reviewers, context.random);
  const needed = verdictsNeeded(context);
  for (let first; (first = firstIn(context, REVIEWS)); dequeue(context, REVIEWS)) {
    const task = first;
    const isFresh = (agent: Member) => !hasSat(task, agent);
    while (task.status === 'review' && task.asked < needed) {
      const voter = pool.take(isFresh);
      if (!voter && reviewers.some(isFresh)) return;
      const cost = voter ? context.settingsOf(voter).cost : 0;
      if (voter && cost <= unspent(context)) request(context, task, voter, cost);
      else blockAtGate(context, task, voter ? 'the budget ran out' : 'nobody judged it');
    }
  }
}

/** Takes in a verdict, or the lack of one. Silence counts for nothing: somebody is asked again. */
export function countVerdict(context: Context, round: Round): void {
  const { settings, globals } = context;
  const task = round.task!;
  const needed = verdictsNeeded(context);
  settle(context, round.budget, round.reply !== undefined, round.owner);
  if (task.status !== 'review') return;
  if (round.reply === undefined) {
    round.seat!.voter = undefined;
    task.asked--;
    if (++task.unanswered < settings.patience * needed) enqueue(context, task, REVIEWS);
    else blockAtGate(context, task, 'nobody judged it');
    return;
  }
  if (round.reply === 'yes') task.ayes++;
  if (++task.votes < needed) return;
  // Later attempts are on the tasks that split a panel, and would skew its measure.
  if (settings.gate === 'majority' && task.failures === 0) {
    const right = (task.answer === task.truth ? 1 + task.ayes : needed - task.ayes) / settings.panel;
    globals.panels++;
    globals.panel_sum += right;
    globals.panel_squares += right * right;
  }
  task.unanswered = 0;
  // On a panel the author's own vote decides a tie among the others.
  conclude(context, task, 2 * task.ayes >= needed);
}
