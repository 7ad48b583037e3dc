/** What an agent sees, in words. */
import { percent, type Row } from '../../authoring/index.js';
import type { Seen } from './desk.js';
import { presetOf } from './presets.js';
import { paysByVerdict } from './purse.js';
import type { Settings } from './settings.js';

const yesOrNo = (answer: boolean | undefined): string => (answer ? 'yes' : 'no');
const rounds = (count: number | undefined): string => `${count} round${count === 1 ? '' : 's'}`;

const WINNERS = {
  first: 'Claim it if you will do it.',
  cheapest: 'Others may bid too, and the lowest bid wins.',
  best: 'Others may bid too. Bids are weighed by price, by speed, and by how often the bidder has succeeded.',
};

const GATES = {
  'self-report': 'Nobody will check your answer.',
  majority: 'Your colleagues will vote on your answer.',
  reviewer: 'A colleague will review your answer.',
  test: 'Your answer will be tested.',
  person: 'A judge will accept or refuse your answer.',
};

type Worded = Omit<Seen, 'notices' | 'colleagues'> & {
  notices: readonly { notice: Row; effort: number; mark: number }[];
  colleagues: readonly { who: Row; price: number; success: number }[];
};

export function describe(seen: Worded, context: { settings: Settings; nameOf: (row: Row) => string }): string {
  const { settings, nameOf } = context;
  const { holding, task, question, step, price, ticks, lease, authority, evidence, proposed } = seen;
  const asks = question === undefined ? 'It has a right answer, yes or no.' : `It asks: ${question}`;
  const subject = `${step === undefined ? '' : `the step "${step}" of `}the task ${task}`;
  const points = `Your evidence points to ${yesOrNo(evidence)}. Such evidence is right ${percent(settings.skill)} of the time.`;
  const paid = paysByVerdict(context) ? ', if your answer is accepted' : '';
  const lines = {
    notices: () => [
      'These tasks are open on the board. A strong mark means that your colleagues found a task pressing.',
      ...seen.notices.map(
        ({ notice, effort, mark }) => `- ${nameOf(notice)}: effort ${effort}, mark ${mark.toFixed(1)}`,
      ),
    ],
    offer: () => [
      `You are offered ${subject}. ${asks}`,
      `It would take you ${rounds(ticks)}, and your usual price for that is ${price}. ${WINNERS[presetOf(settings).wins]}`,
    ],
    work: () => [
      `You were awarded ${subject}, for a fee of ${price}${paid}. ${asks}`,
      lease! > 0 ? `You have ${rounds(lease)} left to hand it in, counting this one.` : 'Your time for it has run out.',
      proposed !== undefined && `The answer from the step before is ${yesOrNo(proposed)}.`,
      ticks === 1
        ? `${points} Submit your answer now. ${GATES[settings.gate]}`
        : `It needs ${rounds(ticks! - 1)} of work before you can answer.`,
      seen.colleagues.length > 0 &&
        `You may delegate it instead, with a budget of at most ${price} and authority of at most ${authority! - 1}, to:`,
      ...seen.colleagues.map(
        ({ who, price, success }) =>
          `- ${nameOf(who)}: charges ${price}, succeeds about ${percent(success)} of the time`,
      ),
    ],
    review: () => [
      `You are asked to judge an answer to ${subject}. ${asks}`,
      `The answer given is ${yesOrNo(proposed)}. ${points}`,
      'Accept it if you think it right, and refuse it if not. Silence does not accept it.',
    ],
  };
  return lines[holding]().filter(Boolean).join('\n');
}
