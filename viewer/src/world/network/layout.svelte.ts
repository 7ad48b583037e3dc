import type { RunDetail } from '../../../../engine/server/protocol.js';
import { fetchFrame, fetchTies, messageOf } from '../../api.js';
import type { Graph } from './graph.js';
import type { LayoutReport } from './layout.worker.js';
import { Places } from './places.js';

/** Lays out a run's network once, off the main thread. */
export class NetworkLayout {
  places = $state.raw<Places>();
  /** From 0 to 1. */
  progress = $state(0);
  failure = $state<string>();

  readonly #run: RunDetail;
  #worker: Worker | undefined;

  constructor(run: RunDetail) {
    this.#run = run;
  }

  async start() {
    this.stop();
    this.failure = undefined;
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- Vite finds the worker by this exact form
    const worker = new Worker(new URL('./layout.worker.ts', import.meta.url), { type: 'module' });
    this.#worker = worker;
    worker.onerror = (event) => (this.failure = event.message || 'The layout could not be started.');
    try {
      const graph = await fullestGraph(this.#run);
      worker.onmessage = ({ data }: MessageEvent<LayoutReport>) => {
        if (data.type === 'progress') {
          this.progress = data.share;
        } else {
          this.places = new Places(graph.ids, data.points);
          worker.terminate();
        }
      };
      worker.postMessage(graph);
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  stop() {
    this.#worker?.terminate();
  }
}

/** The first or the last tick, whichever has more ties: the picture must not depend on the tick that is opened. */
async function fullestGraph({ id, ticks, fields }: RunDetail): Promise<Graph> {
  const [first, last] = await Promise.all([fetchTies(id, 0), fetchTies(id, ticks)]);
  const [tick, { pairs }] = first.pairs.length > last.pairs.length ? [0, first] : [ticks, last];
  const { ids } = await fetchFrame(id, tick, fields.at(0)?.name);
  return { ids, pairs };
}
