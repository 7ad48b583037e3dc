import { setImmediate } from 'node:timers/promises';

import { perform } from '../master/steps.js';
import { Waves } from '../master/surveys/waves.js';
import type { ModelOptions } from '../models/options.js';
import { quote, type Quote } from '../models/quote.js';
import { costOf, inputTokensOf, tokensIn, USUAL_OUTPUT_LIMIT } from '../models/tokens.js';
import type { Scenario, ScenarioSource } from '../scenario/load.js';
import { counted, InputError } from '../world/problems.js';
import { Rehearsal, scenarioOf, type RehearsalOptions } from './rehearsal.js';

export interface EstimateOptions extends RehearsalOptions, ModelOptions {
  /** The seconds that one reply is taken to need. By default, 2. */
  latency?: number;
  /** The rehearsal ends with the tick in which it passes this many calls, or ten times as many in its first ticks. */
  rehearsedCalls?: number;
}

export interface Forecast {
  ticks: number;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In dollars. Null where a model's price is not known. */
  cost: number | null;
  /** The same, if every reply used its whole output limit, as one from a model that reasons can. */
  costAtLimit: number | null;
  seconds: number;
}

export interface Estimate extends Forecast {
  /** Where the rehearsal ended early, as by the scenario's `stop`: the same for a run that goes its full length. */
  fullLength?: Forecast;
  /** Where a model's choices make more turns, as in talk: the same with every chance taken. It is no strict bound. */
  busiest?: Forecast;
  roles: { role: string; model: string | null; calls: number }[];
  /** The ticks that were played, and not projected. */
  rehearsedTicks: number;
  /** How the figures were reached, and what they leave out. */
  notes: string[];
}

/** Prompts grow until memories are full, which by default takes five turns. */
const TICKS_TO_FILL = 7;
const NOTHING = { calls: 0, inputTokens: 0, outputTokens: 0, outputLimit: 0, rounds: 0 };
type Use = typeof NOTHING;

/** One role's requests. A round is one wait for replies, which calls in flight together share. */
interface Account {
  role: string;
  quote: Quote;
  all: Use;
  /** Of the latest tick that had any, in which memories are fullest. */
  latest: Use;
  tick: number;
}

/** What a run would ask of models. It calls none, and needs no key. */
export async function estimate(source: ScenarioSource | Scenario, options: EstimateOptions = {}): Promise<Estimate> {
  const { plan, data } = scenarioOf(source, options);
  const usual = await rehearse({ plan, data }, options);
  const changes = plan.instances.flatMap(({ name, definition }) =>
    Object.entries(definition.busiest ?? {}).map(([key, value]) => [`${name}.${key}`, value] as const),
  );
  if (changes.length === 0) return usual;
  const eager = await rehearse(
    { plan: plan.changed({ params: {}, changes: Object.fromEntries(changes) }), data },
    options,
  );
  const { ticks, calls, inputTokens, outputTokens, cost, costAtLimit, seconds } = eager.fullLength ?? eager;
  if (calls <= (usual.fullLength ?? usual).calls) return usual;
  const settings = changes.map((change) => change.join(' = ')).join(', ');
  const overBudget = eager.notes.filter((note) => note.startsWith('The budget') && !usual.notes.includes(note));
  return {
    ...usual,
    busiest: { ticks, calls, inputTokens, outputTokens, cost, costAtLimit, seconds },
    notes: [
      ...usual.notes,
      [`At their busiest, the rules take every chance of another turn (${settings}).`, ...overBudget].join(' '),
    ],
  };
}

async function rehearse(scenario: Pick<Scenario, 'plan' | 'data'>, options: EstimateOptions): Promise<Estimate> {
  const { latency = 2, rehearsedCalls = 20_000 } = options;
  if (!(latency >= 0 && latency < Infinity)) throw new InputError('--latency takes seconds, such as 1.5.');
  const { limits } = quote(options);
  const accounts = new Map<string, Account>();
  const embedded = new Set<string>();
  let round: { over: Promise<void>; calls: Map<Account, number> } | undefined;
  let calls = 0;
  const rehearsal = new Rehearsal(scenario, options, (request, { tick }, reply) => {
    if (request.type === 'embedding' && embedded.size === embedded.add(request.text).size) return;
    const role = request.type === 'embedding' && request.role === 'default' ? 'embedding' : request.role;
    if (!accounts.has(role))
      accounts.set(role, { role, quote: quote(options, request), all: { ...NOTHING }, latest: { ...NOTHING }, tick });
    const account = accounts.get(role)!;
    if (account.tick !== tick) Object.assign(account, { tick, latest: { ...NOTHING } });
    round ??= { over: setImmediate().then(() => (round = undefined)), calls: new Map() };
    const before = round.calls.get(account) ?? 0;
    round.calls.set(account, before + 1);
    calls++;
    const isChat = request.type === 'chat';
    const inputTokens = inputTokensOf(request);
    for (const use of [account.all, account.latest]) {
      use.calls++;
      use.inputTokens += inputTokens;
      use.outputTokens += isChat ? tokensIn(reply) : 0;
      use.outputLimit += isChat ? (request.sampling.maxOutputTokens ?? USUAL_OUTPUT_LIMIT) : 0;
      use.rounds += +(before % account.quote.pace.concurrency === 0);
    }
    return round.over;
  });
  const { simulation } = rehearsal;
  const enough = () => (simulation.world.clock.tick < TICKS_TO_FILL ? 10 : 1) * rehearsedCalls;
  const waves = new Waves(simulation);
  await perform(waves.take());
  while (simulation.ended === undefined && calls < enough()) {
    await rehearsal.tick();
    await perform(waves.take());
  }

  const { ended, ticksLeft } = simulation;
  const played = simulation.world.clock.tick;
  const forecastTo = (more: number) => forecast([...accounts.values()], played, more, latency);
  const expected = forecastTo(ended === undefined ? ticksLeft : 0);
  const fullLength = ended !== undefined && ticksLeft > 0 ? forecastTo(ticksLeft) : undefined;
  const notes = [
    `The scenario was played for ${counted(played)} ticks with its real prompts, made-up replies of one short sentence, and the rules acting. A model will choose otherwise, which can change how many turns there are.`,
    ended === undefined &&
      `The other ${counted(ticksLeft)} ticks are projected at the same calls a tick, with prompts as long as the last, which is too short if memories were still filling.${simulation.plan.stop ? " The scenario's `stop` may end the run sooner." : ''}`,
    simulation.plan.surveys.some((survey) => survey.waves.at(-1)!.time > simulation.world.clock.time) &&
      'Survey waves after that are not counted. Each takes a call for every agent and item.',
    fullLength && `On rules the run ends there, because ${ended}. With a model it may go its full length.`,
    'A token is taken as four characters of English. Reasoning, repairs, retries and cache discounts are left out.',
    `The time assumes ${latency} s for a reply (--latency), and a server that keeps up with all calls in flight (--concurrency).`,
    expected.cost === null && 'For the cost, add --price IN,OUT, in dollars for a million tokens.',
    expected.calls > (limits.maxCalls ?? Infinity) &&
      `The budget of ${counted(limits.maxCalls!)} calls would stop the run. Raise it with --max-calls.`,
    expected.inputTokens + expected.outputTokens > (limits.maxTokens ?? Infinity) &&
      `The budget of ${counted(limits.maxTokens!)} tokens would stop the run. Raise it with --max-tokens.`,
    (expected.cost ?? 0) > (limits.maxCost ?? Infinity) &&
      `The budget of $${limits.maxCost} would stop the run. Raise it with --max-cost.`,
  ];
  return {
    ...expected,
    fullLength,
    roles: [...accounts.values()].map(({ role, quote, all }) => ({
      role,
      model: quote.model ?? null,
      calls: Math.round((all.calls * expected.ticks) / played),
    })),
    rehearsedTicks: played,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** What was played, and `more` ticks at the same rate. */
function forecast(accounts: readonly Account[], played: number, more: number, latency: number): Forecast {
  const parts = accounts.map(({ all, latest, quote: { price, pace } }) => {
    const added = (all.calls * more) / played;
    const total = (name: keyof Use) => all[name] + (added * latest[name]) / latest.calls;
    const [calls, inputTokens, outputTokens] = [total('calls'), total('inputTokens'), total('outputTokens')];
    const minutes = Math.max(calls / pace.requestsPerMinute, (inputTokens + outputTokens) / pace.tokensPerMinute);
    return {
      ...{ calls, inputTokens, outputTokens },
      cost: price ? costOf({ inputTokens, outputTokens }, price) : NaN,
      costAtLimit: price ? costOf({ inputTokens, outputTokens: total('outputLimit') }, price) : NaN,
      seconds: Math.max((latency * all.rounds * (played + more)) / played, 60 * minutes),
    };
  });
  const sum = (name: keyof (typeof parts)[number]) => parts.reduce((total, part) => total + part[name], 0);
  const known = (value: number) => (Number.isNaN(value) ? null : value);
  return {
    ticks: played + more,
    calls: Math.round(sum('calls')),
    inputTokens: Math.round(sum('inputTokens')),
    outputTokens: Math.round(sum('outputTokens')),
    cost: known(sum('cost')),
    costAtLimit: known(sum('costAtLimit')),
    seconds: sum('seconds'),
  };
}
