import type { ChatReply } from '../authoring/model.js';
import { messageOf } from '../world/problems.js';
import type { Endpoint } from './endpoints.js';

/** A reply that holds no answer. The SDK's errors have the same fields. */
export class BadReply extends Error {
  constructor(
    readonly statusCode: number,
    readonly responseBody: string,
    readonly responseHeaders: Record<string, string> = {},
  ) {
    super('no answer');
  }
}

/** A part of a request that some servers refuse, and that a call can do without. */
export type Optional = 'max_tokens' | 'temperature' | 'reasoning' | 'schema';

export type Fault =
  /** The server has decided, and would again. */
  | { type: 'answer'; reply: ChatReply }
  | { type: 'unsupported'; part: Optional; reason: string }
  /** Only the user can mend it. */
  | { type: 'fatal'; reason: string }
  | {
      type: 'passing';
      reason: string;
      overloaded: boolean;
      /** Whether the model may have done the work, and so may be paid for. */
      billed: boolean;
      /** In milliseconds. */
      retryAfter?: number;
      /** From a server that has never answered, this many in a row mean that the address is wrong. */
      wrongAfter?: number;
    };

const OVERFLOW =
  /context[_ ](length|size|window)|maximum context|prompt is too long|input is too long|input token count.*exceeds|maximum model length|request_too_large/i;
/** llama.cpp says this of a text to embed, with a 500. */
const OVER_BATCH = /too large to process.*physical batch size/i;
const NO_CREDIT = /insufficient_quota|credit balance|billing_hard_limit|insufficient (credits|balance)/i;
const FILTERED = /content_filter|content_policy|invalid_prompt|requires moderation|was flagged/i;
const WRONG_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key/i;
const WRONG_MODEL =
  /model_not_found|not a valid model|invalid model|model\b.{0,200}(not found|does not exist)|"model: /i;
const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|CERT|SSL|SELF_SIGNED|EPROTO|UNABLE_TO_VERIFY/;
const UNSUPPORTED: [Optional, RegExp][] = [
  ['max_tokens', /max_tokens.*max_completion_tokens/is],
  [
    'temperature',
    /temperature.*(not support|unsupported|deprecated|not allowed)|(not support|unsupported).*temperature/is,
  ],
  [
    'reasoning',
    /reasoning[_.]effort|not support (the effort|thinking)|thinking[_ ](level|budget)|only works in thinking/i,
  ],
  [
    'schema',
    /(response_format|json_schema).*(not support|unsupported|unavailable)|(not support|unsupported).*(response_format|json_schema)/is,
  ],
];
const LONGEST_QUOTE = 300;

/** A server's words can hold the key that it was sent. A short one is a placeholder, and may be an ordinary word. */
export const withoutKey = (text: string, { key }: Endpoint, shortest = 4): string =>
  key && key.length >= shortest ? text.replaceAll(key, '[key]') : text;

function parsed(body: string): { error?: { message?: unknown; code?: unknown } | string; message?: unknown } {
  try {
    return ([JSON.parse(body)].flat()[0] ?? {}) as object;
  } catch {
    return {};
  }
}

function retryAfterOf(headers: Record<string, string>, body: string): number | undefined {
  const after = headers['retry-after'];
  return [
    Number(headers['retry-after-ms']),
    Number(after) * 1_000,
    Date.parse(after) - (Date.parse(headers.date) || Date.now()),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1_000,
  ].find((wait) => wait >= 0);
}

function causesOf(error: unknown): string {
  const { cause, code } = error as { cause?: unknown; code?: string };
  return cause ? causesOf(cause) : (code ?? messageOf(error));
}

/** Says what a failed request means, and what the user can do about it. */
export function faultOf(error: unknown, endpoint: Endpoint, model: string): Fault {
  const { url, keyEnv, key, protocol } = endpoint;
  const { statusCode, responseBody: body, responseHeaders: headers = {} } = error as Partial<BadReply>;
  if (statusCode === undefined || (statusCode < 300 && body === undefined)) {
    const cause = withoutKey(causesOf(error), endpoint).slice(0, LONGEST_QUOTE);
    if (!UNREACHABLE.test(cause))
      return { type: 'passing', reason: `${url} gave no whole reply (${cause})`, overloaded: false, billed: true };
    const advice =
      protocol === 'ollama' ? 'Start it with `ollama serve`' : 'Check the address, and that the server runs';
    const reason = `${url} cannot be reached (${cause}). ${advice}`;
    return { type: 'passing', reason, overloaded: false, billed: false, wrongAfter: 1 };
  }
  const text = body ?? '';
  const { error: inner, message } = parsed(text);
  const detail = typeof inner === 'string' ? { message: inner } : inner;
  // OpenRouter puts errors inside a 200.
  const status = statusCode < 300 && Number(detail?.code) >= 400 ? Number(detail?.code) : statusCode;
  const words = [detail?.message, message, /^\s*</.test(text) ? 'a web page' : text].find(
    (it) => typeof it === 'string',
  )!;
  const quote = withoutKey(words, endpoint)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, LONGEST_QUOTE);
  const said = `(HTTP ${status}${quote && `: ${quote}`})`;
  const fatal = (reason: string): Fault => ({ type: 'fatal', reason });
  const isRefused = status >= 400 && status < 500 && ![408, 409, 425, 429].includes(status);

  if (status >= 300 && status < 400) {
    const target = withoutKey(headers.location ?? 'another address', endpoint).split('?')[0];
    return fatal(`${url} redirects to ${target}. Redirects are not followed, so give that address if you trust it`);
  }
  if (status === 402 || (status >= 400 && NO_CREDIT.test(text)))
    return fatal(`the account at ${url} has no credit ${said}. Add some`);
  if (status === 429 && /"quotaId":\s*"[^"]*PerDay/.test(text))
    return fatal(`the day's quota at ${url} is spent ${said}. Wait until it renews, or raise it`);
  if (isRefused && FILTERED.test(text)) return { type: 'answer', reply: { type: 'refusal', text: quote } };
  if (status === 401 || status === 403 || (isRefused && WRONG_KEY.test(text))) {
    const advice = keyEnv
      ? `Set ${keyEnv}`
      : 'Name its variable with --key-env, or with `keyEnv` in your file of models';
    return fatal(key ? `${url} refused the key ${said}. Check ${keyEnv}` : `${url} needs a key ${said}. ${advice}`);
  }
  if (isRefused && WRONG_MODEL.test(text)) {
    const advice =
      protocol === 'ollama' ? `Fetch it with \`ollama pull ${model}\`, or see \`ollama list\`` : 'Check --model';
    return fatal(`${url} has no model "${model}" ${said}. ${advice}`);
  }
  if (status === 404 || status === 405)
    return fatal(
      `${url} did not find the route or the model ${said}. Check --model, and --base-url, which often ends in /v1`,
    );
  if (status === 413 || (isRefused && OVERFLOW.test(text)) || OVER_BATCH.test(text))
    return { type: 'answer', reply: { type: 'overflow' } };
  if (isRefused) {
    const reason = `${url} refused the request ${said}`;
    const part = UNSUPPORTED.find(([, pattern]) => pattern.test(text))?.[0];
    return part ? { type: 'unsupported', part, reason } : fatal(reason);
  }
  if (status < 300) {
    const reason = `${url} sent what is not a model's reply ${said}. Check the address`;
    return { type: 'passing', reason, overloaded: false, billed: true, wrongAfter: 6 };
  }
  // With llama.cpp, a 500 about the context means that parallel calls filled the one that they share.
  const overloaded = [429, 503, 529].includes(status) || OVERFLOW.test(text);
  const reason = `${url} ${overloaded ? 'is overloaded' : 'failed'} ${said}`;
  return { type: 'passing', reason, overloaded, billed: false, retryAfter: retryAfterOf(headers, text) };
}
