import { defineMind, type Briefing, type Situation } from '../../authoring/mind.js';
import { Decision } from '../../authoring/prompts/decision.js';
import { fill } from '../../authoring/prompts/templates.js';
import { systemMessage, type Voice } from '../../authoring/prompts/voice.js';
import { endOf } from '../../conduct/options.js';
import { withMinds } from '../../conduct/rehearsal.js';
import { Simulation } from '../../master/simulation.js';
import { perform } from '../../master/steps.js';
import { rule } from '../../minds/index.js';
import { asksModels } from '../../scenario/plan-briefing.js';
import type { Mapping } from '../../scenario/source.js';
import type { Random } from '../../world/random.js';
import type { Prepared } from '../prepare.js';

/** A turn in which a model would have had a choice, kept as plain data. */
export interface Turn {
  tick: number;
  voice: Voice;
  briefing: Briefing;
  situations: Situation[];
  /** What was seen, by its place in the observation. */
  features: Map<string, unknown>;
}

const MOST_TURNS = 1_000;
const MOST_IN_A_TICK = 100;
const MOST_PLAYED = 200_000;
const FEATURE_DEPTH = 5;

function featuresOf(value: unknown, place = '', depth = 0): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return [[place, value]];
  const inner = depth < FEATURE_DEPTH ? Object.entries(value).filter(([key]) => key !== 'id') : [];
  return inner.flatMap(([key, each]) => featuresOf(each, `${place}.${key}`, depth + 1));
}

/** Turns from both arms, which the rules play, so that no call is needed to find what a model would be shown. */
export async function turnsOf({ layout, made }: Prepared): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const [arm, { scenario }] of made.entries()) {
    const { plan, data } = scenario;
    const [first, now] = [turns.length, { tick: 0, from: 0 }];
    const listener = (voice: Voice) =>
      defineMind({
        name: 'listener',
        description: 'Follows the rules, and shows an audit what it saw.',
        decide({ situations, briefing }) {
          if (turns.length - now.from < MOST_IN_A_TICK) {
            const kept = situations.map((situation) => showing(situation, situation.describe('place')));
            const features = new Map(featuresOf(situations.map(({ seen }) => seen)));
            const turn = { tick: now.tick, voice, briefing: briefing(), situations: kept, features };
            if (decisionOf(turn).isOpen) turns.push(turn);
          }
          for (const situation of situations) situation.followRule();
        },
      });
    const written = (plan.study.document.minds ?? []) as Mapping[];
    const minds = plan.instances
      .filter(({ role }) => role === 'mind')
      .map(({ definition, settings }, at) => ({
        ...(written[at]?.where !== undefined && { where: written[at].where }),
        use: asksModels(definition) ? listener(settings.values as Voice) : rule,
      }));
    if (minds.every(({ use }) => use === rule)) continue;
    const ruled = withMinds(plan, minds);
    const simulation = new Simulation(ruled, data, layout.seeds[0], endOf(plan, layout.conditions[arm].recipe));
    simulation.begin();
    for (
      ;
      simulation.ended === undefined && turns.length - first < MOST_TURNS && simulation.turns < MOST_PLAYED;
      now.tick++
    ) {
      now.from = turns.length;
      await perform(simulation.tick());
      simulation.journal.drain();
    }
  }
  return turns;
}

const showing = (situation: Situation, words: string): Situation => ({ ...situation, describe: () => words });

/** The same choice, with nothing observed. */
export const blinded = (turn: Turn): Turn => ({
  ...turn,
  situations: turn.situations.map((each) => showing(each, '')),
});

/** With `next`, the options are shuffled. */
export const decisionOf = ({ situations, voice: { templates } }: Turn, next?: () => number): Decision =>
  new Decision(situations, { templates, by: 'place', random: next && ({ next } as Random) });

/** The prompt of the `llm` mind, with no memory. */
export const messagesOf = ({ voice, briefing }: Turn, decision: Decision) => [
  systemMessage(voice, briefing, decision.describeAnswer()),
  {
    role: 'user',
    content: fill(voice.templates.turn, { memory: '', refusal: '', situations: decision.describeSituations() }),
  } as const,
];

export const observationOf = ({ situations }: Turn): string =>
  situations
    .map((each) => each.describe())
    .join('\n')
    .trim();

/** Among turns with the same options, so that those cannot give the observation away: a few that differ the most. */
export function mostUnlike(turns: readonly Turn[], count: number): Turn[] {
  const byOptions = new Map<string, Map<string, Turn>>();
  for (const turn of turns) {
    const key = JSON.stringify([turn.voice.model, decisionOf(blinded(turn)).describeSituations()]);
    byOptions.set(key, (byOptions.get(key) ?? new Map<string, Turn>()).set(observationOf(turn), turn));
  }
  const [pool] = [...byOptions.values()].map((each) => [...each.values()]).sort((a, b) => b.length - a.length);
  const ranges = new Map<string, [number, number]>();
  for (const [place, value] of pool.flatMap(({ features }) => [...features])) {
    const [low, high] = ranges.get(place) ?? [Infinity, -Infinity];
    ranges.set(place, typeof value === 'number' ? [Math.min(low, value), Math.max(high, value)] : [low, high]);
  }
  const distance = (a: Turn, b: Turn) =>
    [...ranges].reduce((sum, [place, [low, high]]) => {
      const [x, y] = [a.features.get(place), b.features.get(place)];
      return (
        sum + (x === y ? 0 : typeof x === 'number' && typeof y === 'number' ? Math.abs(x - y) / (high - low) || 0 : 1)
      );
    }, 0);
  const furthestFrom = (others: Turn[]): Turn =>
    pool
      .filter((turn) => !others.includes(turn))
      .map((turn) => ({ turn, gap: Math.min(...others.map((other) => distance(turn, other))) }))
      .sort((a, b) => b.gap - a.gap)[0].turn;
  const chosen = pool.length > 1 ? [furthestFrom([pool[0]])] : pool;
  while (chosen.length < Math.min(count, pool.length)) chosen.push(furthestFrom(chosen));
  return chosen;
}
