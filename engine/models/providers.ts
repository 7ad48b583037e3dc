/** The ways of talking to a server. `openai` is spoken by most. */
export type Protocol = 'openai' | 'ollama' | 'anthropic' | 'google';

export interface Provider {
  protocol: Protocol;
  url: string;
  /** The variable by which the provider's own tools are pointed elsewhere. */
  urlEnv?: string;
  /** The variables that may hold its key. */
  keyEnvs: readonly string[];
}

/** By the prefix of a model's name. */
export const PROVIDERS = {
  ollama: { protocol: 'ollama', url: 'http://127.0.0.1:11434', urlEnv: 'OLLAMA_HOST', keyEnvs: [] },
  openai: {
    protocol: 'openai',
    url: 'https://api.openai.com/v1',
    urlEnv: 'OPENAI_BASE_URL',
    keyEnvs: ['OPENAI_API_KEY'],
  },
  openrouter: { protocol: 'openai', url: 'https://openrouter.ai/api/v1', keyEnvs: ['OPENROUTER_API_KEY'] },
  anthropic: {
    protocol: 'anthropic',
    url: 'https://api.anthropic.com/v1',
    urlEnv: 'ANTHROPIC_BASE_URL',
    keyEnvs: ['ANTHROPIC_API_KEY'],
  },
  google: {
    protocol: 'google',
    url: 'https://generativelanguage.googleapis.com/v1beta',
    urlEnv: 'GOOGLE_GEMINI_BASE_URL',
    keyEnvs: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

/** Only a known prefix counts, since names such as `gemma3:4b` have a colon of their own. */
export function splitModel(model: string): { provider?: ProviderName; name: string } {
  const [prefix] = model.split(':', 1);
  return model.includes(':') && Object.hasOwn(PROVIDERS, prefix)
    ? { provider: prefix as ProviderName, name: model.slice(prefix.length + 1) }
    : { name: model };
}

export const HOW_TO_GET_A_MODEL = `Choose one:
  On this computer  install Ollama from https://ollama.com, run \`ollama pull gemma3:4b\`, and add --model ollama:gemma3:4b
  Hosted            set OPENAI_API_KEY and add --model openai:NAME (or anthropic:, google:, openrouter:, each with its key)
  Your own server   add --model NAME --base-url http://localhost:8000/v1`;
