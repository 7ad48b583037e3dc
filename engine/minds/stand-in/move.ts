import type { Glance, Random, Repertoire } from '../../authoring/index.js';
import { actionOf, argumentsOf, nameOf, type Answer, type Pick } from './answers.js';
import type { Line } from './regression.js';

/** By the full name of a numeric argument. */
export type Slopes = ReadonlyMap<string, Line>;

/** One action, made ready so that a turn only fills in its references and numbers. */
interface Step {
  pick: Pick;
  propose: (given: object) => void;
  /** Used again in every turn, since a proposal copies it. */
  given: Record<string, unknown>;
  offered: number;
  references: { name: string; place: number }[];
  numbers: { name: string; line: Line; rest: number; whole: boolean; min: number; max: number }[];
}

/** One outcome of one answer, which other agents can take in their own turns. */
export class Move {
  /** Whether it holds words that the model wrote. */
  readonly hasText: boolean;

  static of(repertoire: Repertoire, glance: Glance, answer: Answer, slopes: Slopes): Move {
    let [next, rest]: [Move | undefined, number] = [undefined, 0];
    for (const { chance, picks } of answer.outcomes.toReversed()) {
      const steps = picks.flatMap((pick) => stepOf(repertoire, glance, pick, answer.values, slopes) ?? []);
      next = new Move(repertoire, picks, steps, chance / (rest += chance), next);
    }
    return next!;
  }

  private constructor(
    repertoire: Repertoire,
    private readonly picks: readonly Pick[],
    private readonly steps: Step[],
    /** Its chance, given that no earlier outcome of its answer was drawn. */
    private readonly chance: number,
    private readonly next: Move | undefined,
  ) {
    this.hasText = picks.some((pick) => argumentsOf(repertoire, pick).some(({ field }) => field.type === 'text'));
  }

  /** Whether any of its numbers depends on the turn, and on the turn that it was learned in. */
  get isCarried(): boolean {
    return this.steps.some(({ numbers }) => numbers.length > 0) || !!this.next?.isCarried;
  }

  drawn(random: Random): Move {
    return !this.next || random.next() < this.chance ? this : this.next.drawn(random);
  }

  /** Whether its actions are offered, and something is in each place that it refers to. */
  fits(glance: Glance): boolean {
    const { steps } = this;
    for (let at = 0; at < steps.length; at++) {
      const { offered, references } = steps[at];
      if (offered >= 0 && glance.values[offered] !== 1) return false;
      for (let index = 0; index < references.length; index++) if (!glance.target(references[index].place)) return false;
    }
    return true;
  }

  take(glance: Glance, random: Random): void {
    const { steps } = this;
    for (let at = 0; at < steps.length; at++) {
      const { propose, given, references, numbers } = steps[at];
      for (let index = 0; index < references.length; index++)
        given[references[index].name] = glance.target(references[index].place);
      for (let index = 0; index < numbers.length; index++)
        given[numbers[index].name] = carried(numbers[index], glance, random);
      propose(given);
    }
  }

  /** What taking it would come to. */
  tried(glance: Glance, random: Random): Pick[] {
    return this.picks.map((pick) => {
      const numbers = this.steps.find((step) => step.pick === pick)?.numbers ?? [];
      const moved = numbers.map((number) => [number.name, carried(number, glance, random)] as const);
      return { ...pick, given: { ...pick.given, ...Object.fromEntries(moved) } };
    });
  }
}

/** A whole number is rounded at random, which keeps its mean. */
function carried({ line, rest, whole, min, max }: Step['numbers'][number], glance: Glance, random: Random): number {
  const value = rest + line.at(glance.values);
  return Math.min(max, Math.max(min, whole ? Math.floor(value + random.next()) : value));
}

function stepOf(
  repertoire: Repertoire,
  glance: Glance,
  pick: Pick,
  values: ArrayLike<number>,
  slopes: Slopes,
): Step | undefined {
  const action = actionOf(repertoire, pick);
  if (!action) return undefined;
  const propose = glance.proposal(pick.mechanic, action.name);
  const step: Step = { pick, propose, given: {}, offered: action.offered ?? -1, references: [], numbers: [] };
  for (const { name, field, value } of argumentsOf(repertoire, pick)) {
    step.given[name] = value;
    const { type, min = -Number.MAX_VALUE, max = Number.MAX_VALUE } = field;
    const line = slopes.get(nameOf(pick, name));
    if (type === 'reference')
      step.references.push({ name, place: repertoire.places.findIndex((place) => place.name === value) });
    // A number that the game master would refuse stays as it is, and is refused as often as the model's are.
    if (!line || typeof value !== 'number' || value < min || value > max) continue;
    step.numbers.push({ name, line, rest: value - line.at(values), whole: type === 'integer', min, max });
  }
  return step;
}
