import { faultOf, withoutKey, type Fault } from './faults.js';
import type { Line } from './line.js';
import { inputTokensOf, tokensIn, type Usage } from './tokens.js';
import type { Errand, Returned } from './wire.js';

/** How one request ended, and what it counts for. */
export type Attempt = { usage: Usage & { estimated: boolean } } & (
  | ({ type: 'answer' } & Pick<Returned, 'answer' | 'version' | 'sampling'>)
  /** The server turned out to need asking in another way. */
  | { type: 'discarded' }
  | Exclude<Fault, { type: 'answer' }>
);

/** A shorter key in a reply is more likely a word, such as the `ollama` or `EMPTY` that local servers are given. */
const SHORTEST_SECRET = 12;
const UNUSED = { inputTokens: 0, outputTokens: 0, estimated: false };

/** What a server leaves out, or gives as zero, is estimated. */
function usageOf(request: Errand, { answer, usage }: Returned): Attempt['usage'] {
  const known = (count = 0) => (count > 0 ? Math.ceil(count) : undefined);
  const [input, output] = [known(usage.inputTokens), known(usage.outputTokens)];
  const inputTokens = input ?? inputTokensOf(request);
  return {
    inputTokens,
    outputTokens: output ?? ('text' in answer ? tokensIn(answer.text) : 0),
    cachedTokens: Math.min(inputTokens, known(usage.cachedTokens) ?? 0),
    cacheWriteTokens: known(usage.cacheWriteTokens),
    estimated: !input || (!output && 'text' in answer),
  };
}

/** Sends one request, which `call` can abort. One that may have been served but brought nothing counts as `guess`. */
export async function attempt(line: Line, request: Errand, guess: Usage, call: AbortController): Promise<Attempt> {
  const { endpoint, model } = line;
  const timer = setTimeout(() => call.abort(), endpoint.timeout * 1_000);
  try {
    const returned = await line.send(request, call.signal);
    const usage = usageOf(request, returned);
    if (returned.discard) return { type: 'discarded', usage };
    const { answer, version, sampling } = returned;
    const clean = (text: string) => withoutKey(text, endpoint, SHORTEST_SECRET);
    return {
      type: 'answer',
      answer: 'text' in answer ? { ...answer, text: clean(answer.text) } : answer,
      version: typeof version === 'string' ? clean(version) : undefined,
      sampling,
      usage,
    };
  } catch (error) {
    const reason = `${endpoint.url} sent no reply in ${endpoint.timeout} s (--timeout)`;
    const fault: Fault = call.signal.aborted
      ? { type: 'passing', reason, overloaded: true, billed: true }
      : faultOf(error, endpoint, model);
    if (fault.type === 'passing' && fault.billed) return { ...fault, usage: { ...guess, estimated: true } };
    return fault.type === 'answer'
      ? { type: 'answer', answer: fault.reply, usage: UNUSED }
      : { ...fault, usage: UNUSED };
  } finally {
    clearTimeout(timer);
  }
}
