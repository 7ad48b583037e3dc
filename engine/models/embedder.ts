import type { EmbeddingRequest } from '../authoring/model.js';
import { clipped } from '../authoring/prompts/templates.js';
import type { Receipt } from '../record/calls.js';
import { sum } from '../world/lists.js';
import { ModelHalt } from './halt.js';
import { tokensIn } from './tokens.js';
import type { Returned, Texts } from './wire.js';

export interface Answered {
  answer: Returned['answer'] | number[];
  receipt: Receipt;
}

interface Waiting {
  text: string;
  resolve: (answered: Answered) => void;
  reject: (error: unknown) => void;
}

/** The least that servers are known to take by default: Hugging Face's takes 32, Google's 100, OpenAI's 2,048. */
export const MOST_TEXTS = 32;
/** A server that cannot take this many characters has another fault. */
const SHORTEST_CUT = 64;

/** Sends the texts that are asked for together in one request, and shortens one that is too long for the model. */
export class Embedder {
  private readonly gathering = new Map<string, Waiting[]>();

  constructor(
    private readonly send: (texts: Texts) => Promise<Answered>,
    private readonly notes: Set<string>,
  ) {}

  embed({ role, text }: EmbeddingRequest): Promise<Answered> {
    if (!this.gathering.has(role)) {
      const batch: Waiting[] = [];
      this.gathering.set(role, batch);
      setImmediate(() => {
        this.gathering.delete(role);
        while (batch.length > 0) void this.settle(role, batch.splice(0, MOST_TEXTS));
      });
    }
    return new Promise((resolve, reject) => this.gathering.get(role)!.push({ text, resolve, reject }));
  }

  private async settle(role: string, batch: readonly Waiting[], isCut = false): Promise<void> {
    try {
      const texts = batch.map(({ text }) => text);
      const { answer, receipt } = await this.send({ type: 'embedding', role, texts });
      if (Array.isArray(answer)) {
        if (isCut) {
          receipt.sampling = { characters: texts[0].length };
          this.notes.add(`Texts that were too long for ${receipt.model} were embedded by their beginning.`);
        }
        return shares(receipt, texts).forEach((share, at) =>
          batch[at].resolve({ answer: answer[at] as number[], receipt: share }),
        );
      }
      // The server does not say which text it could not take.
      if (batch.length > 1) {
        const half = batch.length >> 1;
        return [batch.slice(0, half), batch.slice(half)].forEach((part) => void this.settle(role, part));
      }
      const [{ length }] = texts;
      if (answer.type !== 'overflow' || length < SHORTEST_CUT)
        throw new ModelHalt(`${receipt.model} refused to embed a text of ${length} characters. Use another model`);
      await this.settle(role, [{ ...batch[0], text: clipped(texts[0], length >> 1) }], true);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}

/** Divides a request's tokens and cost among its texts, by their lengths. */
function shares(receipt: Receipt, texts: readonly string[]): Receipt[] {
  const sizes = texts.map(tokensIn);
  const whole = sum(sizes);
  const upTo = (size: number) => Math.round((receipt.inputTokens * size) / whole);
  let before = 0;
  return sizes.map((size) => {
    const inputTokens = upTo(before + size) - upTo(before);
    before += size;
    return { ...receipt, inputTokens, cost: receipt.cost && (receipt.cost * size) / whole };
  });
}
