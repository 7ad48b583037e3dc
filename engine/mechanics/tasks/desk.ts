import { category, flag, integer, list, number, reference, text, type Random } from '../../authoring/index.js';
import { priceOf, ticksFor } from './evidence.js';
import { isNewTo, isQualified } from './offers.js';
import { learnedSuccess } from './post.js';
import { presetOf } from './presets.js';
import { isFree } from './roster.js';
import { MOST_BIDDERS } from './settings.js';
import { maybe, type Member, type Reader, type Round, type Task } from './state.js';

const COLLEAGUES = 3;

export const sees = {
  holding: category(['notices', 'offer', 'work', 'review']),
  notices: list({ notice: reference('rounds'), name: text(), effort: integer(), mark: number() }, MOST_BIDDERS),
  task: text(maybe),
  question: text(maybe),
  step: text(maybe),
  /** What it would charge for an offer, or the budget of its award. */
  price: integer(maybe),
  ticks: integer(maybe),
  lease: integer(maybe),
  authority: integer(maybe),
  evidence: flag(maybe),
  proposed: flag(maybe),
  colleagues: list({ who: reference(), price: integer(), success: number() }, COLLEAGUES),
};

const NONE: readonly never[] = [];

function blank<Holding>(holding: Holding) {
  const none = undefined as number | undefined;
  const [words, answer] = [undefined as string | undefined, undefined as boolean | undefined];
  return {
    holding,
    notices: NONE as readonly { notice: Round; name: string; effort: number; mark: number }[],
    colleagues: NONE as readonly { who: Member; price: number; success: number }[],
    task: words,
    question: words,
    step: words,
    price: none,
    ticks: none,
    lease: none,
    authority: none,
    evidence: answer,
    proposed: answer,
  };
}

export type Seen = ReturnType<typeof blank<'notices' | 'offer' | 'work' | 'review'>>;
type Observing = Reader & { readonly me: Readonly<Member>; readonly random: Random };

function readBoard({ me, tables, settings, random }: Observing): Seen | undefined {
  if (presetOf(settings).to !== 'readers' || me.duty !== 'worker' || tables.notices.size === 0) return undefined;
  const seen = blank('notices' as const);
  seen.notices = [...tables.notices.all.sample(random, settings.bidders)].flatMap(({ round }) => {
    const task = round!.task!;
    const { name, effort, mark, unanswered } = task;
    // It leaves its own failure to the others, until they have let it lie.
    return unanswered > 0 || isNewTo(task, me) ? { notice: round!, name, effort, mark } : [];
  });
  return seen.notices.length > 0 ? seen : undefined;
}

function colleaguesFor(context: Observing, { node, effort }: Task): Seen['colleagues'] {
  const { me, agents, random } = context;
  return agents
    .sample(random, COLLEAGUES)
    .filter((other) => other.duty === 'worker' && !other.is(me) && isFree(other) && isQualified(context, other, node))
    .map((who) => ({ who, price: priceOf(context, who, effort), success: learnedSuccess(who) }));
}

/** An agent sees what its last message told it, which may no longer be so. */
export function observe(context: Observing): Seen | undefined {
  const { me, settings, clock } = context;
  const { holding } = me;
  if (holding === 'nothing' || (holding !== 'work' && clock.tick > me.until)) return readBoard(context);
  const task = me.task!;
  const seen = blank(holding);
  seen.task = task.name;
  seen.question = task.text;
  seen.proposed = me.proposed;
  if (holding === 'review') seen.evidence = me.evidence;
  else if (presetOf(settings).stepped) seen.step = Object.keys(settings.graph)[task.node];
  if (holding === 'offer') {
    seen.price = priceOf(context, me, task.effort);
    seen.ticks = ticksFor(context, me, task.effort);
  } else if (holding === 'work') {
    seen.price = me.granted;
    seen.ticks = me.ticks_left;
    seen.lease = me.until - clock.tick + 1;
    seen.authority = me.may_delegate;
    if (me.ticks_left === 1) seen.evidence = me.evidence;
    if (me.may_delegate > 0) seen.colleagues = colleaguesFor(context, task);
  }
  return seen;
}
