/** A narrator's one action. It picks among the script's outcomes: its words change nothing. */
import { category, flag, reference, reject, text, type Random, type Rejection } from '../../authoring/index.js';
import { TREASURY } from '../ledger/index.js';
import { inUnits } from './payoffs.js';
import { worded, type Scene } from './script.js';
import { placeOf, sceneOf, write, type Context, type Player, type Reader } from './state.js';

export const rulingOf = (outcomes: string[], choosesNext: boolean) => ({
  outcome: category(outcomes),
  words: text({ description: 'What happens, briefly. Do not say what any player does next.' }),
  secret: flag({ optional: true, description: 'True if the others notice nothing.' }),
  witness: reference('agents', { optional: true, description: 'Who sees it even so.' }),
  ...(choosesNext && { next: reference('agents', { optional: true, description: 'Who acts next.' }) }),
  end: flag({ optional: true, description: 'True ends the scene.' }),
});

export interface Ruling {
  outcome: string;
  words: string;
  secret?: boolean;
  witness?: Player;
  next?: Player;
  end?: boolean;
}

/** Money only moves, between the actor and the treasury, so no ruling can make any. */
function award({ ledger }: Context, actor: Player, worth: number): Rejection | undefined {
  const paid = ledger ? Math.max(-ledger.balance(actor), inUnits(worth)) : worth;
  const [from, to] = paid < 0 ? [actor, TREASURY] : [TREASURY, actor];
  const refused = ledger?.transfer(from, to, Math.abs(paid), undefined, 'outcome');
  if (!refused) actor.score += paid;
  return refused;
}

export function narrate(context: Context & { me: Player }, ruling: Ruling): Rejection | undefined {
  const { me } = context;
  const { outcome, words, witness, next, end } = ruling;
  const attempt = me.hearing;
  const actor = attempt?.speaker;
  if (!attempt || !actor) return reject('there is no attempt to judge');
  const play = attempt.play!;
  const { order, narrator } = sceneOf(context, play);
  if (!Object.hasOwn(narrator!.outcomes, outcome)) return reject(`"${outcome}" is not an outcome of this scene`);
  if ([witness, next].some((player) => player && !player.seat?.play!.is(play)))
    return reject('only a player in this scene can see it or act next');
  const effects = narrator!.outcomes[outcome];
  const refused = award(context, actor, effects.payoff.of(actor) ?? 0);
  if (refused) return refused;
  const seen = { secret: effects.secret || !!ruling.secret, witness };
  Object.assign(attempt, seen);
  write(context, play, { type: 'narration', speaker: me, seat: attempt.seat, words, outcome, ...seen });
  [actor.outcome, me.hearing] = [outcome, undefined];
  if (next && order === 'narrator') play.next = placeOf(next.seat!);
  if (end || effects.ends) play.stopped = true;
  return undefined;
}

/** Otherwise a treasury that cannot pay would pass for a scene in which nobody succeeds. */
export function unjudged(context: Reader): string[] {
  const { all } = context.tables.lines;
  const attempts = all.count(({ type, play }) => type === 'answer' && !!sceneOf(context, play!).narrator);
  const lost = attempts - all.count(({ type }) => type === 'narration');
  if (lost === 0) return [];
  return [
    `${lost} of ${attempts} attempts got no valid ruling from a narrator, and came to nothing. Any reason is under \`rejected\` in the events. An outcome's payoff needs money in the ledger's \`treasury\`.`,
  ];
}

/** The ruling of a narrator on rules, if any outcome has a weight. */
export function drawRuling({ narrator }: Scene, me: Player, actor: Player, random: Random): Ruling | undefined {
  const outcomes = Object.entries(narrator!.outcomes);
  const weights = outcomes.map(([, { weight }]) => Math.max(0, weight.of(actor) ?? 0));
  let left = random.next() * weights.reduce((sum, weight) => sum + weight, 0);
  const drawn = outcomes.find((_, at) => (left -= weights[at]) < 0);
  return drawn && { outcome: drawn[0], words: worded(drawn[1].means, me) };
}
