import { category, clipped, defineMind, FAULTS, fill, integer, number, text } from '../../authoring/index.js';
import { carryOut, misname, refusalOf } from '../choosing.js';
import { gist, IMPORTANCE, latestOf, listed, retrieve, stampOf } from './memory.js';
import { describePlan } from './planning.js';
import {
  chainOf,
  fields,
  settings,
  tables,
  type Deed,
  type Impression,
  type Memory,
  type Self,
  type Step,
} from './state.js';
import { streamOf } from './streams.js';
import { think } from './turn.js';

const LONGEST_SETBACK = 600;
/** A model made the plan, so it decided each step. */
const DECIDERS = { model: 'model', plan: 'model', habit: 'rule', nothing: 'nobody' } as const;
const optional = { optional: true } as const;

type Keeping = Self & {
  readonly me: { last_memory: Memory | undefined; unreflected: number };
  readonly tables: { readonly memories: { add(values: never): Memory } };
};

function store({ me, tables, clock, settings }: Keeping, impression: Impression): void {
  const { last_memory: earlier } = me;
  const isAuthored = impression.type === 'authored';
  const when = isAuthored ? settings.templates.before : stampOf(clock, settings);
  const place = { agent: me, number: (earlier?.number ?? 0) + 1, earlier };
  me.last_memory = tables.memories.add({ ...impression, ...place, when, made: clock.time, used: clock.time } as never);
  if (!isAuthored && impression.type !== 'reflection') me.unreflected += impression.importance;
}

export const generative = defineMind({
  name: 'generative',
  description: 'A language model with a stream of memories, reflection and plans. Carrying out a plan costs no call.',
  settings,
  worldwide: ['temperature', 'maxOutputTokens', 'embeddings'],
  fields,
  tables,
  // Lists go as JSON, since a turn has only so many intents.
  actions: {
    decide: {
      description: 'Come to the decision that the actions of this turn follow.',
      takes: {
        by: category(['model', 'plan', 'habit', 'nothing']),
        ...{ did: text(), reason: text(), expected: text(optional), upset: text() },
        failure: category(FAULTS, optional),
      },
      resolve({ me, note }, { by, reason, expected, upset, failure }) {
        me.upset_by = upset;
        me.refused = '';
        me.following_plan = by === 'plan';
        if (by === 'plan') me.intention = me.expectation = me.setback = '';
        if (expected !== undefined) [me.intention, me.expectation, me.setback] = [reason, expected, ''];
        if (failure) note('failure', { agent: me, detail: failure });
      },
    },
    plan: {
      description: 'Make a plan, or break one of its steps into parts.',
      takes: { steps: text(), change: category(['new', 'refined']) },
      resolve({ me, tables: { plans }, clock }, { steps, change }) {
        for (const old of chainOf(me.first_step)) plans.remove(old);
        const rows = (JSON.parse(steps) as Step[]).map((step) => plans.add({ ...step, agent: me }));
        rows.forEach((row, at) => (row.next = rows[at + 1]));
        me.first_step = rows[0];
        if (change === 'new') me.planned_at = clock.time;
      },
    },
    begin: {
      description: 'Start on a step of the plan.',
      takes: { step: integer(), until: number() },
      resolve: ({ me }, { step, until }) => void (chainOf(me.first_step)[step].busy_until = until),
    },
    remember: {
      description: 'Add memories, and mark those that were used or given an embedding.',
      takes: { memories: text(), used: text(), embeddings: text(optional) },
      resolve(context, { memories, used, embeddings }) {
        const { me, tables, clock } = context;
        for (const impression of JSON.parse(memories) as Impression[]) store(context, impression);
        if (used === '[]' && !embeddings) return;
        const rows = streamOf(tables.memories, me).memories as NonNullable<typeof me.last_memory>[];
        for (const number of JSON.parse(used) as number[]) rows[number - 1].used = clock.time;
        if (!embeddings) return;
        const first = rows.findLastIndex(({ embedding }) => embedding) + 1;
        embeddings.split(' ').forEach((bytes, at) => (rows[first + at].embedding = tables.embeddings.add({ bytes })));
      },
    },
    reflect: {
      description: 'Draw insights from memories.',
      takes: { insights: text() },
      resolve(context, { insights }) {
        for (const insight of JSON.parse(insights) as Impression[]) store(context, insight);
        context.me.unreflected = 0;
      },
    },
    review: {
      description: 'Remember the actions of this turn that took effect.',
      takes: { deeds: text() },
      resolve(context, { deeds }) {
        const refused = context.me.refused.split(' ');
        for (const { action, ...deed } of JSON.parse(deeds) as Deed[])
          if (!refused.includes(action)) store(context, { ...deed, type: 'action' });
      },
    },
    misname,
  },
  asks: ({ model, embeddings }) => [
    { type: 'chat', role: model },
    ...(embeddings ? [{ type: 'embedding', role: 'default' } as const] : []),
  ],
  decide(turn) {
    const { act } = turn;
    const { thought, resolution, ruled, plan, begun, memories, insights, deeds } = think(turn);
    const { by, choices, reason, expected, until } = resolution;
    const did = choices.map(({ words }) => words).join('; ');
    turn.decidedBy(thought.failures.length > 0 && by === 'nothing' ? 'model' : DECIDERS[by]);
    act.decide({ by, did, reason, expected, upset: thought.upset, failure: thought.failures.at(0) });
    if (plan) {
      const steps = JSON.stringify(plan.steps.map(plainStep));
      act.plan({ steps, change: plan.planned ? 'new' : 'refined' });
    }
    if (begun !== undefined) act.begin({ step: begun, until: until! });
    const [used, embeddings] = [JSON.stringify([...thought.used]), thought.embedded.join(' ') || undefined];
    if (memories.length > 0 || thought.used.size > 0 || embeddings)
      act.remember({ memories: JSON.stringify(memories), used, embeddings });
    if (insights) act.reflect({ insights: JSON.stringify(insights) });
    for (const situation of ruled) situation.followRule();
    if (by !== 'habit') carryOut(choices, act);
    if (deeds.length > 0) act.review({ deeds: JSON.stringify(deeds) });
  },
  rejected(context, rejection) {
    const { me, settings } = context;
    if (!settings.awareness) return;
    const reason = refusalOf(rejection);
    const text = gist(fill(settings.templates.setback, { reason }));
    me.setback = clipped(me.setback ? `${me.setback}; ${reason}` : reason, LONGEST_SETBACK);
    me.refused += `${rejection.action} `;
    if (me.following_plan) me.upset_by = text;
    store(context, { type: 'surprise', text, importance: IMPORTANCE.usual });
  },
  recall(context) {
    const { me, tables, settings, topic } = context;
    const stream = streamOf(tables.memories, me);
    const recent = latestOf(stream, settings.recent);
    const known = recent.map(({ text }) => text);
    const recalled = retrieve(context, stream, [{ text: topic, weight: 1 }], known).map(({ memory }) => memory);
    const plan = describePlan(context, chainOf(me.first_step));
    return [listed(recalled, 'recalled', settings), listed(recent, 'recent', settings), plan]
      .filter(Boolean)
      .join('\n\n');
  },
});

function plainStep({ when, what, ends, choice, divisible, busy_until }: Step): Step {
  return { when, what, ends, choice, divisible, busy_until };
}
