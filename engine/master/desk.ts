import type { Answerer, Question } from '../authoring/mind.js';
import type { ModelRequest } from '../authoring/model.js';
import { isSeatRequest } from '../authoring/seat.js';
import type { Gateway } from '../models/gateway.js';
import { ModelHalt } from '../models/halt.js';
import { answerKey, isModelRequest, keyOf, modelFor, rolesAt } from '../models/roles.js';
import type { Call, Casting } from '../record/calls.js';
import { InputError, messageOf } from '../world/problems.js';
import type { Cast } from './cast.js';
import { Stopped, Unanswered, Vacant } from './failure.js';
import type { Pacer } from './pacer.js';
import type { Reply, Suspended } from './thinker.js';

/** Where answers are kept, as JSON. */
export interface AnswerBook {
  find(key: string, question?: Question): string | undefined;
  keep(call: Call): void;
  /** The run's models, under whose names their answers are kept. */
  readonly castings: readonly Casting[];
}

/** So many turns wait at once where the gateway takes no more, or where there is none. */
export const FEWEST_LANES = 256;

/** Gets the answers that suspended turns wait for, and runs each turn again as its answer comes. */
export class Desk {
  /** The questions answered since the start of the world. */
  calls = 0;
  /** This tick's group questions, those of trials, and all that a mind has passed over. */
  private readonly shared = new Map<string, Promise<Reply>>();
  /** By the keys that they are kept under. Agents who want one text's embedding wait for one call. */
  private readonly fetching = new Map<string, Promise<string>>();
  private readonly sent = new Map<number, number>();
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly pacer: Pacer,
    private readonly answerer?: Answerer,
    private readonly book?: AnswerBook,
    private readonly gateway?: Gateway,
    private readonly seats?: Answerer,
  ) {}

  startTick(): void {
    if (this.shared.size > 0) this.shared.clear();
    if (this.sent.size > 0) this.sent.clear();
  }

  /**
   * `again` runs a turn with its replies so far, and tells whether it has stopped at another question. The answers of a
   * `trial` are held for the real turns.
   */
  async serve(
    cast: Cast,
    turns: readonly Suspended[],
    again: (turn: Suspended) => boolean,
    trial = false,
  ): Promise<void> {
    const selects = ({ mind }: Suspended) => !!cast.parts[mind].instance.definition.select;
    const reply = async (turn: Suspended): Promise<boolean> => {
      if (turn.question) turn.replies.push(await this.replyTo(turn.question, trial));
      return again(turn);
    };
    const eagerly = this.each(
      turns.filter((turn) => !selects(turn)),
      async (turn) => {
        while (await reply(turn));
      },
    );
    // A mind that chooses among questions must see the same ones whatever the order of replies, so it goes in waves.
    const inWaves = this.each([turns.filter(selects)], async (wave) => {
      while (wave.length > 0 && !this.failure) {
        this.select(cast, wave);
        const waiting = new Set<Suspended>();
        await this.each(wave, async (turn) => void ((await reply(turn)) && waiting.add(turn)));
        wave = wave.filter((turn) => waiting.has(turn));
      }
    });
    await Promise.all([eagerly, inWaves]);
    if (this.failure) throw this.failure.error;
  }

  /** Puts questions that are part of no turn, and so are not counted in the world's progress. */
  async canvass<Item>(
    items: readonly Item[],
    handle: (item: Item, ask: (question: Question) => Promise<unknown>) => Promise<void>,
  ): Promise<void> {
    await this.each(items, (item) =>
      handle(item, async (question) => JSON.parse(await this.fetch(question, 0)) as unknown),
    );
    if (this.failure) throw this.failure.error;
  }

  /** Stops the run the first time that it comes here. That is put on record, so a resume or a replay goes on. */
  pause(mind: string, tick: number, reason: string): void {
    const key = keyOf(JSON.stringify(['pause', mind, tick, reason]));
    if (this.book?.find(key) !== undefined) return;
    this.book?.keep({ key, mind, tick, content: { pause: reason }, answer: 'null' });
    throw new Stopped(reason);
  }

  modelFor(request: ModelRequest, tick: number): string | undefined {
    return modelFor(rolesAt(this.book?.castings ?? [], tick), request);
  }

  /** After a failure nothing more is sent, but what is in flight is waited for, so that it is kept. */
  private async each<Item>(items: readonly Item[], handle: (item: Item) => Promise<void>): Promise<void> {
    let next = 0;
    const lane = async (): Promise<void> => {
      try {
        while (next < items.length && !this.failure) await handle(items[next++]);
      } catch (error) {
        this.failure ??= { error };
        this.gateway?.close(error);
      }
    };
    const lanes = Math.min(items.length, Math.max(FEWEST_LANES, this.gateway?.capacity ?? 0));
    await Promise.all(Array.from({ length: lanes }, lane));
  }

  private select({ parts, stage, tickFocus }: Cast, wave: readonly Suspended[]): void {
    for (const mind of new Set(wave.map((turn) => turn.mind))) {
      const fresh = wave.filter((turn) => turn.mind === mind && !this.shared.has(turn.question!.key));
      const questions = new Map(fresh.map(({ question }) => [question!.key, question!]));
      if (questions.size === 0) continue;
      const part = parts[mind];
      const sent = this.sent.get(mind) ?? 0;
      const random = stage.world.random(`${part.instance.name} select ${sent}`, 'tick', tickFocus);
      stage.world.focus.row = -1;
      const chosen = part.instance.definition.select!(
        part.reading({ questions: [...questions.values()], sent, random }),
      );
      const count = [...chosen].filter((question) => questions.delete((question as Question).key)).length;
      this.sent.set(mind, sent + count);
      for (const key of questions.keys()) this.shared.set(key, Promise.resolve(undefined));
    }
  }

  private replyTo(question: Question, trial: boolean): Promise<Reply> {
    const reply = this.shared.get(question.key) ?? this.fetch(question);
    if (trial || question.group !== undefined) this.shared.set(question.key, reply);
    return reply;
  }

  private async fetch(question: Question, counts = 1): Promise<string> {
    this.pacer.check();
    const { content, tick } = question;
    const request = isModelRequest(content) ? content : undefined;
    const model = request && this.modelFor(request, tick);
    const key = model ? answerKey(question.key, request, model) : question.key;
    let answer = this.book?.find(key, question);
    if (answer === undefined) {
      const forModel = model || !this.answerer ? request : undefined;
      if (!this.fetching.has(key)) this.fetching.set(key, this.obtain({ ...question, key }, forModel));
      answer = await this.fetching.get(key)!;
      this.fetching.delete(key);
    }
    this.calls += counts;
    return answer;
  }

  private async obtain(question: Question, request?: ModelRequest): Promise<string> {
    const { gateway } = this;
    const isSeat = isSeatRequest(question.content);
    const answerer = isSeat ? this.seats : this.answerer;
    const viaGateway = request && gateway;
    if (isSeat && !answerer)
      throw new Vacant(`it is the turn of agent ${question.agent}, whose seat can be taken only in a live run`);
    if (!viaGateway && !answerer)
      throw new Unanswered(
        `the mind "${question.mind}" asked a question, and nothing is there to answer it. A program can, with simulate(scenario, { answer })`,
      );
    let answered: Pick<Call, 'answer' | 'receipt'>;
    try {
      answered = viaGateway
        ? await gateway.call(request)
        : { answer: JSON.stringify((await answerer!(question)) ?? null) };
    } catch (error) {
      if (isSeat) throw error;
      if (viaGateway && !(error instanceof ModelHalt || error instanceof InputError)) throw error;
      const reason = viaGateway ? messageOf(error).replace(/\.$/, '') : `a question got no answer: ${messageOf(error)}`;
      throw new Stopped(reason, { cause: error });
    }
    this.book?.keep({ ...question, ...answered });
    return answered.answer;
  }
}
