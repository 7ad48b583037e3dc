import {
  defineMind,
  fill,
  TEMPLATES,
  text,
  z,
  type Json,
  type SeatReply,
  type SeatRequest,
} from '../../authoring/index.js';
import { actionsSetting, refusalOf } from '../choosing.js';
import { checkChoices } from './answer.js';
import { offerOf, propose } from './request.js';

/** In turns, as many as a model remembers. */
const MOST_UNTOLD = 5;

const listIn = (kept: string): string[] => (kept === '' ? [] : (JSON.parse(kept) as string[]));

function keepUntold(me: { untold_sights: string }, saw: string): void {
  const untold = listIn(me.untold_sights);
  if (saw !== '' && saw !== untold.at(-1)) me.untold_sights = JSON.stringify([...untold, saw].slice(-MOST_UNTOLD));
}

export const external = defineMind({
  name: 'external',
  description: "A person or an outside agent takes the agent's seat, reads the observation, and chooses.",
  settings: z.strictObject({
    actions: actionsSetting,
    seen: z
      .boolean()
      .default(false)
      .describe('Also gives the observation as data, as a rule gets it. That can hold more than a model is told.'),
  }),
  // Each is a list, as JSON, of what the seat is to be told in its next turn.
  fields: { untold_sights: text({ internal: true }), untold_refusals: text({ internal: true }) },
  actions: {
    answer: {
      description: "Give the seat's answer.",
      takes: { reason: text() },
      resolve: ({ me }) => void (me.untold_sights = me.untold_refusals = ''),
    },
    miss: {
      description: 'Give no answer in time.',
      takes: { saw: text() },
      resolve({ me, note }, { saw }) {
        keepUntold(me, saw);
        note('no-answer', { agent: me });
      },
    },
    watch: {
      description: 'See something, with nothing to choose.',
      takes: { saw: text() },
      resolve: ({ me }, { saw }) => keepUntold(me, saw),
    },
  },
  asks: () => [],
  decide({ me, situations, settings, briefing, ask, act, decidedBy }) {
    const offers = situations.map((situation) => offerOf(situation, settings.seen));
    const saw = offers.flatMap(({ description }, at) => (!situations[at].recaps && description) || []).join('\n');
    if (offers.every(({ actions }) => actions.length === 0)) {
      decidedBy('nobody');
      return act.watch({ saw });
    }
    const { premise, facts } = briefing();
    const request: SeatRequest = {
      ...{ type: 'seat', premise, persona: facts.map(({ label, value }) => ({ label, value })) },
      ...{
        meanwhile: listIn(me.untold_sights),
        refused: listIn(me.untold_refusals),
        situations: offers,
        most: settings.actions,
      },
    };
    const reply = ask(request as unknown as Json) as SeatReply;
    decidedBy(reply.by);
    if (reply.by === 'nobody') return act.miss({ saw });
    act.answer({ reason: reply.reason });
    // A seat's answer was checked as it came, but one from a run file is a stranger's data.
    for (const choice of checkChoices(request, reply.actions))
      propose(situations[offers.findIndex(({ mechanic }) => mechanic === choice.mechanic)], choice);
  },
  rejected({ me }, rejection) {
    me.untold_refusals = JSON.stringify([...listIn(me.untold_refusals), refusalOf(rejection)]);
  },
  recall: ({ me }) =>
    listIn(me.untold_refusals)
      .map((reasons) => fill(TEMPLATES.refusal, { reasons }).trim())
      .join('\n'),
});
