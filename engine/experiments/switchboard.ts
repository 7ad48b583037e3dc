import type { Json } from '../authoring/contexts.js';
import type { Answerer, Question } from '../authoring/mind.js';
import { Unanswered } from '../master/failure.js';
import { Gateway, type GatewayOptions } from '../models/gateway.js';
import { Once } from '../models/once.js';
import type { ModelOptions } from '../models/options.js';
import { answerKey, isModelRequest, modelFor } from '../models/roles.js';
import { ledgerIn } from '../record/calls.js';
import { lineupOf, roleOf } from './casting.js';
import type { Condition } from './layout.js';
import type { SweepStore } from './store.js';

export interface SwitchboardOptions extends ModelOptions, GatewayOptions {
  /** Answers what minds `ask`, except what goes to a model. */
  answer?: Answerer;
}

/** Answers the questions of all of a sweep's runs, under one budget, and pays for none twice. */
export class Switchboard {
  readonly gateway: Gateway | undefined;
  private readonly once: Once;

  constructor(
    private readonly store: SweepStore,
    private readonly options: SwitchboardOptions,
  ) {
    this.once = new Once(store.calls);
    const lineup = lineupOf(store.layout, options);
    if (!lineup) return;
    this.gateway = new Gateway(lineup, ledgerIn(store.database), (ledger) => store.calls.save(ledger), options);
  }

  async ask({ models = {} }: Condition, question: Question): Promise<Json> {
    const request = isModelRequest(question.content) ? question.content : undefined;
    const model = request && modelFor(new Map(Object.entries(models)), request);
    // The key is the one that a single run would file the answer under.
    const key = model ? answerKey(question.key, request, model) : question.key;
    return this.once.answer({ ...question, key }, async () => {
      if (model) return this.gateway!.call({ ...request, role: roleOf(this.store.layout.roles, model) });
      if (this.options.answer) return { answer: JSON.stringify((await this.options.answer(question)) ?? null) };
      throw new Unanswered(
        `the mind "${question.mind}" asked a question, and nothing is there to answer it. A program can, with the option \`answer\``,
      );
    });
  }

  /** Sends no more, and waits for the calls in flight, so that they are kept. */
  async close(): Promise<void> {
    this.gateway?.close();
    await this.once.settle();
  }
}
