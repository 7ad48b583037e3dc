import type { Simulation } from '../master/simulation.js';
import { perform } from '../master/steps.js';
import { Waves } from '../master/surveys/waves.js';
import { llm } from '../minds/llm.js';
import type { Limits, ModelOptions } from '../models/options.js';
import { quote } from '../models/quote.js';
import type { Mix } from '../record/mix.js';
import type { Scenario, ScenarioSource } from '../scenario/load.js';
import { isMapping } from '../scenario/source.js';
import { sum } from '../world/lists.js';
import { counted, InputError } from '../world/problems.js';
import { Accounts, forecastOf, missesRounds, scaled, type Account, type Forecast } from './forecast.js';
import { needsOf } from './models.js';
import { scenarioOf } from './options.js';
import { Rehearsal, withMinds, type RehearsalOptions } from './rehearsal.js';

export type { Forecast };

export interface EstimateOptions extends RehearsalOptions, ModelOptions {
  /** The seconds that one reply is taken to need. By default, 2. */
  latency?: number;
  /** The rehearsal ends with the tick in which it passes this many calls, or ten times as many in its first ticks. */
  rehearsedCalls?: number;
}

export interface Estimate extends Forecast {
  /** Where the rehearsal ended early, as by the scenario's `stop`: the same for a run that goes its full length. */
  fullLength?: Forecast;
  /** Where a model's choices make more turns, as in talk, or a stand-in may doubt more: the same with every chance taken. It is no strict bound. */
  busiest?: Forecast;
  /** Where stand-ins decide: the same if `llm` took their turns, and the model's. */
  withoutStandIns?: Forecast;
  /** The turns, by who would decide them. */
  mix: Mix;
  roles: { role: string; model: string | null; calls: number }[];
  /** The ticks that were played, and not projected. */
  rehearsedTicks: number;
  /** How the figures were reached, and what they leave out. */
  notes: string[];
}

type World = Pick<Scenario, 'plan' | 'data'>;

/** Prompts grow until memories are full, which by default takes five turns. */
const TICKS_TO_FILL = 7;
/** About so many agents are given `llm`, to find what its turns cost. */
const SAMPLED_AGENTS = 200;
/** Where more than `above` agents all have `llm`, only some are given prompts: at first about `size`. */
const LARGE = { above: 2_000, size: 500 };
/** A sample that asks fewer questions than this is taken anew, and larger. */
const FEWEST_HEARD = 500;
/** The fractions of its multiples spread evenly, and fall in with no pattern of ids, such as pairs or teams. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** What a run would ask of models. It calls none, and needs no key. */
export async function estimate(source: ScenarioSource | Scenario, options: EstimateOptions = {}): Promise<Estimate> {
  const { latency = 2 } = options;
  if (!(latency >= 0 && latency < Infinity)) throw new InputError('--latency takes seconds, such as 1.5.');
  const { plan, data } = scenarioOf(source, options);
  const { limits } = quote(options);
  const played = await rehearse({ plan, data }, options);
  const { ended, ticksLeft, world, people } = played.simulation;
  const { accounts, mix, ticks } = played.to(ended === undefined ? ticksLeft : 0);
  const expected = forecastOf(accounts, ticks, latency);
  const whole = played.to(ticksLeft);
  const fullLength = whole.ticks > ticks ? forecastOf(whole.accounts, whole.ticks, latency) : undefined;
  const busy = await atBusiest({ plan, data }, options, latency);
  const busiest = busy && busy.forecast.calls > (fullLength ?? expected).calls ? busy.forecast : undefined;
  const stoodIn = (mix.archetype ?? 0) + (mix.surrogate ?? 0);
  const turns = stoodIn + (mix.model ?? 0);
  const overBudget = budgetNotes(expected, limits);
  const notes = [
    `The scenario was played for ${counted(world.clock.tick)} ticks with its real prompts, made-up replies of one short sentence, and the rules acting. A model will choose otherwise, which can change how many turns there are.`,
    played.sampleSize &&
      `About ${counted(played.sampleSize)} agents were given prompts, and their calls are scaled to the turns of all.`,
    ended === undefined &&
      `The other ${counted(ticksLeft)} ticks are projected at the same calls a tick, with prompts as long as the last, which is too short if memories were still filling.${plan.stop ? " The scenario's `stop` may end the run sooner." : ''}`,
    plan.surveys.some((survey) => survey.waves.at(-1)!.time > world.clock.time) &&
      'Survey waves after that are not counted. Each takes a call for every agent and item.',
    fullLength && `On rules the run ends there, because ${ended}. With a model it may go its full length.`,
    stoodIn > 0 &&
      "How much of its `quota` a stand-in uses depends on how hard the model is to learn. Every check is taken to pass: each that fails adds the stand-in's `first` turns and another check.",
    'A token is taken as four characters of English. Reasoning, repairs, retries and cache discounts are left out.',
    `The time assumes ${latency} s for a reply (--latency), and a server that keeps up with all calls in flight (--concurrency).`,
    expected.cost === null && 'For the cost, add --price IN,OUT, in dollars for a million tokens.',
    ...overBudget,
    busiest &&
      [
        `At their busiest, ${stoodIn > 0 ? 'stand-ins take every doubt to the model, and ' : ''}the rules take every chance of another turn (${busy!.settings}).`,
        ...budgetNotes(busiest, limits).filter((note) => !overBudget.includes(note)),
      ].join(' '),
  ];
  return {
    ...{ ...expected, fullLength, busiest, mix, rehearsedTicks: world.clock.tick },
    withoutStandIns:
      stoodIn > 0 ? await onLlm({ plan, data }, { ...options, ticks }, { people, turns, latency }) : undefined,
    roles: accounts.map(({ role, quote, use }) => ({ role, model: quote.model ?? null, calls: Math.round(use.calls) })),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** A world in which this share of the agents has one mind, and the rest follow the rules. */
const sampled = ({ plan, data }: World, mind: object, share: number): World => ({
  plan: withMinds(plan, [{ ...mind, where: `(id * ${GOLDEN_RATIO}) % 1 < ${share.toFixed(12)}` }, { use: 'rule' }]),
  data,
});

/**
 * The rules act in a rehearsal, so a turn with no prompt changes the world as one with a prompt does. A sample cannot
 * stand for minds that share their questions, for surveys, or for a few of another kind who take many of the turns.
 */
function sampleOf(world: World, size: number): World | undefined {
  const { instances, population, kinds, surveys, study } = world.plan;
  const [mind, ...others] = instances.filter(({ role }) => role === 'mind');
  const agents = sum(population.map(({ count }) => count));
  const isAlike = mind?.definition === llm && !mind.where && others.length === 0 && kinds.length === 1;
  if (!isAlike || surveys.length > 0 || agents <= Math.max(LARGE.above, 2 * size)) return undefined;
  const [entry] = study.document.minds as unknown[];
  return sampled(world, isMapping(entry) ? entry : { use: entry }, size / agents);
}

interface Played {
  simulation: Simulation;
  sampleSize?: number;
  /** What was played, and `more` ticks. */
  to: (more: number) => { ticks: number; accounts: Account[]; mix: Mix };
}

async function rehearse(world: World, options: EstimateOptions, size = LARGE.size): Promise<Played> {
  const sample = sampleOf(world, size);
  const { rehearsedCalls = 20_000 } = options;
  const accounts = new Accounts(options);
  const rehearsal = new Rehearsal(sample ?? world, options, (request, { tick }, reply) =>
    accounts.hear(request, tick, reply, simulation.batchSize === 1),
  );
  const simulation: Simulation = rehearsal.simulation;
  /** The turns of all, over those of the sample. */
  const times = () => (sample ? simulation.turns / Math.max(1, simulation.turns - (simulation.mix.rule ?? 0)) : 1);
  const isEnough = () =>
    simulation.world.clock.tick < TICKS_TO_FILL
      ? accounts.heard >= 10 * rehearsedCalls
      : accounts.heard * times() >= rehearsedCalls;
  const waves = new Waves(simulation);
  const mixes = [simulation.mix];
  await perform(waves.take());
  while (simulation.ended === undefined && !isEnough()) {
    await rehearsal.tick();
    await perform(waves.take());
    mixes.push(simulation.mix);
  }
  if (sample && accounts.heard < FEWEST_HEARD)
    return rehearse(world, options, Math.ceil((2 * FEWEST_HEARD * size) / accounts.heard));
  if (sample && accounts.projected(1, 0).some((account) => missesRounds(account, times())))
    return rehearse(world, options, Infinity);
  const { mix } = simulation;
  const played = mixes.length - 1;
  // A stand-in asks the most while it learns.
  const steady = (mix.archetype ?? mix.surrogate) ? played >> 1 : 0;
  const to = (more: number) => {
    const turns = (Object.entries(mix) as [keyof Mix, number][])
      .filter(([decider]) => !sample || decider !== 'rule')
      .map(([decider, all]) => [
        decider,
        Math.round(times() * (all + (more * (all - (mixes[steady][decider] ?? 0))) / (played - steady))),
      ]);
    const projected = accounts.projected(played, more, steady);
    return {
      ticks: played + more,
      accounts: sample ? projected.map((account) => scaled(account, times())) : projected,
      mix: Object.fromEntries(turns) as Mix,
    };
  };
  return { simulation, to, sampleSize: sample && size };
}

async function atBusiest({ plan, data }: World, options: EstimateOptions, latency: number) {
  const changes = plan.instances.flatMap(({ name, definition }) =>
    Object.entries(definition.busiest ?? {}).map(([key, value]) => [`${name}.${key}`, value] as const),
  );
  if (changes.length === 0) return undefined;
  const eager = plan.changed({ params: {}, changes: Object.fromEntries(changes) });
  const { simulation, to } = await rehearse({ plan: eager, data }, options);
  const { accounts, ticks } = to(simulation.ticksLeft);
  return {
    forecast: forecastOf(accounts, ticks, latency),
    settings: changes.map((each) => each.join(' = ')).join(', '),
  };
}

/** So many turns on `llm`, each with the prompt of a sample of agents who have that mind and its memory. */
async function onLlm(
  { plan, data }: World,
  options: EstimateOptions & { ticks: number },
  { people, turns, latency }: Record<'people' | 'turns' | 'latency', number>,
): Promise<Forecast | undefined> {
  const [model] = needsOf(plan).map(({ role }) => role);
  let sample: World;
  try {
    sample = sampled({ plan, data }, { use: 'llm', model }, SAMPLED_AGENTS / people);
  } catch (error) {
    // An event or a metric that names the stand-in leaves no such run to compare with.
    if (error instanceof InputError) return undefined;
    throw error;
  }
  const { simulation, to } = await rehearse(sample, { ...options, rehearsedCalls: TICKS_TO_FILL * SAMPLED_AGENTS });
  const { accounts, mix } = to(simulation.ticksLeft);
  const all = accounts.map((account) => scaled(account, turns / mix.model!));
  return mix.model ? forecastOf(all, options.ticks, latency) : undefined;
}

function budgetNotes({ calls, inputTokens, outputTokens, cost }: Forecast, limits: Limits): string[] {
  const { maxCalls = Infinity, maxTokens = Infinity, maxCost = Infinity } = limits;
  const passed = [
    calls > maxCalls && [`${counted(maxCalls)} calls`, '--max-calls'],
    inputTokens + outputTokens > maxTokens && [`${counted(maxTokens)} tokens`, '--max-tokens'],
    (cost ?? 0) > maxCost && [`$${maxCost}`, '--max-cost'],
  ];
  return passed.flatMap((each) =>
    each ? `The budget of ${each[0]} would stop the run. Raise it with ${each[1]}.` : [],
  );
}
