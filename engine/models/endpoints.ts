import { InputError } from '../world/problems.js';
import type { Pace } from './options.js';
import { PROVIDERS, type Protocol, type Provider, type ProviderName } from './providers.js';

/** A server, and the key that was configured for it. */
export interface Endpoint extends Pace {
  protocol: Protocol;
  /** The provider whose own service this is, or whose rules the user says it follows. */
  provider?: ProviderName;
  /** With no query, so that it can be shown. */
  url: string;
  query: string;
  key?: string;
  /** The variable that holds the key, or would. */
  keyEnv?: string;
  /** Added to every chat request. */
  body?: Readonly<Record<string, unknown>>;
  concurrency: number;
  timeout: number;
}

export interface EndpointSettings extends Pace {
  url?: string;
  keyEnv?: string;
  body?: Endpoint['body'];
}

export const OWN_KEY = 'POPULACE_API_KEY';
const VERSIONS = { openai: '/v1', anthropic: '/v1', google: '/v1beta', ollama: '' };
/** Ollama serves a few calls at a time, and queues the rest. */
export const MOST_IN_FLIGHT = { openai: 512, anthropic: 512, google: 512, ollama: 8 };
const USUAL_TIMEOUT = 240;

export const variable = (name?: string): string | undefined => (name && process.env[name]?.trim()) || undefined;

/** Takes an address as people paste it: with no scheme, no version, or a whole route. */
export function addressOf(text: string, protocol: Protocol): URL {
  const bare = !text.includes('://');
  const url = URL.parse(bare ? `http://${text.trim()}` : text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError("a model server's address must look like http://localhost:8000/v1.");
  if (url.username || url.password)
    throw new InputError(`the address of ${url.host} holds a password. Put the key in ${OWN_KEY} instead.`);
  if (bare && !url.port && protocol === 'ollama') url.port = new URL(PROVIDERS.ollama.url).port;
  // A key must not travel in the clear because a scheme was left out.
  else if (bare && !url.port && url.hostname !== 'localhost') url.protocol = 'https:';
  const path = url.pathname.replace(/(\/(chat\/completions|embeddings|messages|api\/chat))?\/*$/, '');
  // The tools of Anthropic and Google add the version to any address, and those of OpenAI to none.
  const isWhole = protocol === 'openai' ? path !== '' : /\/v\d\w*$/.test(path);
  url.pathname = protocol === 'ollama' ? path.replace(/\/(v1|api)$/, '') : isWhole ? path : path + VERSIONS[protocol];
  return url;
}

/** One host can front several providers, each under a path of its own. */
export const isWithin = (address: URL, home: URL): boolean =>
  address.origin === home.origin && `${address.pathname}/`.startsWith(home.pathname.replace(/\/?$/, '/'));

const homeOf = ({ url, urlEnv, protocol }: Provider): URL => addressOf(variable(urlEnv) ?? url, protocol);

/** A provider's key goes only to that provider's own address. Any other address gets only a key named for it. */
export function endpointOf(named: ProviderName | undefined, { url, keyEnv, ...settings }: EndpointSettings): Endpoint {
  const protocol = named ? PROVIDERS[named].protocol : 'openai';
  const address = url === undefined ? homeOf(PROVIDERS[named!]) : addressOf(url, protocol);
  const host = (Object.keys(PROVIDERS) as ProviderName[]).find(
    (name) => (named ? name === named : name !== 'ollama') && isWithin(address, homeOf(PROVIDERS[name])),
  );
  const holders = [...(keyEnv ? [keyEnv] : []), ...(host ? PROVIDERS[host].keyEnvs : [])];
  // At a provider's own address, its own variable comes before the one that is for any server.
  if (host && keyEnv === OWN_KEY) holders.push(holders.shift()!);
  const holder = holders.find(variable) ?? holders.at(0);
  const key = variable(holder);
  if (key && /[^!-~]/.test(key)) throw new InputError(`${holder} holds a space or a character that no key has.`);
  return {
    protocol,
    provider: named ?? (host && new URL(PROVIDERS[host].url).origin === address.origin ? host : undefined),
    url: `${address.origin}${address.pathname}`.replace(/\/$/, ''),
    query: address.search,
    ...{ key, keyEnv: holder, concurrency: MOST_IN_FLIGHT[protocol], timeout: USUAL_TIMEOUT },
    ...settings,
  };
}

/** Whether this is a hosted service's own address, which answers nobody without a key. */
export const lacksKey = ({ provider, key, url }: Endpoint): boolean =>
  !key && provider !== undefined && provider !== 'ollama' && url === PROVIDERS[provider].url;
