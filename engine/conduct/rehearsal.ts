import type { Json } from '../authoring/contexts.js';
import type { Question } from '../authoring/mind.js';
import type { ChatRequest, ModelRequest } from '../authoring/model.js';
import { Stopped } from '../master/failure.js';
import { Simulation } from '../master/simulation.js';
import { perform } from '../master/steps.js';
import { isModelRequest } from '../models/roles.js';
import { compile } from '../scenario/compile.js';
import type { LoadOptions, Scenario, ScenarioSource } from '../scenario/load.js';
import { asksModels } from '../scenario/plan-briefing.js';
import type { Plan } from '../scenario/plan.js';
import type { Mapping } from '../scenario/source.js';
import { InputError } from '../world/problems.js';
import { Key } from '../world/random.js';
import { endOf, scenarioOf } from './options.js';
import { refuseSeatsAtStart } from './seating.js';

export interface RehearsalOptions extends LoadOptions {
  seed?: string | number;
  ticks?: number;
}

/** Stands for any free text in a made-up reply. It is as long as one short sentence. */
const SENTENCE = 'This seems to me the best thing to do, given what I know just now.';
const EMBEDDING_LENGTH = 384;

/** The same scenario with other `minds`. What was set becomes a default, so that a param that only the minds used may stay. */
export function withMinds({ study, params }: Plan, minds: readonly object[]): Plan {
  const written = study.document.params as Mapping;
  const values = params.map(
    ({ name, value }) => [name, study.params[name] === undefined ? written[name] : value] as const,
  );
  return compile({ ...study, params: {}, document: { ...study.document, params: Object.fromEntries(values), minds } });
}

/** Plays a scenario with no model: each request gets a made-up reply of the right form, and the rules act. */
export class Rehearsal {
  readonly simulation: Simulation;

  constructor(
    { plan, data }: Pick<Scenario, 'plan' | 'data'>,
    options: RehearsalOptions,
    /** Hears each request, with the text of its made-up reply. It can throw to end the rehearsal. */
    hear: (request: ModelRequest, question: Question, reply: string) => void | Promise<void>,
  ) {
    refuseSeatsAtStart({ plan, data }, String(options.seed ?? 1), 'Nobody can sit in a rehearsal. Add --mind llm.');
    if (!plan.instances.some(({ role, definition }) => role === 'mind' && (definition.asks ?? asksModels(definition))))
      throw new InputError('no agent of this scenario has a mind that asks a model. Add --mind llm.');
    this.simulation = new Simulation(plan, data, String(options.seed ?? 1), endOf(plan, options), {
      async answerer(question): Promise<Json> {
        const { content: request, key, mind } = question;
        if (!isModelRequest(request))
          throw new InputError(`the mind "${mind}" asks something other than a model, so no reply can be made up.`);
        const luck = new Key(0, 0).absorbText(key);
        const draw = (count: number) => (luck.absorb(count).low >>> 0) % count;
        const text =
          request.type === 'embedding'
            ? ''
            : request.schema
              ? JSON.stringify(madeUp(request.schema as Schema, draw))
              : SENTENCE;
        await hear(request, question, text);
        if (request.type === 'chat') return { type: 'text', text, rehearsal: true };
        return Array.from({ length: EMBEDDING_LENGTH }, () => draw(3) - 1);
      },
    });
    this.simulation.begin();
  }

  async tick(): Promise<void> {
    try {
      await perform(this.simulation.tick());
    } catch (error) {
      throw error instanceof Stopped ? (error.cause ?? error) : error;
    }
    this.simulation.journal.drain();
  }
}

type Schema = {
  type?: string;
  description?: string;
  enum?: Json[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
};

function madeUp(
  { type, description = '', enum: values, anyOf, items = {}, properties = {} }: Schema,
  draw: (count: number) => number,
): Json {
  if (values) return values[draw(values.length)];
  if (anyOf) return madeUp(anyOf[0], draw);
  // A list's length is given in words, if at all, as in "About 8."
  if (type === 'array')
    return Array.from({ length: +(/\b\d\d?\b/.exec(description)?.[0] ?? 1) }, () => madeUp(items, draw));
  if (type === 'object')
    return Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, madeUp(inner, draw)]));
  return type === 'string' ? SENTENCE : type === 'boolean' ? false : type === 'null' ? null : 1;
}

export interface Prompt extends Omit<ChatRequest, 'type'> {
  agent?: number;
  tick: number;
  mind: string;
  /** False if earlier turns could have changed it. The rules then stood in for the model in those. */
  exact: boolean;
}

/** How many turns are played in search of an agent's first prompt. */
const MOST_TURNS = 5_000_000;

/** The first prompt of a run, or of one agent by its id, as it would be sent. No model is called. */
export async function firstPrompt(
  source: ScenarioSource | Scenario,
  { agent, ...options }: RehearsalOptions & { agent?: number } = {},
): Promise<Prompt> {
  let found: Prompt | undefined;
  let first: number | undefined;
  const rehearsal = new Rehearsal(scenarioOf(source, options), options, (request, question) => {
    const { version } = rehearsal.simulation.world;
    first ??= version;
    if (found || request.type !== 'chat' || (agent !== undefined && question.agent !== agent)) return;
    const { type: _, ...sent } = request;
    found = { agent: question.agent, tick: question.tick, mind: question.mind, exact: version === first, ...sent };
    throw new Error('The prompt is found.');
  });
  const { simulation } = rehearsal;
  if (agent !== undefined && !(agent < simulation.world.agents.counter))
    throw new InputError(
      `there is no agent ${agent} at the start. Ids run from 0 to ${simulation.world.agents.counter - 1}.`,
    );
  while (!found && simulation.ended === undefined && simulation.turns < MOST_TURNS) {
    await rehearsal.tick().catch((error: unknown) => {
      if (!found) throw error;
    });
  }
  if (found) return found;
  throw new InputError(
    `${agent === undefined ? 'no agent asks a' : `agent ${agent} asks no`} model in ticks 0 to ${simulation.world.clock.tick}. Check the \`where\` of the minds, or add --mind llm.`,
  );
}
