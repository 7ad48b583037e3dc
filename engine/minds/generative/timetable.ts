import {
  clipped,
  Decision,
  fill,
  hoursUntil,
  inert,
  parseTime,
  timeOfDay,
  z,
  type Answer,
  type Choice,
  type Clock,
  type Fields,
  type Situation,
} from '../../authoring/index.js';
import { propertiesOf } from '../choosing.js';
import { keyBeside, listOf, objectOf, TEXT } from './schemas.js';
import type { Self, Step, Turn } from './state.js';

const HOUR = 3_600;
/** A step that would be longer has an end that is already past, or out of order. */
const LONGEST_STEP = 18 * HOUR;
const HORIZON = 36 * HOUR;
const MOST_STEPS = 16;
export const LONGEST_SUMMARY = 200;

type Pick = Answer['picks'][number];

export const timeAt = ({ hour, time }: Clock, moment: number): string => timeOfDay(hour + (moment - time) / HOUR);

export const stepOf = ({ clock, settings }: Self, ends: number, rest: Omit<Step, 'when' | 'ends'>): Step => ({
  ...rest,
  when: fill(settings.templates.span, { until: timeAt(clock, ends) }),
  ends,
});

/** A reply's form is cached by the identity of its arguments. */
const shortened = new WeakMap<Fields, Fields>();

function lessDuration(takes: Fields, minutes: string): Fields {
  if (!shortened.has(takes))
    shortened.set(takes, Object.fromEntries(Object.entries(takes).filter(([name]) => name !== minutes)));
  return shortened.get(takes)!;
}

/** The actions of one situation that take time, as steps of a plan: how to ask for them, and how to carry them out. */
export class Timetable {
  readonly decision: Decision;

  constructor(
    private readonly turn: Turn,
    readonly situation: Situation,
  ) {
    const actions = situation.actions.flatMap((action) =>
      action.step ? { ...action, takes: lessDuration(action.takes, action.step.minutes) } : [],
    );
    const { random, settings } = turn;
    this.decision = new Decision([{ ...situation, actions, abstain: false }], { ...settings, random });
  }

  /** Asks for about so many steps. With `until`, they are the parts of one step that ends then. */
  question(about: number, until?: number) {
    const { templates } = this.turn.settings;
    const { reason: _, ...chosen } = propertiesOf(this.decision);
    const [summary, ends] = [keyBeside(chosen, 'summary'), keyBeside(chosen, 'until')];
    const keys = [`- "${summary}": ${templates.summaryKey}`, `- "${ends}": ${templates.untilKey}`];
    const time = z.coerce.string().transform(parseTime).pipe(z.number(templates.badTime));
    const own = z.looseObject({ [summary]: z.string(), [ends]: time });
    const item = this.decision.replyWith(own).transform(({ picks: [pick], more }) => ({
      pick,
      what: more[summary] as string,
      hour: more[ends] as number,
    }));
    const steps = z
      .array(item)
      .transform((items) => this.stepsOf(items, until))
      .refine(({ length }) => length > 0, templates.noSteps);
    return {
      answer: fill(templates.planAnswer, { keys: [...keys, ...this.decision.describeKeys().slice(1)].join('\n') }),
      schema: objectOf({ steps: listOf(objectOf({ [summary]: TEXT, [ends]: TEXT, ...chosen }), about) }),
      reply: z.object({ steps }).transform((reply) => reply.steps),
    };
  }

  private stepsOf(items: readonly { pick: Pick; what: string; hour: number }[], until?: number): Step[] {
    const { turn } = this;
    const { clock } = turn;
    const steps: Step[] = [];
    let from = clock.time;
    for (const { pick, what, hour } of items) {
      const minutes = Math.round(60 * hoursUntil(clock.hour + (from - clock.time) / HOUR, hour));
      const isPast = minutes === 0 || 60 * minutes > LONGEST_STEP;
      if (isPast || from === until || from + 60 * minutes > clock.time + HORIZON || steps.length === MOST_STEPS)
        continue;
      from = Math.min(from + 60 * minutes, until ?? Infinity);
      const divisible = until === undefined && (this.actionOf(pick).step!.divisible?.(pick.given) ?? true);
      const choice = JSON.stringify(pick);
      steps.push(stepOf(turn, from, { what: clipped(inert(what), LONGEST_SUMMARY), choice, divisible }));
    }
    return until === undefined || steps.length === 0 ? steps : steps.with(-1, stepOf(turn, until, steps.at(-1)!));
  }

  /** The step's action for the time that it has left, unless this situation has no such action. */
  carryOut({ choice, ends }: Step): { choice: Choice; until: number } | undefined {
    const { time } = this.turn.clock;
    const pick = JSON.parse(choice!) as Pick;
    const { step, takes } = this.actionOf(pick) ?? {};
    if (!step) return undefined;
    const { min = 1, max = Infinity } = takes[step.minutes];
    const minutes = Math.min(max, Math.max(min, Math.ceil((ends! - time) / 60)));
    const [chosen] = this.decision.choicesOf({ reason: '', picks: [pick] });
    return { choice: { ...chosen, given: { ...chosen.given, [step.minutes]: minutes } }, until: time + 60 * minutes };
  }

  private actionOf({ action }: Pick) {
    return this.situation.actions.find(({ name }) => name === action)!;
  }
}
