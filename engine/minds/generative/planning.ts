import { clipped, fill, inert, quote, z } from '../../authoring/index.js';
import { dayOf, IMPORTANCE } from './memory.js';
import { listOf, objectOf, TEXT } from './schemas.js';
import type { Self, Step, Turn } from './state.js';
import type { Thought } from './thought.js';
import { LONGEST_SUMMARY, stepOf, timeAt, type Timetable } from './timetable.js';

/** Seconds. A step that has ended this near to its time has gone as planned; one with less left is not begun. */
const NEAR_ENOUGH = 900;
const TOO_LATE = 240;
/** However short `reviseEvery` is beside a tick, plans are this many ticks apart. */
const FEWEST_TICKS = 5;
const MOST_AIMS = 3;

/** What `estimate` takes a day to be, in hours. The steps of four hours and of three are broken up. */
const USUAL_DAY = [1, 4, 1, 4, 1, 3, 2, 8];
const USUAL_PARTS = 3;

const isOver = ({ ends = Infinity, busy_until }: Step, now: number): boolean =>
  ends - now <= (busy_until === undefined ? TOO_LATE : NEAR_ENOUGH);

/** The step that the agent has come to, if its plan has times. */
const stepAt = (plan: readonly Step[], now: number): Step | undefined =>
  plan.find((step) => step.ends !== undefined && !isOver(step, now));

/** What is left of a plan, in words. */
export function describePlan({ clock, settings: { templates, planning } }: Self, plan: readonly Step[]): string {
  const lines = plan
    .filter(({ ends = Infinity }) => ends > clock.time)
    .map(({ when, what }, at) =>
      when ? fill(templates.step, { when: at === 0 ? fill(templates.current, { when }) : when, what }) : `- ${what}`,
    );
  return planning && lines.length > 0 ? fill(templates.plan, { steps: lines.join('\n') }) : '';
}

const mayPlan = ({ me, settings, clock }: Self): boolean =>
  clock.time - (me.planned_at ?? -Infinity) >=
  Math.max(clock.timed ? settings.reviseEvery : 0, FEWEST_TICKS * clock.step);

function review({ turn, plan, upset }: Thought) {
  const goals = turn.briefing().facts.flatMap(({ field, value }) => (field === 'goals' ? value : []));
  const revision = upset && plan.length > 0 ? fill(turn.settings.templates.revise, { cause: upset }) : '';
  return { about: [...goals, upset], state: [describePlan(turn, plan), revision] };
}

/** Steps with no action, in whose place the rules act. */
function standIns(turn: Turn, lengths: readonly number[], divisible: (length: number) => boolean): Step[] {
  let ends = turn.clock.time;
  return lengths.map((length) =>
    stepOf(turn, (ends += length), { what: 'what usually comes at this time', divisible: divisible(length) }),
  );
}

/** What came of a turn's planning: whether a new plan was asked for, and the step to carry out now, if there is one. */
export interface Planned {
  planned: boolean;
  step?: Step;
}

/** Makes, revises or refines the plan of the day, each only when it is due. */
export function planDay(thought: Thought, timetable: Timetable): Planned {
  const { turn } = thought;
  const { settings, clock } = turn;
  let step = stepAt(thought.plan, clock.time);
  noticeEarlyEnd(thought, step);
  const hasOnlyAims = thought.plan.length > 0 && thought.plan[0].ends === undefined;
  const planned = hasOnlyAims || ((!step || thought.upset !== '') && mayPlan(turn));
  if (planned) {
    const lengths = USUAL_DAY.map((hours) => hours * 3_600);
    const standIn = standIns(turn, lengths, (length) => length < lengths.at(-1)!);
    const finding = thought.askAboutNow(
      { ...timetable.question(USUAL_DAY.length), standIn },
      { ...review(thought), situations: timetable.decision.describeSituations(), task: settings.templates.planDay },
    );
    if (!finding.fault) [thought.plan, thought.upset] = [finding.value, ''];
    else if (hasOnlyAims) thought.plan = [];
    step = stepAt(thought.plan, clock.time);
  }
  // A plan that needs another look, and cannot have it yet, is not followed blindly.
  if (!step || thought.upset) return { planned };
  const isLong = step.divisible && step.busy_until === undefined && step.ends! - clock.time > settings.refineOver;
  if (settings.refinement && isLong) refine(thought, timetable, step);
  return { planned, step: stepAt(thought.plan, clock.time) };
}

function noticeEarlyEnd(thought: Thought, step: Step | undefined): void {
  const { settings, clock } = thought.turn;
  if (!settings.awareness || thought.upset || !step || (step.busy_until ?? 0) - clock.time <= NEAR_ENOUGH) return;
  thought.upset = fill(settings.templates.cutShort, { step: quote(step.what), until: timeAt(clock, step.ends!) });
  thought.impressions.push({ type: 'surprise', text: thought.upset, importance: IMPORTANCE.usual });
}

function refine(thought: Thought, timetable: Timetable, step: Step): void {
  const { turn, plan } = thought;
  const { settings, clock } = turn;
  const lengths = Array.from({ length: USUAL_PARTS }, () => (step.ends! - clock.time) / USUAL_PARTS);
  const finding = thought.askAboutNow(
    { ...timetable.question(USUAL_PARTS, step.ends), standIn: standIns(turn, lengths, () => false) },
    {
      about: [step.what],
      state: [describePlan(turn, plan.slice(plan.indexOf(step)))],
      situations: timetable.decision.describeSituations(),
      task: fill(settings.templates.planStep, { step: quote(step.what), until: timeAt(clock, step.ends!) }),
    },
  );
  if (!finding.fault) thought.plan = plan.toSpliced(plan.indexOf(step), 1, ...finding.value);
}

/** Where no action takes time, a plan is a few aims, which inform each decision. They last a day, or until a surprise. */
export function planAims(thought: Thought): Planned {
  const { turn, plan, upset } = thought;
  const { me, settings, clock } = turn;
  const isStale = plan.length === 0 || upset !== '' || (clock.timed && dayOf(clock, me.planned_at!) < clock.day);
  if (plan[0]?.ends !== undefined || !isStale || !mayPlan(turn)) return { planned: false };
  const situations = turn.situations.flatMap((situation) => [
    situation.describe().trim(),
    ...situation.actions.map(({ name, description }) => fill(settings.templates.possible, { name, description })),
  ]);
  const finding = thought.askAboutNow(
    {
      answer: settings.templates.outlineAnswer,
      schema: objectOf({ aims: listOf(TEXT, 2) }),
      reply: z.object({ aims: z.array(z.string()).min(1) }),
    },
    { ...review(thought), situations: situations.join('\n'), task: settings.templates.outline },
  );
  if (finding.fault) return { planned: true };
  thought.plan = finding.value.aims
    .slice(0, MOST_AIMS)
    .map((aim) => ({ when: '', what: clipped(inert(aim), LONGEST_SUMMARY), divisible: false }));
  thought.upset = '';
  return { planned: true };
}
