import {
  category,
  duration,
  flag,
  integer,
  number,
  reference,
  TEMPLATES,
  templateSetting,
  text,
  voiceSettings,
  z,
  type Clock,
} from '../../authoring/index.js';
import { actionsSetting, type Asking } from '../choosing.js';
import { WORDING } from './templates.js';

const on = (description: string) => z.boolean().default(true).describe(description);
const weight = (usual: number, of: string) =>
  z.number().min(0).max(100).default(usual).describe(`The weight of ${of} in retrieval.`);

export const settings = z.strictObject({
  ...voiceSettings,
  templates: templateSetting({ ...TEMPLATES, ...WORDING }),
  actions: actionsSetting,
  retrieval: on('Whether older memories are retrieved for a prompt.'),
  reflection: on('Whether it draws insights from its memories.'),
  planning: on('Whether it makes plans. Without them, every choice is a call.'),
  refinement: on('Whether it breaks a long step into shorter ones when it comes to it.'),
  awareness: on('Whether it notices that an action was refused, ended early or did not do what it expected.'),
  habits: on("Whether the incidental choices of a planned step are left to the mechanic's rule."),
  recent: z.int().min(0).max(200).default(8).describe('How many of its latest memories a prompt shows.'),
  retrieved: z.int().min(1).max(200).default(8).describe('How many older memories a prompt shows.'),
  recency: weight(1, 'recency'),
  importance: weight(1, 'importance'),
  relevance: weight(3, 'relevance'),
  decay: z
    .number()
    .positive()
    .max(1)
    .default(0.995)
    .describe('The share of its recency that a memory keeps each hour.'),
  embeddings: z
    .boolean()
    .default(false)
    .describe('Whether relevance comes from an embedding model, and not from words.'),
  reflectAt: z.number().positive().default(150).describe('The summed importance of new memories at which it reflects.'),
  surprising: z.number().min(1).default(7).describe('The importance at which something noticed upsets its plan.'),
  reviseEvery: duration().default(1_800).describe('The least time between two plans.'),
  refineOver: duration().default(7_200).describe('The length above which a step is broken into shorter ones.'),
});

export type Settings = Readonly<z.output<typeof settings>>;

const TYPES = ['authored', 'observation', 'action', 'surprise', 'reflection'] as const;
const optional = { optional: true } as const;

export const tables = {
  memories: {
    agent: reference(),
    number: integer({ description: "Its place in its agent's stream, from 1." }),
    when: text(),
    type: category(TYPES),
    text: text(),
    importance: integer({ min: 1, max: 10 }),
    evidence: text({ ...optional, description: 'For a reflection: the numbers of the memories that it rests on.' }),
    made: number({ description: 'In seconds from the start.' }),
    used: number({ description: 'When it was made, or last retrieved for its relevance.' }),
    embedding: reference('embeddings', optional),
    earlier: reference('memories', optional),
  },
  embeddings: { bytes: text({ description: 'Signed bytes, in base 64.' }) },
  plans: {
    agent: reference(),
    when: text({ description: 'Empty for an aim, which has no time.' }),
    what: text(),
    ends: number({ ...optional, description: 'In seconds from the start.' }),
    choice: text({ ...optional, description: 'The action that carries it out, as JSON.' }),
    divisible: flag({ description: 'Whether it may still be broken into shorter steps.' }),
    busy_until: number({ ...optional, description: 'Once it is begun: until when that should keep the agent.' }),
    next: reference('plans', optional),
  },
};

export const fields = {
  intention: text({ description: 'The reason that it gave for its last decision.' }),
  expectation: text({ description: 'What it expected of that decision.' }),
  setback: text({ description: 'Why what it last tried was refused.' }),
  refused: text({ description: 'The actions of its last turn that it knows were refused, each before a space.' }),
  upset_by: text({ description: 'Why its plan needs another look.' }),
  following_plan: flag({ description: 'Whether its last turn carried out a step.' }),
  unreflected: number({ description: 'The summed importance of its memories since it last reflected.' }),
  planned_at: number({ ...optional, description: 'In seconds from the start.' }),
  last_memory: reference('memories', optional),
  first_step: reference('plans', optional),
};

/** A memory before it is stored. */
export interface Impression {
  readonly type: (typeof TYPES)[number];
  readonly text: string;
  readonly importance: number;
  readonly evidence?: string | undefined;
}

/** An action as it will be remembered, unless it is refused. */
export interface Deed extends Omit<Impression, 'type'> {
  readonly action: string;
}

export interface Memory extends Impression {
  /** Undefined once it has died. */
  readonly agent?: object | undefined;
  readonly number: number;
  readonly when: string;
  readonly made: number;
  readonly used: number;
  readonly embedding?: { readonly bytes: string } | undefined;
  readonly earlier?: Memory | undefined;
}

export interface Step {
  readonly when: string;
  readonly what: string;
  readonly ends?: number | undefined;
  readonly choice?: string | undefined;
  readonly divisible: boolean;
  readonly busy_until?: number | undefined;
}

type Chained = Step & { readonly next: Chained | undefined };

/** What the mind reads of an agent and its world, in a turn or outside one. */
export interface Self {
  readonly me: Readonly<Record<'intention' | 'expectation' | 'setback' | 'upset_by', string>> & {
    readonly id: number;
    readonly unreflected: number;
    readonly planned_at: number | undefined;
    readonly last_memory: Memory | undefined;
    readonly first_step: Chained | undefined;
  };
  readonly tables: { readonly memories: object };
  readonly settings: Settings;
  readonly clock: Clock;
}

export type Turn = Self & Asking;

/** The rows of a plan, in order. */
export function chainOf<Link extends { readonly next: Link | undefined }>(first: Link | undefined): Link[] {
  const chain = [];
  for (let link = first; link; link = link.next) chain.push(link);
  return chain;
}
