import {
  dataFile,
  flag,
  integer,
  label,
  number,
  text,
  vector,
  voiceSettings,
  z,
  type Agent,
  type Clock,
  type DeclaredTable,
  type Group,
  type Json,
  type Repertoire,
  type Row,
  type Vector,
} from '../../authoring/index.js';
import { actionsSetting } from '../choosing.js';
import { readPolicy } from './saved.js';

const calls = z.int().min(0).max(100_000);

export const shared = {
  ...voiceSettings,
  actions: actionsSetting,
  first: calls
    .default(1_000)
    .describe('The turns that the model takes before any is stood in for, or after a failed check.'),
  quota: calls.default(400).describe('The most turns in a tick that go to the model because they are new or in doubt.'),
  doubt: z
    .number()
    .min(0)
    .max(1)
    .default(0.05)
    .describe('It is unsure of a turn where its chances could be off by more.'),
  margin: z.number().min(0.005).max(0.25).default(0.05).describe("The half-width of a share's interval in one check."),
  tolerance: z
    .number()
    .min(0)
    .max(1)
    .default(0.1)
    .describe('A check fails where the gap or the shift is surely larger.'),
  past: z.enum(['ask', 'stop']).default('ask').describe('Past the tolerance: ask the model more, or first stop.'),
  groups: z
    .array(label())
    .max(8)
    .optional()
    .describe("What fidelity is split by. By default, the persona's categories."),
  odds: z.boolean().default(false).describe('Whether to ask for token probabilities, and learn from those.'),
  from: dataFile(readPolicy).optional().describe('A saved policy to start from.'),
};

export const archetypes = {
  by: z
    .array(label())
    .max(8)
    .optional()
    .describe('The persona fields that make a group. By default, those that matter.'),
  bins: z.int().min(2).max(64).default(8).describe('The most ranges that a number is cut into.'),
  answers: z.int().min(1).max(1_000).default(8).describe('The fewest answers that a group shares.'),
};

export type Settings = Readonly<z.output<z.ZodObject<typeof shared>>>;

/** The settings that only an archetype has. */
export const groupingOf = (settings: Settings) =>
  'bins' in settings ? (settings as unknown as z.output<z.ZodObject<typeof archetypes>>) : undefined;

export const state = {
  fields: { taught: flag({ internal: true, description: 'Whether the model takes its next turn.' }) },
  tables: {
    answers: { answer: text({ description: "A turn's features and the model's choice, as JSON." }) },
    scores: { figure: text({ description: 'The span, the group and the name, as JSON.' }), sums: vector(4) },
  },
  globals: {
    edition: integer({ description: 'How often it has been trained.' }),
    heard: integer({ description: 'The answers so far.' }),
    trained: integer({ description: 'The answers that there were when it was last trained.' }),
    checked: integer({ description: 'The answers that there were when the last check ended.' }),
    owed: integer({ description: 'The turns that the model is still to take before the stand-in goes on.' }),
    spent: integer({ description: "What has been used of this tick's quota." }),
    turns: number({ description: 'About how many turns this tick has had.' }),
    expected: number({ description: 'About how many turns a tick has.' }),
    reported: integer({ description: 'The checked turns that the last note covered.' }),
    news: flag({ description: 'Whether an answer to a new kind of turn waits to be trained on.' }),
    failing: flag({ description: 'Whether the last check was past the tolerance.' }),
    disowned: flag({ description: 'Whether the saved policy has been dropped.' }),
    rehearsal: flag({ internal: true, description: 'Whether the answers are made up, for an estimate.' }),
  },
};

export type Member = Agent & { taught: boolean };

/** What the mind reads of its world. */
export interface Self {
  readonly settings: Settings;
  readonly repertoire: Repertoire;
  readonly clock: Clock;
  readonly agents: Group<Member>;
  readonly tables: {
    readonly answers: DeclaredTable<Row & { answer: string }>;
    readonly scores: DeclaredTable<Row & { figure: string; sums: Vector }>;
  };
  readonly globals: Record<
    'edition' | 'heard' | 'trained' | 'checked' | 'owed' | 'spent' | 'turns' | 'expected' | 'reported',
    number
  > &
    Record<'news' | 'failing' | 'disowned' | 'rehearsal', boolean>;
}

/** The same, where it can write. */
export interface Writer extends Self {
  readonly note: (type: string, about: { detail: Json }) => number;
  readonly pause: (reason: string) => void;
}
