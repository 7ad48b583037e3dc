import { setImmediate } from 'node:timers/promises';

import type { ModelRequest } from '../authoring/model.js';
import { FEWEST_LANES } from '../master/desk.js';
import { MOST_TEXTS } from '../models/embedder.js';
import type { ModelOptions } from '../models/options.js';
import { quote, type Quote } from '../models/quote.js';
import { DEFAULT, EMBEDDING } from '../models/roles.js';
import { costOf, inputTokensOf, tokensIn, USUAL_OUTPUT_LIMIT } from '../models/tokens.js';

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

/** Among the rounds, `alone` are those of turns that are taken one at a time, and `thin` the others with few calls. */
const NOTHING = { calls: 0, inputTokens: 0, outputTokens: 0, outputLimit: 0, rounds: 0, alone: 0, thin: 0 };
const THIN_CALLS = 2;
type Use = typeof NOTHING;
const FIGURES = Object.keys(NOTHING) as (keyof Use)[];
const useOf = (figure: (name: keyof Use) => number) =>
  Object.fromEntries(FIGURES.map((name) => [name, figure(name)])) as Use;

/** One role's requests. A round is one wait for replies, which calls in flight together share. */
export interface Account {
  role: string;
  quote: Quote;
  use: Use;
}

/** Counts a rehearsal's requests as the gateway would send them. */
export class Accounts {
  /** The questions so far. */
  heard = 0;
  private readonly roles = new Map<string, Omit<Account, 'use'> & { ticks: Map<number, Use> }>();
  private readonly embedded = new Set<string>();
  private round: { over: Promise<void>; tick: number; size: number } | undefined;
  private last: Accounts['round'];
  /** For each role, the questions that are asked together. */
  private readonly asked = new Map<string, number>();

  constructor(private readonly options: ModelOptions) {}

  /** Settles when all that is asked together has been heard. */
  hear(request: ModelRequest, tick: number, reply: string, isAlone: boolean): Promise<void> | undefined {
    const isChat = request.type === 'chat';
    if (!isChat && this.embedded.size === this.embedded.add(request.text).size) return undefined;
    const role = !isChat && request.role === DEFAULT ? EMBEDDING : request.role;
    if (!this.roles.has(role)) this.roles.set(role, { role, quote: quote(this.options, request), ticks: new Map() });
    const { ticks, quote: model } = this.roles.get(role)!;
    const use = ticks.get(tick) ?? ticks.set(tick, { ...NOTHING }).get(tick)!;
    const round = this.round ?? this.openRound(tick);
    const before = this.asked.get(role) ?? 0;
    this.asked.set(role, before + 1);
    round.size++;
    this.heard++;
    const together = isChat ? 1 : MOST_TEXTS;
    use.calls += +(before % together === 0);
    use.rounds += +(before % (together * model.pace.concurrency) === 0);
    if (isAlone) use.alone += +(before === 0);
    else use.thin += +(before === 0) - +(before === THIN_CALLS);
    use.inputTokens += inputTokensOf(request);
    use.outputTokens += isChat ? tokensIn(reply) : 0;
    use.outputLimit += isChat ? (request.sampling.maxOutputTokens ?? USUAL_OUTPUT_LIMIT) : 0;
    return round.over;
  }

  private openRound(tick: number) {
    // A rehearsal has fewer lanes than a gateway may, so a round that filled them all goes on in this one.
    if (this.last?.tick !== tick || this.last.size < FEWEST_LANES) this.asked.clear();
    return (this.last = this.round = { over: setImmediate().then(() => (this.round = undefined)), tick, size: 0 });
  }

  /** The `played` ticks, and `more` with as many calls as those from `steady` on, and prompts as long as the latest. */
  projected(played: number, more: number, steady = 0): Account[] {
    return [...this.roles.values()].map(({ ticks, ...account }) => {
      const since = (first: number) =>
        useOf((name) => [...ticks].reduce((sum, [tick, use]) => sum + (tick >= first ? use[name] : 0), 0));
      const [all, recent, latest] = [since(0), since(steady), [...ticks.values()].at(-1)!];
      const times = more && more / (played - steady);
      const added = (name: keyof Use) =>
        ['rounds', 'alone', 'thin'].includes(name) ? recent[name] : (recent.calls * latest[name]) / latest.calls;
      return { ...account, use: useOf((name) => all[name] + times * added(name)) };
    });
  }
}

/** The same turns for more agents. Those that waited alone still do, and the others share their waits. */
export function scaled({ use, ...account }: Account, times: number): Account {
  const larger = useOf((name) => use[name] * times);
  const shared = Math.max(use.rounds - use.alone, (larger.calls - larger.alone) / account.quote.pace.concurrency);
  return { ...account, use: { ...larger, rounds: larger.alone + shared } };
}

/** Whether a sample may have missed many rounds altogether, as it does where batches are small. */
export function missesRounds(account: Account, times: number): boolean {
  const { thin, rounds } = scaled(account, times).use;
  return thin > rounds / 10;
}

export function forecastOf(accounts: readonly Account[], ticks: number, latency: number): Forecast {
  const parts = accounts.map(({ use, quote: { price, pace } }) => {
    const { calls, inputTokens, outputTokens, outputLimit, rounds } = use;
    const minutes = Math.max(calls / pace.requestsPerMinute, (inputTokens + outputTokens) / pace.tokensPerMinute);
    return {
      ...{ calls, inputTokens, outputTokens },
      cost: price ? costOf({ inputTokens, outputTokens }, price) : NaN,
      costAtLimit: price ? costOf({ inputTokens, outputTokens: outputLimit }, price) : NaN,
      seconds: Math.max(latency * rounds, 60 * minutes),
    };
  });
  const sum = (name: keyof (typeof parts)[number]) => parts.reduce((total, part) => total + part[name], 0);
  const known = (value: number) => (Number.isNaN(value) ? null : value);
  return {
    ticks,
    calls: Math.round(sum('calls')),
    inputTokens: Math.round(sum('inputTokens')),
    outputTokens: Math.round(sum('outputTokens')),
    cost: known(sum('cost')),
    costAtLimit: known(sum('costAtLimit')),
    seconds: sum('seconds'),
  };
}
