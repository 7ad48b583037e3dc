import { InputError } from '../world/problems.js';
import { readModelsFile, type ModelsFile } from './config.js';
import {
  addressOf,
  endpointOf,
  isWithin,
  lacksKey,
  MOST_IN_FLIGHT,
  OWN_KEY,
  variable,
  type Endpoint,
  type EndpointSettings,
} from './endpoints.js';
import { checkModelOptions, givenOf, limitsShape, paceShape, variableName } from './options.js';
import type { Limits, ModelOptions, Pace, Price } from './options.js';
import { HOW_TO_GET_A_MODEL, PROVIDERS, splitModel } from './providers.js';
import { DEFAULT, modelFor, type Need, type Roles } from './roles.js';

/** A model with all that the user has said about it. */
export interface Model {
  /** As the user named it, with its prefix. */
  label: string;
  /** As its server knows it. */
  name: string;
  price?: Price;
  endpoints: Endpoint[];
}

/** Splits entries such as `narrator=VALUE`. An entry with no role has `undefined`. */
const byRole = (given: string | readonly string[] = []): [role: string | undefined, value: string][] =>
  [given].flat().map((entry) => {
    const [, role, value] = /^(?:([\p{L}\p{N}_-]+)=)?(.*)$/su.exec(entry.trim())!;
    return [role, value];
  });

function priceOf(text: string): Price {
  const [input, output = input, cachedInput, ...rest] = text
    .split(/[,/]/)
    .map((part) => (part.trim() === '' ? NaN : Number(part.trim().replace(/^\$/, ''))));
  if (rest.length > 0 || ![input, output, cachedInput ?? 0].every((part) => part >= 0 && part < Infinity))
    throw new InputError(`--price takes dollars for a million input and output tokens, as in 0.25,2; not "${text}".`);
  return { input, output, cachedInput };
}

/**
 * What the user has configured, by options, the environment and their own file. A run file can add only the names of
 * its models. Making one calls no server.
 */
export class Lineup {
  readonly roles: Roles;
  /** The roles that the options name, and so must not be overruled in silence. */
  readonly chosen: Roles;
  readonly limits: Limits;
  private readonly file: ModelsFile;

  constructor(
    private readonly options: ModelOptions,
    recorded: Roles = new Map(),
  ) {
    checkModelOptions(options);
    if (byRole(options.keyEnv).some(([, name]) => !variableName.safeParse(name).success))
      throw new InputError('--key-env takes the name of an environment variable, such as LAB_KEY, and not the key.');
    const { roles = {}, budget = {} } = (this.file = readModelsFile(options.modelsFile));
    const chosen = new Map<string, string>();
    for (const [role = DEFAULT, model] of byRole(options.model)) {
      if (splitModel(model).name === '') throw new InputError('--model needs a name, such as ollama:gemma3:4b.');
      if (chosen.has(role))
        throw new InputError(
          `--model names two models for the role "${role}". Give each its role: --model cheap=NAME.`,
        );
      chosen.set(role, model);
    }
    const usual = variable('POPULACE_MODEL');
    const standing = recorded.size > 0 ? recorded : Object.entries({ ...roles, ...(usual && { [DEFAULT]: usual }) });
    this.chosen = chosen;
    this.roles = new Map([...standing, ...chosen]);
    this.limits = { ...budget, ...givenOf(options, limitsShape) };
    for (const [role] of [...byRole(options.baseUrl), ...byRole(options.price), ...byRole(options.keyEnv)]) {
      if (role && role !== DEFAULT && !this.roles.has(role))
        throw new InputError(`no model has the role "${role}". Name one with --model ${role}=NAME.`);
    }
    for (const [, price] of byRole(options.price)) priceOf(price);
  }

  /** The label of the model that meets a need. Throws, with the way to get one, if there is none. */
  labelFor(need: Need): string {
    const label = modelFor(this.roles, need);
    if (label) return label;
    if (need.type === 'embedding')
      throw new InputError(
        'this needs an embedding model. Add one, such as --model embedding=ollama:nomic-embed-text.',
      );
    if (this.options.baseUrl?.length) throw new InputError("--base-url needs --model, with the model's name there.");
    throw new InputError(`this needs a language model, and none is named. ${HOW_TO_GET_A_MODEL}`);
  }

  /** With no label, the price that was given for a model yet to be named. */
  priceOf(label = ''): Price | undefined {
    const given = byRole(this.options.price).findLast(([role = DEFAULT]) => (this.roles.get(role) ?? '') === label);
    const { provider, name } = splitModel(label);
    const isLocal = provider === 'ollama' && !name.endsWith('cloud');
    return given ? priceOf(given[1]) : (this.entryOf(label)?.price ?? (isLocal ? { input: 0, output: 0 } : undefined));
  }

  /** Throws an InputError if the need could not be met, as far as that shows with no call. */
  modelFor(need: Need, { maxCost }: Limits = this.limits): Model {
    const label = this.labelFor(need);
    const { provider, name } = splitModel(label);
    if (need.type === 'embedding' && provider === 'anthropic')
      throw new InputError('Anthropic has no embeddings. Name another model with --model embedding=NAME.');
    const [price, endpoints] = [this.priceOf(label), this.endpointsOf(label)];
    if (!price && maxCost !== undefined) {
      const [role] = [...this.roles].find(([, model]) => model === label)!;
      throw new InputError(
        `--max-cost needs the price of ${label}, which is not known. Add --price ${role === DEFAULT ? '' : `${role}=`}INPUT,OUTPUT in dollars for a million tokens, or use --max-tokens.`,
      );
    }
    return { label, name, price, endpoints };
  }

  private endpointsOf(label: string): Endpoint[] {
    const { provider } = splitModel(label);
    const { endpoints: listed = [{}], price, ...shared } = this.entryOf(label) ?? {};
    const given = this.addressesOf(label);
    const filed: EndpointSettings[] = listed.map((endpoint) => ({ ...shared, ...endpoint }));
    const settings =
      given.length > 0
        ? given.map(([role, url]) => ({
            ...givenOf(shared, { ...paceShape, body: 0 }),
            url,
            keyEnv: this.keyEnvFor(url, role),
          }))
        : filed.map((endpoint) => (endpoint.url || provider ? endpoint : { ...endpoint, ...this.usualServer(label) }));
    const endpoints = settings.map((each) => endpointOf(provider, { ...each, ...givenOf(this.options, paceShape) }));
    const locked = endpoints.find(lacksKey);
    if (locked) throw new InputError(`${label} needs a key. Set ${locked.keyEnv} in the environment.`);
    return endpoints;
  }

  /** The pace of each of a model's endpoints, whether or not their addresses and keys are known. */
  pacesOf(label = ''): Pace[] {
    const { endpoints = [{}], ...shared } = this.entryOf(label) ?? {};
    const given = label ? this.addressesOf(label) : [];
    const concurrency = MOST_IN_FLIGHT[splitModel(label).provider === 'ollama' ? 'ollama' : 'openai'];
    return (given.length > 0 ? given.map(() => ({})) : endpoints).map((own) =>
      givenOf({ concurrency, ...shared, ...own, ...givenOf(this.options, paceShape) }, paceShape),
    );
  }

  private entryOf(label: string) {
    const { models = {} } = this.file;
    return Object.hasOwn(models, label) ? models[label] : undefined;
  }

  /** An address with no role is for the models that have no other; failing those, for the default one's provider. */
  private addressesOf(label: string): ReturnType<typeof byRole> {
    const given = byRole(this.options.baseUrl);
    const own = (model: string) => given.filter(([role]) => role && this.roles.get(role) === model);
    const isHomeless = (model: string) => {
      const entry = this.entryOf(model);
      return !splitModel(model).provider && !entry?.url && !entry?.endpoints && own(model).length === 0;
    };
    const labels = [...this.roles.values()];
    const takesRest = labels.some(isHomeless)
      ? isHomeless(label)
      : splitModel(label).provider === splitModel(this.roles.get(DEFAULT) ?? labels[0]).provider;
    return own(label).length > 0 ? own(label) : given.filter(([role]) => !role && takesRest);
  }

  /** A key with no role is for the addresses with none. Beside POPULACE_BASE_URL, POPULACE_API_KEY is for that alone. */
  private keyEnvFor(url: string, role = DEFAULT): string | undefined {
    const [, named] = byRole(this.options.keyEnv).findLast(([owner = DEFAULT]) => owner === role) ?? [];
    if (named && !variable(named)) throw new InputError('the variable that --key-env names is not set.');
    const home = variable('POPULACE_BASE_URL');
    const isOwn = home ? isWithin(addressOf(url, 'openai'), addressOf(home, 'openai')) : role === DEFAULT;
    return named ?? (isOwn ? OWN_KEY : undefined);
  }

  private usualServer(label: string): { url: string; keyEnv?: string } {
    const own = variable('POPULACE_BASE_URL');
    if (own) return { url: own, keyEnv: this.keyEnvFor(own) };
    const url = variable(PROVIDERS.openai.urlEnv);
    if (url) return { url };
    // Other tools write ollama/NAME.
    const meant = label.replace('/', ':');
    const examples = splitModel(meant).provider ? meant : `ollama:${label} or openai:${label}`;
    throw new InputError(
      `it is not known where "${label}" is served. Add --base-url with its server's address, or name its provider, as in ${examples}.`,
    );
  }
}
