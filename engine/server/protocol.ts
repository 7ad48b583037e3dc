/** What the viewer is sent. Types only: of the engine, the viewer imports nothing but this and `wire.ts`. */
import type { Boards, BoardTopics } from './protocol-boards.js';
import type {
  AgentState,
  ClaimListing,
  ClaimTree,
  Contrast,
  Deciding,
  Entries,
  Gap,
  Life,
  Log,
  LogQuery,
  Prompt,
  Rows,
  Spend,
  Spending,
  Turns,
} from './protocol-panels.js';

export type * from './protocol-boards.js';
export type * from './protocol-live.js';
export type * from './protocol-panels.js';

export interface RunListing {
  /** The run's name in URLs. */
  id: string;
  scenario: string;
  seed: string;
  /** `killed` is a run whose process went away without ending it. */
  status: 'running' | 'done' | 'stopped' | 'killed' | 'failed';
  /** Why the run ended. */
  reason: string | null;
  /** The last recorded tick. Tick 0 is the world at the start. */
  ticks: number;
  /** The most ticks that its scenario gave it. */
  planned: number | null;
  /** The people alive at the last tick. */
  agents: number;
  /** The kinds of mind that the scenario assigned, such as `rule`. A shareable copy does not say. */
  minds: string[];
  /** The names of the language models that it asks. */
  models: string[];
  /** The params that were set from outside the scenario file. */
  set: Record<string, string | number | boolean>;
  /** For a fork: the run that it left, and where. */
  parent: { id: string; tick: number } | null;
}

export interface SweepListing extends Pick<RunListing, 'id' | 'scenario' | 'status'> {
  name: string;
  /** How many runs it has in all, and how many have ended. */
  runs: number;
  done: number;
}

/** `GET /api/sweeps/:id/detail` */
export interface SweepDetail extends SweepListing {
  description: string | null;
  /** What its figure can show. */
  outcomes: { name: string; parts: ('mean' | 'chance' | 'size')[]; split: boolean }[];
  metrics: { name: string; split: boolean }[];
  arms: string[];
  factors: { name: string; values: string[] }[];
  axes: string[];
  sobol: boolean;
  /** HTML as in the sweep's report, and the CSS that it needs. */
  overview: string;
  tables: string;
  style: string;
}

/** `GET /api/sweeps/:id/figure`, with `plot`'s options and a width in `pixels`. */
export interface SweepFigure {
  svg: string;
  caption: string;
}

/** An audit or a calibration. `GET /api/campaigns/:id` gives its report. */
export interface CampaignListing {
  id: string;
  kind: 'audit' | 'calibration';
  name: string;
  status: 'running' | 'stopped' | 'done';
  runs: number;
}

/** `GET /api/runs` */
export interface Catalogue {
  /** The newest first. */
  runs: RunListing[];
  sweeps: SweepListing[];
  campaigns: CampaignListing[];
  /** The files of a folder that could not be read. */
  unreadable: { id: string; reason: string }[];
}

/** A field of the agents that the world can be coloured by. */
export type FieldListing = { name: string; description?: string; persona: boolean } & (
  { type: 'category'; labels: string[] } | { type: 'number' }
);

/** What a number spans: its bounds, and its values at some ticks from the first to the last. */
export interface Range {
  min: number;
  max: number;
  whole: boolean;
  /** Where a few values dwarf the rest, they are drawn at asinh(value / knee): a log scale that reaches zero. */
  knee?: number;
}

/** A way to draw a run. `name` tells it from the run's others. */
export type Drawing = { name: string } & (
  | { type: 'grid' | 'plane'; width: number; height: number }
  | { type: 'map'; mechanic: string }
  | { type: 'network'; network: string }
  | { type: 'distribution' }
);

/** One line of a chart. `group` is set where a metric is split `by` a field, `part` for a quantile or a bin. */
export interface Series {
  metric: string;
  by: string | null;
  group: string | null;
  part: string | null;
  /** One for each entry of `RunDetail.sampled`; null is missing. */
  values: (number | null)[];
}

export interface RunDetail extends RunListing {
  description: string | null;
  /** What the world was validated against, or that it was not, in sentences. */
  standing: { validated: boolean; statement: string[] };
  params: { name: string; value: string; description?: string }[];
  version: string;
  /** Whether time is more than a count of ticks, and the date of the start in seconds since 1970. */
  calendar: { timed: boolean; start?: number };
  /** The first of each is the one to open with. */
  drawings: Drawing[];
  fields: FieldListing[];
  /** Whether the agents have names, and whether any action is speech. */
  named: boolean;
  speaks: boolean;
  /** The ticks that `series` and `times` have values for: all of them, or an even sample of a long run. */
  sampled: number[];
  /** Seconds since the start. */
  times: number[];
  series: Series[];
  /** Names of the metrics whose parts are the bins of a histogram, in order. */
  histograms: string[];
  /** The metrics that the scenario itself lists. The others come with its mechanics. */
  ownMetrics: string[];
  interventions: { tick: number; name: string }[];
  /** The events that an operator injected, each with the last tick that had ended by then. */
  injected: { tick: number; name: string }[];
  /** `agents`, and the tables that mechanics and minds declare. */
  tables: string[];
  boards: Boards;
  /** Whether any claim was made, and whether any model is asked. */
  claims: boolean;
  asks: boolean;
  /** Whether anything but rules can have decided a turn. */
  mixed: boolean;
  /** A shareable copy can be neither forked nor interviewed. */
  shareable: boolean;
}

/** The living agents at a tick. Each array has an entry for every one, in the order of their ids. */
export interface Frame {
  time: number;
  ids: Int32Array;
  /** Changes whenever `ids` does. */
  roster: number;
  /** The field asked for: a number, or an index into its labels. NaN is missing. */
  values?: Float32Array | Float64Array;
  /** On a map, a grid or a plane. NaN is nowhere. */
  x?: Float32Array;
  y?: Float32Array;
  /** On a network or a map. It changes whenever the ties or the places do, so that they are fetched only then. */
  version?: number;
}

/** The ties of a network, as indices into the ids of the same tick, one pair after another. */
export interface Ties {
  pairs: Int32Array;
}

export interface Place {
  name: string;
  type: string | null;
  /** The index of the place that it lies in, which comes before it. */
  parent: number | null;
  /** Whether other places lie within it. */
  holds: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface TownMap {
  /** The outer ones first. */
  places: Place[];
  /** x1, y1, x2 and y2 of each stretch. */
  paths: Float32Array;
}

export interface Remark {
  agent: number;
  to: number | null;
  text: string;
}

/** How a field's values were spread at some of the ticks. */
export interface Distribution {
  ticks: number[];
  /** For a category, one for each label. For a number, equal parts of `range`, which is on the scale of any `knee`. */
  bins: number;
  range: [number, number];
  /** For each tick, the share of the agents in each bin. Those with no value are in none. */
  shares: Float32Array;
}

/**
 * All that can be asked about a run: `GET /api/runs/:id/TOPIC?QUERY` gives the answer, in the form of `wire.ts`. A topic
 * is an entry here, a function in `topics/`, and a line in `topics/index.ts`.
 */
export interface RunTopics extends BoardTopics {
  detail: { query: Record<string, never>; answer: RunDetail };
  frame: { query: { tick: number; drawing: string; field?: string }; answer: Frame };
  ties: { query: { tick: number; network: string }; answer: Ties };
  map: { query: { tick: number; mechanic: string }; answer: TownMap };
  /** In the order of the ids of the same tick. */
  names: { query: { tick: number }; answer: (string | null)[] };
  /** What was said on the way to a tick. */
  speech: { query: { tick: number }; answer: Remark[] };
  range: { query: { field: string }; answer: Range };
  distribution: { query: { field: string; knee?: number }; answer: Distribution };
  /** The stretches of ticks, first and last, that bring nothing new to a picture of this field. */
  quiet: { query: { field?: string }; answer: [number, number][] };
  /** A metric at every tick, as CSV. */
  csv: { query: { metric: string }; answer: string };
  agent: { query: { tick: number; agent: number }; answer: AgentState };
  life: { query: { agent: number }; answer: Life };
  turns: { query: { tick: number; agent: number }; answer: Turns };
  log: { query: LogQuery; answer: Log };
  types: { query: Record<string, never>; answer: string[] };
  causes: { query: { event: number }; answer: Entries };
  claims: { query: Record<string, never>; answer: ClaimListing[] };
  tree: { query: { claim: string }; answer: ClaimTree };
  rows: {
    query: {
      tick: number;
      table: string;
      offset?: number;
      agent?: number;
      text?: string;
      sort?: string;
      order?: 'up' | 'down';
    };
    answer: Rows;
  };
  mix: { query: { ticks: number }; answer: Deciding };
  spending: { query: Record<string, never>; answer: Spending };
}

/** With those about two runs, which `routes/comparing.ts` answers. */
export interface Topics extends RunTopics {
  contrast: { query: { against: string }; answer: Contrast };
  gap: { query: { against: string; tick: number; field?: string }; answer: Gap };
}

/** All that writes or spends: `POST /api/runs/:id/ORDER`, in JSON, with the launch's token. None can name a model. */
export interface Orders {
  /** `events` is YAML, and `without` names injected ones. The result is the id of the new run, which has begun. */
  fork: {
    body: { tick: number; set: Record<string, string>; events: string; without?: string[]; ticks?: number };
    result: { id: string };
  };
  stop: { body: Record<string, never>; result: object };
  interview: {
    body: { tick: number; agent: number; question: string; history: { question: string; answer: string }[] };
    result: { answer: string | null; fault?: string; caveat: string; model: string; spend: Spend; messages: Prompt[] };
  };
}

export type Topic = keyof Topics;
export type Query<Name extends Topic> = Topics[Name]['query'];
export type Answer<Name extends Topic> = Topics[Name]['answer'];

/** What a one-page export holds: answers, by `keyOf` their question, and the parts that its page makes the others from. */
export interface Pack {
  listing: RunListing;
  keys: Record<string, number>;
  answers: unknown[];
  /** For each drawing its frames without values, and for each field its values, tick by tick. */
  frames: Record<string, Frame[]>;
  values: Record<string, NonNullable<Frame['values']>[]>;
  /** All speech, and of each intervention its name alone. */
  log: Entries;
}

/** The JSON body of any answer that is not 200. */
export interface Refusal {
  message: string;
}
