import { clipped, fill, inert, z, type Choice, type Decision, type Json } from '../../authoring/index.js';
import { propertiesOf } from '../choosing.js';
import { gist, IMPORTANCE } from './memory.js';
import { describePlan } from './planning.js';
import { keyBeside, objectOf, TEXT } from './schemas.js';
import type { Thought } from './thought.js';

const LONGEST_REMARK = 400;

/** The one decision of a turn, which all that the agent says and does in it follows. */
export interface Resolution {
  /** What it comes from: a call, a step of the plan, or the mechanics' rules. */
  by: 'model' | 'plan' | 'habit' | 'nothing';
  choices: readonly Choice[];
  reason: string;
  expected?: string;
  /** How much the moment matters. */
  importance?: number;
  /** For a step: until when it should keep the agent. */
  until?: number;
}

const remark = (given: unknown): string =>
  typeof given === 'string' && !/^\s*(null|none|no|n\/a)?\.?\s*$/i.test(given)
    ? clipped(inert(given.trim()), LONGEST_REMARK)
    : '';

const rating = z.coerce.number().transform((value) => Math.min(10, Math.max(1, Math.round(value))));

/** One call, in which the model chooses for every mechanic, rates the moment and checks it against what it expected. */
export function deliberate(thought: Thought, decision: Decision): Resolution {
  const { turn, plan } = thought;
  const { me, settings, clock } = turn;
  const { templates, awareness } = settings;
  const chosen = propertiesOf(decision);
  const [importance, expect, surprise] = ['importance', 'expect', 'surprise'].map((name) => keyBeside(chosen, name));
  const own: [key: string, holds: string, schema: Json][] = [
    [importance, templates.importanceKey, { type: 'integer' }],
  ];
  if (awareness)
    own.push(
      [expect, templates.expectKey, TEXT],
      [surprise, templates.surpriseKey, { anyOf: [{ type: 'null' }, TEXT] }],
    );
  const keys = [...decision.describeKeys(), ...own.map(([key, holds]) => `- "${key}": ${holds}`)];
  const finding = thought.askAboutNow(
    {
      answer: fill(templates.answer, { keys: keys.join('\n') }),
      schema: objectOf({ ...chosen, ...Object.fromEntries(own.map(([key, , schema]) => [key, schema])) }),
      reply: decision.replyWith(z.looseObject({ [importance]: rating })),
    },
    {
      about: plan.flatMap(({ ends = 0, what }) => (ends > clock.time ? what : [])).slice(0, 1),
      state: [
        describePlan(turn, plan),
        me.intention && fill(templates.intention, { reason: me.intention }),
        me.expectation && fill(templates.expectation, { expected: me.expectation }),
        me.setback && fill(templates.refusal, { reasons: me.setback }),
      ],
      situations: decision.describeSituations(),
      task: '',
    },
  );
  if (finding.fault) return { by: 'nothing', choices: [], reason: '' };

  const { more, reason } = finding.value;
  const [expected, unexpected] = [expect, surprise].map((key) => (awareness ? remark(more[key]) : ''));
  if (unexpected) {
    thought.upset = gist(fill(templates.surprised, { surprise: unexpected }));
    thought.impressions.push({ type: 'surprise', text: thought.upset, importance: IMPORTANCE.surprise });
  }
  return {
    by: finding.rehearsal ? 'habit' : 'model',
    choices: decision.choicesOf(finding.value),
    reason: remark(reason),
    expected,
    importance: finding.rehearsal ? undefined : more[importance],
  };
}
