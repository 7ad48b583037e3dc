import type { ModelRequest } from '../authoring/model.js';
import type { Price } from './options.js';
import type { Errand } from './wire.js';

export interface Usage {
  /** With those that were cached. */
  inputTokens: number;
  /** With those spent on reasoning. */
  outputTokens: number;
  cachedTokens?: number;
  /** Those written to a cache, where the provider charges a quarter more for that. */
  cacheWriteTokens?: number;
}

/** Sent where a request sets no output limit, since a budget cannot be hard without one. */
export const USUAL_OUTPUT_LIMIT = 4_096;
const TOKENS_A_MESSAGE = 4;
/** Room for what a server adds: a chat template, a default system prompt, a description of the schema. */
const MOST_ADDED_TOKENS = 400;
const CACHE_WRITE_FACTOR = 1.25;

/** About four characters of English make a token, and about one of most other scripts. */
export function tokensIn(text: string): number {
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.max(1, Math.ceil((text.length - wide) / 4 + wide));
}

function textsOf(request: ModelRequest | Errand): string[] {
  if (request.type === 'chat') return request.messages.map(({ content }) => content);
  return 'texts' in request ? request.texts : [request.text];
}

/** A guess at a request's input tokens, with no tokenizer. */
export const inputTokensOf = (request: ModelRequest | Errand): number =>
  textsOf(request).reduce((sum, text) => sum + tokensIn(text) + TOKENS_A_MESSAGE, 0);

/** The most that a request can use. No token is shorter than a byte. */
export function mostUsageOf(request: ModelRequest | Errand): Usage {
  const bytes = textsOf(request).reduce((sum, text) => sum + Buffer.byteLength(text) + TOKENS_A_MESSAGE, 0);
  if (request.type === 'embedding') return { inputTokens: bytes, outputTokens: 0 };
  const inputTokens = bytes + Buffer.byteLength(JSON.stringify(request.schema ?? '')) + MOST_ADDED_TOKENS;
  const outputTokens = request.sampling.maxOutputTokens ?? USUAL_OUTPUT_LIMIT;
  return { inputTokens, outputTokens, cacheWriteTokens: inputTokens };
}

/** In dollars. */
export function costOf({ inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 }: Usage, price: Price) {
  const fresh = inputTokens - cachedTokens + cacheWriteTokens * (CACHE_WRITE_FACTOR - 1);
  return (fresh * price.input + cachedTokens * (price.cachedInput ?? price.input) + outputTokens * price.output) / 1e6;
}
