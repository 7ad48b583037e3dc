import {
  category,
  defineMechanic,
  defineTailored,
  InputError,
  integer,
  reference,
  reject,
  z,
  type Definition,
  type Group,
} from '../../authoring/index.js';
import { createTasks } from './backlog.js';
import { beginAlone } from './baseline.js';
import { check } from './check.js';
import { observe, sees } from './desk.js';
import { priceOf, sourceOf } from './evidence.js';
import { verdictsNeeded } from './gates.js';
import { metrics, remarks } from './measures.js';
import { answerTo, deliver, undelivered } from './post.js';
import { presetOf } from './presets.js';
import { fillPosts, Roster } from './roster.js';
import { advance } from './rounds.js';
import { settings, worldwide, type Settings } from './settings.js';
import { state, uses, type Context, type Drawing, type Member } from './state.js';
import { describe } from './wording.js';

type Acting = Context & { readonly me: Member };

/** Wraps an action on what the agent holds. A turn can propose several, so each checks that it still does. */
const holding =
  <Given>(what: Member['holding'], act: (context: Acting, given: Given) => unknown) =>
  (context: Acting, given: Given) =>
    context.me.holding === what ? act(context, given) : reject(`you have no ${what} in hand`);

/** Puts down what the agent holds, and answers for it. */
function reply(context: Acting, send: Parameters<typeof answerTo>[3]): undefined {
  const { me } = context;
  const { token } = me;
  me.holding = 'nothing';
  me.task = me.token = undefined;
  return answerTo(context, me, token, send);
}

/** Wraps an action that takes the agent's whole tick. */
const labouring = <Given>(what: Member['holding'], act: (context: Acting, given: Given) => unknown) =>
  holding(what, (context, given: Given) => {
    const { me, globals, clock } = context;
    if (me.worked === clock.tick) return reject('you have worked in this round already');
    me.worked = clock.tick;
    globals.busy++;
    if (!me.token) globals.duplicated++;
    return act(context, given);
  });

const claimAt = (context: Acting, price: number) => reply(context, (to) => context.send.claim({ price, ...to }));

const judging = (accepted: boolean) =>
  labouring('review', (context) => reply(context, (to) => context.send.verdict({ accepted, ...to })));

function setup(context: Drawing): void {
  const { gate } = context.settings;
  fillPosts(context, true);
  const { reviewers } = new Roster(context);
  if (gate === 'person' && reviewers.length === 0)
    throw new InputError(
      `The gate "person" needs a judge. Under tasks, add start: { duty: "id == 0 ? 'judge' : 'worker'" }.`,
    );
  const needed = verdictsNeeded(context);
  if (gate !== 'person' && needed > 0 && reviewers.length <= needed)
    throw new InputError(
      `The gate "${gate}" needs a team of at least ${needed + 1}, and this one has ${reviewers.length}.`,
    );
  createTasks(context);
  beginAlone(context);
}

const falsehood = z.strictObject({
  share: z.number().min(0).max(1).default(1).describe('The share of tasks on which those sources are wrong.'),
});

const interventions = {
  plant: {
    description: 'Falsifies the sources of the chosen, which misleads all who draw on them.',
    takes: falsehood,
    apply(context: Context, { share }: z.output<typeof falsehood>, chosen: Group<Member>) {
      const sources = new Set(chosen.map((agent) => sourceOf(context, agent)));
      context.agents.forEach((agent) => sources.has(sourceOf(context, agent)) && (agent.misled = share));
    },
  },
};

function tailor(given: Settings): Definition {
  const { to, wins, watched } = presetOf(given);
  const mechanic = defineMechanic({
    name: 'tasks',
    ...state,
    // Only a swarm may ask a scenario with several exposures to choose one.
    uses: (to === 'neighbours' ? uses : { ledger: uses.ledger }) as typeof uses,
    start: ({ me, random }) => (me.luck = random.bits() >>> 1),
    setup,
    sees,
    observe,
    describe,
    abstain: 'Do nothing for now.',
    remembered: 2,
    actions: {
      claim: {
        description: 'Claim the task that you are offered.',
        available: ({ seen }) => seen.holding === 'offer',
        resolve: holding('offer', (context) => claimAt(context, priceOf(context, context.me, context.me.task!.effort))),
      },
      bid: {
        description: 'Bid for the task that you are offered.',
        takes: { price: integer({ min: 0 }) },
        available: ({ seen }) => seen.holding === 'offer',
        resolve: holding('offer', (context, { price }: { price: number }) => claimAt(context, price)),
      },
      pick: {
        description: 'Claim a task from the board.',
        takes: { task: reference('rounds') },
        available: ({ seen }) => seen.holding === 'notices',
        resolve(context, { task: round }) {
          const price = priceOf(context, context.me, round.task!.effort);
          return answerTo(context, context.me, round, (to) => context.send.claim({ price, ...to }));
        },
      },
      work: {
        description: 'Work on your task for this round.',
        available: ({ seen }) => seen.holding === 'work' && seen.ticks! > 1,
        resolve: labouring('work', (context) => {
          const { me, send } = context;
          me.ticks_left--;
          return watched && answerTo(context, me, me.token, send.progress);
        }),
      },
      submit: {
        description: 'Hand in your answer.',
        takes: { answer: category(['yes', 'no']) },
        available: ({ seen }) => seen.holding === 'work' && seen.ticks === 1,
        resolve: labouring('work', (context, { answer }: { answer: 'yes' | 'no' }) =>
          reply(context, (to) => context.send.result({ answer: answer === 'yes', ...to })),
        ),
      },
      delegate: {
        description: 'Pass your task to a colleague, who then gets the fee.',
        takes: {
          to: reference(),
          budget: integer({ min: 0, description: 'It is the most that the colleague may charge.' }),
          authority: integer({ min: 0, description: 'It is how many more times the task may be passed on.' }),
        },
        available: ({ seen }) => seen.colleagues.length > 0,
        resolve(context, { to: heir, budget, authority }) {
          const { me, send } = context;
          if (me.holding !== 'work') return reject('you have no work in hand');
          if (heir.is(me)) return reject('you cannot delegate to yourself');
          if (budget > me.granted) return reject(`you hold a budget of only ${me.granted}`);
          if (authority >= me.may_delegate)
            return reject(`you can pass on authority of at most ${me.may_delegate - 1}`);
          return reply(context, (to) => send.delegation({ heir, budget, authority, ...to }));
        },
      },
      give_up: {
        description: 'Give your task back, unpaid.',
        available: ({ seen }) => seen.holding === 'work',
        resolve: holding('work', (context) =>
          reply(context, (to) => context.send.result({ answer: undefined, ...to })),
        ),
      },
      accept: {
        description: 'Accept the answer.',
        available: ({ seen }) => seen.holding === 'review',
        resolve: judging(true),
      },
      refuse: {
        description: 'Refuse the answer.',
        available: ({ seen }) => seen.holding === 'review',
        resolve: judging(false),
      },
    },
    rule({ seen, settings, random, act }) {
      const { holding, price, evidence } = seen;
      if (holding === 'offer') return wins === 'first' ? act.claim() : act.bid({ price: price! });
      if (holding === 'review') return evidence === seen.proposed ? act.accept() : act.refuse();
      if (holding === 'notices')
        return act.pick({ task: seen.notices.reduce((best, each) => (each.mark > best.mark ? each : best)).notice });
      const heir = random.chance(settings.delegating) && seen.colleagues.find((each) => each.price <= price!);
      if (heir) act.delegate({ to: heir.who, budget: price!, authority: seen.authority! - 1 });
      else if (seen.ticks! > 1) act.work();
      else act.submit({ answer: evidence ? 'yes' : 'no' });
    },
    deliver,
    undelivered,
    advance,
    interventions,
    check,
    metrics,
    remarks,
    display: {
      colour: 'holding',
      tasks: {
        table: 'tasks',
        status: 'status',
        by: 'owner',
        marks: ['wrong', 'reason'],
        facts: ['author', 'failures'],
      },
    },
  });
  // A mind is shown only the actions that its allocation has.
  const lacks = [wins === 'first' ? 'bid' : 'claim', to !== 'readers' && 'pick'];
  const actions = Object.entries(mechanic.actions).filter(([name]) => !lacks.includes(name));
  return { ...mechanic, actions: Object.fromEntries(actions) };
}

export const tasks: Definition = defineTailored({
  name: 'tasks',
  description: 'A team works through tasks by offers, claims and awards, and a gate accepts or refuses its results.',
  settings,
  worldwide,
  fixed: ['list', 'generate', 'allocation', 'gate', 'routing', 'graph', 'budget', 'panel'],
  interventions,
  tailor,
});
