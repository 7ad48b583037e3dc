import { Decision, fill, type Choice } from '../../authoring/index.js';
import { deliberate, type Resolution } from './decision.js';
import { gist, IMPORTANCE } from './memory.js';
import { planAims, planDay, type Planned } from './planning.js';
import { reflect } from './reflection.js';
import type { Deed, Impression, Step, Turn } from './state.js';
import { Thought } from './thought.js';
import { Timetable } from './timetable.js';

/** Runs the modules that are due, and returns what the agent does and what it keeps. */
export function think(turn: Turn) {
  const { me, situations, settings, clock, random } = turn;
  const thought = new Thought(turn);
  const before = thought.plan;
  const decision = new Decision(situations, { ...settings, random, each: settings.actions });
  const open = situations.filter((situation) => decision.isOpenIn(situation));
  const lasting = clock.timed ? open.find(({ actions }) => actions.some(({ step }) => step)) : undefined;
  const timetable = settings.planning && lasting ? new Timetable(turn, lasting) : undefined;

  let planning: Planned = { planned: false };
  if (timetable) planning = planDay(thought, timetable);
  else if (settings.planning && open.length > 0) planning = planAims(thought);
  const { step, planned } = planning;

  const isUnderWay = settings.planning && thought.plan.some(({ ends = 0 }) => ends > clock.time);
  const habitual = open.filter(
    ({ actions }) => settings.habits && isUnderWay && actions.every((each) => each.incidental),
  );
  const demanding = open.filter((situation) => !habitual.includes(situation));
  const resolution: Resolution =
    demanding.length === 0
      ? { by: open.length > 0 ? 'habit' : 'nothing', choices: [], reason: '' }
      : (demanding.length === 1 && step && follow(timetable!, step)) || deliberate(thought, decision);
  const { by, choices, importance = IMPORTANCE.usual } = resolution;

  const deeds = choices.flatMap((choice): Deed[] => {
    const text = gist(recount(turn, choice));
    const action = `${choice.situation.mechanic}.${choice.action}`;
    return text ? [{ action, text, importance: by === 'plan' ? IMPORTANCE.routine : importance }] : [];
  });
  const insights = settings.reflection && me.unreflected >= settings.reflectAt ? reflect(thought) : undefined;
  return {
    thought,
    resolution,
    /** The situations that are left to their rules. */
    ruled: by === 'habit' ? situations : by === 'plan' ? habitual : [],
    plan: planned || thought.plan !== before ? { steps: thought.plan, planned } : undefined,
    begun: by === 'plan' ? thought.plan.indexOf(step!) : undefined,
    memories: thought.impressions.map((each): Impression => ({ ...each, importance: each.importance ?? importance })),
    insights,
    deeds,
  };
}

function follow(timetable: Timetable, step: Step): Resolution | undefined {
  // Only `estimate` makes steps with no action.
  if (step.choice === undefined) return { by: 'habit', choices: [], reason: step.what };
  const begun = timetable.carryOut(step);
  return begun && { by: 'plan', choices: [begun.choice], reason: step.what, until: begun.until };
}

/** Where a mechanic says what is worth remembering, doing nothing is not. */
function recount({ settings }: Turn, { situation, action, given, words, refusal }: Choice): string {
  if (refusal || (!action && situation.percepts())) return '';
  const told = situation.actions.find(({ name }) => name === action)?.recount?.(given);
  return told ?? fill(settings.templates.choice, { did: words });
}
