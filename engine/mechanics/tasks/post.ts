import { ticksFor } from './evidence.js';
import { presetOf } from './presets.js';
import { unspent } from './purse.js';
import { isFree } from './roster.js';
import type { Context, Member, Message, Round } from './state.js';

/** What every message to a worker starts with. */
export function addressed({ globals }: Context, round: Round, to: Member): Message<'offer'> {
  return { from: round.manager, to, round, task: round.task, serial: ++globals.sent, until: round.deadline };
}

/** Sends a worker's answer to whoever manages its round. If that agent is gone, it is lost. */
export function answerTo(
  { globals }: Context,
  from: Member,
  round: Round | undefined,
  send: (envelope: { from: Member; to: Member | undefined; round: Round | undefined }) => unknown,
): undefined {
  globals.sent++;
  if (round?.managed && !round.manager) globals.lost++;
  else send({ from, to: round?.manager, round });
}

/** A worker has room for one thing, and a newer message displaces it. Gives the worker, if this one was news. */
function take({ globals }: Context, { to, round, task, serial, until }: Message<'offer'>, as: Member['holding']) {
  const worker = to!;
  const isNews = serial > worker.latest;
  if (!isNews || !round) globals.stale++;
  if (!isNews) return undefined;
  worker.holding = as;
  worker.task = task;
  worker.token = round;
  worker.latest = serial;
  worker.until = until;
  worker.proposed = undefined;
  return worker;
}

/** Whether a round still waits for this. If not, the message is counted as stale. */
function awaits({ globals }: Context, round: Round | undefined, stage: Round['stage']): round is Round {
  const isOpen = round?.stage === stage && round.reply === undefined;
  if (!isOpen) globals.stale++;
  return isOpen;
}

/** Laplace's rule of succession: the chance that its next award ends in an accepted result. */
export const learnedSuccess = ({ successes, failures }: Readonly<Member>): number =>
  (successes + 1) / (successes + failures + 2);

function scoreOf(context: Context, bidder: Member, price: number, effort: number): number {
  const { worth, impatience } = context.settings;
  const { wins } = presetOf(context.settings);
  if (wins !== 'best') return wins === 'cheapest' ? -price : 0;
  return worth * effort * learnedSuccess(bidder) - price - impatience * ticksFor(context, bidder, effort);
}

/** A message only leaves word with a worker or on a round. What follows from that is decided at the end of the tick. */
export const deliver = {
  offer(context: Context, message: Message<'offer'>): void {
    take(context, message, 'offer');
  },
  award(context: Context, message: Message<'award'>): void {
    const worker = take(context, message, 'work');
    if (!worker) return;
    worker.ticks_left = ticksFor(context, worker, message.task!.effort);
    worker.granted = message.budget;
    worker.may_delegate = message.authority;
    worker.evidence = message.evidence;
    worker.proposed = message.proposed;
  },
  request(context: Context, message: Message<'request'>): void {
    const voter = take(context, message, 'review');
    if (!voter) return;
    voter.evidence = message.evidence;
    voter.proposed = message.proposed;
  },
  claim(context: Context, { from, round, price }: Message<'claim'>): void {
    if (!awaits(context, round, 'offered') || !from) return;
    const isEntitled = round.notice ? isFree(from) && !round.owner : round.is(from.booked);
    // Whoever answers is released from the offer, unless it leads. So a repeated bid is not counted twice.
    if (!isEntitled || round.owner?.is(from)) return void context.globals.stale++;
    round.unheard--;
    from.booked = undefined;
    const score = scoreOf(context, from, price, round.task!.effort);
    if (price > (round.capped ? round.budget : unspent(context))) round.too_dear = true;
    else if (!round.owner || score > round.score) {
      if (round.owner) round.owner.booked = undefined;
      round.owner = from;
      round.price = price;
      round.score = score;
      from.booked = round;
    }
  },
  progress(context: Context, { round }: Message<'progress'>): void {
    if (awaits(context, round, 'leased')) round.heard = context.clock.tick;
  },
  result(context: Context, { round, answer }: Message<'result'>): void {
    if (awaits(context, round, 'leased')) round.reply = answer === undefined ? 'given up' : answer ? 'yes' : 'no';
  },
  delegation(context: Context, { round, heir, budget, authority }: Message<'delegation'>): void {
    if (!awaits(context, round, 'leased')) return;
    round.reply = 'delegated';
    round.heir = heir;
    round.heir_budget = budget;
    round.heir_authority = authority;
  },
  verdict(context: Context, { round, accepted }: Message<'verdict'>): void {
    if (awaits(context, round, 'asked')) round.reply = accepted ? 'yes' : 'no';
  },
};

const countLoss = ({ globals }: Context): void => void globals.lost++;
export const undelivered = Object.fromEntries(Object.keys(deliver).map((name) => [name, countLoss]));
