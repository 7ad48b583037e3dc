/** What the server sends to the viewer. Types only: the viewer imports nothing else of the engine. */

/** `GET /api/runs` gives a list of these. */
export interface RunListing {
  /** The run's name in URLs. */
  id: string;
  file: string;
  scenario: string;
  seed: string;
  status: 'running' | 'done' | 'stopped' | 'killed' | 'failed';
  /** Why the run ended. */
  reason: string | null;
  /** The last recorded tick. Tick 0 is the world at the start. */
  ticks: number;
}

/** A field of the agents that the world can be coloured by. Its range covers the first and the last tick. */
export type FieldListing = { name: string; description?: string } & (
  { type: 'category'; labels: string[] } | { type: 'number'; min: number; max: number }
);

export type Space =
  | { type: 'grid'; width: number; height: number }
  | { type: 'plane'; width: number; height: number }
  | { type: 'network'; name: string }
  | { type: 'none' };

/** One line of a chart. `group` is set where a metric is split `by` a field, `part` for a quantile or a bin. */
export interface Series {
  metric: string;
  by: string | null;
  group: string | null;
  part: string | null;
  /** One for each entry of `RunDetail.sampled`; null is missing. */
  values: (number | null)[];
}

/** `GET /api/runs/:id` */
export interface RunDetail extends RunListing {
  description: string | null;
  space: Space;
  /** The first is the best one to colour by. */
  fields: FieldListing[];
  /** The ticks that `series` have values for: all of them, or an even sample of a long run. */
  sampled: number[];
  series: Series[];
  /** Names of the metrics whose parts are the bins of a histogram, in order. */
  histograms: string[];
  interventions: { tick: number; name: string }[];
}

/** `GET /api/runs/:id/frames/:tick?field=NAME`. The arrays have one entry for each agent sent. */
export interface Frame {
  tick: number;
  /** The simulated date or elapsed time, where the scenario has one. */
  time: string | null;
  /** Living agents. More than `ids.length` where only a sample is sent; the sample is the same at each tick. */
  agents: number;
  ids: number[];
  /** The field asked for: a number, or an index into its labels; null is missing. */
  values: (number | null)[];
  /** On a grid (whole cells) or a plane. */
  x?: number[];
  y?: number[];
  /** Changes whenever the ties do, so that they are fetched only then. */
  tiesVersion: number;
}

/** `GET /api/runs/:id/ties/:tick`: ties among the agents sent, as pairs of ids, one pair after another. */
export interface Ties {
  pairs: number[];
  /** All ties of the network, sent or not. */
  total: number;
}

/** The body of any answer that is not 200. */
export interface Refusal {
  message: string;
}
