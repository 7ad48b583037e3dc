import { setImmediate } from 'node:timers/promises';

import type { ModelRequest } from '../authoring/model.js';
import type { Ledger, Receipt, Spend } from '../record/calls.js';
import { InputError, messageOf } from '../world/problems.js';
import { Budget } from './budget.js';
import { Dispatcher } from './dispatcher.js';
import { faultOf, withoutKey, type Fault } from './faults.js';
import { ModelHalt } from './halt.js';
import { Line } from './line.js';
import type { Lineup, Model } from './lineup.js';
import type { Need } from './roles.js';
import { backoff } from './throttle.js';
import { costOf, inputTokensOf, mostUsageOf, tokensIn, type Usage } from './tokens.js';
import type { Returned } from './wire.js';

export interface GatewayOptions {
  patience?: number;
  /** Calls in flight get a second to come back. */
  signal?: AbortSignal;
  /** Called whenever a request has ended, with all that has been spent. */
  onSpend?(spend: Spend): void;
}

interface Served extends Model {
  lines: Line[];
  /** When the first failure since the last answer came. */
  failingSince?: number;
}

type Outcome = { returned: Returned & { discard?: boolean } } | { fault: Fault };

const GRACE_MS = 1_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;
/** However long they took, fewer tries are no outage. */
const LEAST_TRIES = 3;
/** A shorter key in a reply is more likely a word, such as the `ollama` or `EMPTY` that local servers are given. */
const SHORTEST_SECRET = 12;
const UNUSED: Usage = { inputTokens: 0, outputTokens: 0 };
const DROPPED = { temperature: 'a temperature', reasoning: 'a reasoning effort', schema: 'a JSON Schema' };

const spendOf = (usage: Usage, { price }: Model): Spend => ({
  calls: 1,
  inputTokens: usage.inputTokens,
  outputTokens: usage.outputTokens,
  cost: price ? costOf(usage, price) : 0,
});

/** What a server leaves out, or gives as zero, is estimated. */
function usageOf(request: ModelRequest, { answer, usage }: Returned): Usage & { estimated: boolean } {
  const [input, output] = [usage.inputTokens, usage.outputTokens].map((count) =>
    count! > 0 ? Math.ceil(count!) : undefined,
  );
  const inputTokens = input ?? inputTokensOf(request);
  return {
    ...{ inputTokens, outputTokens: output ?? ('text' in answer ? tokensIn(answer.text) : 0) },
    cachedTokens: Math.min(inputTokens, usage.cachedTokens ?? 0),
    cacheWriteTokens: usage.cacheWriteTokens,
    estimated: !input || (!output && 'text' in answer),
  };
}

/** The one way to language models. A call ends with an answer, or with a ModelHalt that ends all the others too. */
export class Gateway {
  readonly budget: Budget;
  /** What the user should know about how the servers were asked. */
  readonly notes = new Set<string>();
  private readonly dispatcher: Dispatcher;
  private readonly models = new Map<string, Served>();
  private readonly inFlight = new Set<AbortController>();

  constructor(
    readonly lineup: Lineup,
    earlier: Ledger | undefined,
    save: (ledger: Ledger) => void,
    private readonly options: GatewayOptions,
  ) {
    this.budget = new Budget(lineup.limits, earlier, save);
    this.dispatcher = new Dispatcher(this.budget);
    options.signal?.addEventListener('abort', this.interrupt);
    if (options.signal?.aborted) this.interrupt();
  }

  /** Throws an InputError if a need could not be met, as far as that shows with no call. */
  check(need: Need): Served {
    const label = this.lineup.labelFor(need);
    if (!this.models.has(label)) {
      const model = this.lineup.model(label);
      if (!model.price && this.budget.limits.maxCost !== undefined)
        throw new InputError(
          `--max-cost needs the price of ${label}, which is not known. Add --price ${this.lineup.prefixOf(label)}INPUT,OUTPUT in dollars for a million tokens, or use --max-tokens.`,
        );
      this.models.set(label, { ...model, lines: model.endpoints.map((endpoint) => new Line(endpoint, model.name)) });
    }
    const model = this.models.get(label)!;
    if (need.type === 'embedding' && model.endpoints[0].protocol === 'anthropic')
      throw new InputError('Anthropic has no embeddings. Name another model with --model embedding=NAME.');
    return model;
  }

  async call(request: ModelRequest): Promise<{ answer: string; receipt: Receipt }> {
    const model = this.check(request);
    const bound = mostUsageOf(request);
    const guess = { inputTokens: inputTokensOf(request), outputTokens: bound.outputTokens };
    const ticket = { most: spendOf(bound, model), tokens: guess.inputTokens + guess.outputTokens, notBefore: 0 };
    for (let tries = 1; ; tries++) {
      const line = await this.dispatcher.admit(model.lines, ticket);
      const { edition, throttle } = line;
      // The record commits once for each turn of the event loop, and a call must be in it before it is sent.
      await setImmediate();
      const started = performance.now();
      const outcome = await this.send(line, request);
      const now = performance.now();
      const usage = 'returned' in outcome ? usageOf(request, outcome.returned) : undefined;
      const used = spendOf(
        usage ?? ('fault' in outcome && 'billed' in outcome.fault && outcome.fault.billed ? guess : UNUSED),
        model,
      );
      throttle.end(used.inputTokens + used.outputTokens - ticket.tokens, now);
      try {
        this.budget.settle(ticket.most, used);
        this.options.onSpend?.(this.budget.spent);
        if ('returned' in outcome && outcome.returned.discard) continue;
        const returned = 'returned' in outcome ? outcome.returned : this.answerIn(outcome.fault, request, model);
        if (returned) {
          [line.hasAnswered, model.failingSince] = [true, undefined];
          throttle.answered(started, now);
          const { answer, version, sampling } = returned;
          const clean = (text: string) => withoutKey(text, line.endpoint, SHORTEST_SECRET);
          return {
            answer: JSON.stringify('text' in answer ? { ...answer, text: clean(answer.text) } : answer),
            receipt: {
              ...{
                model: model.label,
                version: typeof version === 'string' ? clean(version) : undefined,
                sampling,
                tries,
              },
              ...{ ...UNUSED, estimated: false, ...usage },
              ...{ cost: model.price && used.cost, seconds: (now - started) / 1_000 },
            },
          };
        }
        const { fault } = outcome as { fault: Exclude<Fault, { type: 'answer' }> };
        if (fault.type === 'fatal') throw new ModelHalt(fault.reason);
        if (fault.type === 'unsupported') this.adapt(line, edition, fault, model);
        else {
          throttle.failed(started, now, fault);
          this.endure(model, line, fault, tries, now);
          ticket.notBefore = now + backoff(tries);
        }
      } catch (error) {
        this.dispatcher.halt(error);
        throw error;
      } finally {
        this.dispatcher.pump();
      }
    }
  }

  /** How many calls must be waiting to keep every endpoint that has been used busy. */
  get capacity(): number {
    const endpoints = [...this.models.values()].flatMap((model) => model.endpoints);
    return endpoints.reduce((sum, { concurrency }) => sum + concurrency, 0);
  }

  /** Sends no more. Calls in flight still end. */
  close(reason: unknown = new ModelHalt('the work has ended')): void {
    this.dispatcher.halt(reason);
    this.options.signal?.removeEventListener('abort', this.interrupt);
  }

  private readonly interrupt = (): void => {
    this.dispatcher.halt(new ModelHalt(messageOf(this.options.signal!.reason)));
    setTimeout(() => this.inFlight.forEach((call) => call.abort()), GRACE_MS).unref();
  };

  private async send(line: Line, request: ModelRequest): Promise<Outcome> {
    const { url, timeout } = line.endpoint;
    const call = new AbortController();
    const timer = setTimeout(() => call.abort(), timeout * 1_000);
    this.inFlight.add(call);
    try {
      return { returned: await line.send(request, call.signal) };
    } catch (error) {
      if (!call.signal.aborted) return { fault: faultOf(error, line.endpoint, line.model) };
      const reason = `${url} sent no reply in ${timeout} s (--timeout)`;
      return { fault: { type: 'passing', reason, overloaded: true, billed: true } };
    } finally {
      clearTimeout(timer);
      this.inFlight.delete(call);
    }
  }

  private answerIn(fault: Fault, request: ModelRequest, { label }: Model): Returned | undefined {
    if (fault.type !== 'answer') return undefined;
    if (request.type === 'chat') return { answer: fault.reply, usage: {} };
    const why = fault.reply.type === 'overflow' ? 'is too long for' : 'was refused by';
    throw new ModelHalt(`a text of ${request.text.length} characters ${why} the embedding model ${label}`);
  }

  private adapt(
    line: Line,
    edition: number,
    { part, reason }: Extract<Fault, { type: 'unsupported' }>,
    model: Model,
  ): void {
    if (!line.drop(part) && edition === line.edition) throw new ModelHalt(reason);
    if (part !== 'max_tokens') this.notes.add(`${model.label} refuses ${DROPPED[part]}, so none was sent.`);
  }

  /** Throws if it is no use to try again. */
  private endure(
    model: Served,
    line: Line,
    fault: Extract<Fault, { type: 'passing' }>,
    tries: number,
    now: number,
  ): void {
    const { reason, retryAfter = 0, wrongAfter = Infinity } = fault;
    const { patience = 60 } = this.options;
    const isWrong = ({ hasAnswered, throttle }: Line) => !hasAnswered && throttle.failuresInARow >= wrongAfter;
    if (model.lines.every(isWrong)) throw new ModelHalt(reason);
    if (isWrong(line)) this.notes.add(`${reason}. Calls went to the other endpoints of ${model.label}.`);
    if (retryAfter > LONGEST_RETRY_AFTER_MS && model.lines.length === 1)
      throw new ModelHalt(`${reason}, and asks for a wait of ${Math.round(retryAfter / 60_000)} minutes`);
    const seconds = (now - (model.failingSince ??= now)) / 1_000;
    if (tries >= LEAST_TRIES && seconds >= patience)
      throw new ModelHalt(`${model.label} has not answered for ${Math.ceil(seconds)} s: ${reason}`);
  }
}
