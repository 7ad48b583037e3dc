/** The options that reach the real small model. Without it the test is skipped, or fails where CI is set. */
export function realModel({ skip }) {
  const baseUrl = process.env.POPULACE_TEST_OLLAMA;
  const advice = 'Ollama is not running. Start it with: eval "$(scripts/ollama.sh)"';
  if (!baseUrl && process.env.CI) throw new Error(advice);
  if (!baseUrl) skip(advice);
  return { model: 'ollama:smollm2', baseUrl };
}

/** For a test that needs usable replies. The model samples them, and now and then runs on until it is cut off. */
export const SAMPLED = { timeout: 300_000, retry: 3 };
