import type { Drawing, RunDetail } from '../../../../../engine/server/protocol.js';
import { messageOf, type Source } from '../../../source/source.js';
import type { Positions } from './graph.js';
import LayoutWorker from './layout.worker.js?worker&inline';
import { placesOf, type Places } from './places.js';

/** Lays out one of a run's networks once, off the main thread, and shows it as it settles. */
export class NetworkLayout {
  places = $state.raw<Places>();
  settled = $state(false);
  failure = $state<string>();

  readonly #worker = new LayoutWorker();

  constructor(source: Source, run: RunDetail, drawing: Extract<Drawing, { type: 'network' }>) {
    this.#worker.onerror = (event) => (this.failure = event.message || 'The layout could not be started.');
    fullestGraph(source, run, drawing).then(
      ({ ids, pairs }) => {
        this.#worker.onmessage = ({ data }: MessageEvent<Positions | 'settled'>) => {
          if (data !== 'settled') return void (this.places = placesOf(ids, data));
          this.settled = true;
          this.stop();
        };
        this.#worker.postMessage({ count: ids.length, pairs: pairs.slice() });
      },
      (error) => (this.failure = messageOf(error)),
    );
  }

  stop() {
    this.#worker.terminate();
  }
}

/** The first or the last tick, whichever has more ties: the picture must not depend on the tick that is opened. */
async function fullestGraph(
  source: Source,
  { id, ticks, fields }: RunDetail,
  { name, network }: { name: string; network: string },
) {
  const [first, last] = await Promise.all([0, ticks].map((tick) => source.read(id, 'ties', { tick, network })));
  const [tick, { pairs }] = first.pairs.length >= last.pairs.length ? [0, first] : [ticks, last];
  const { ids } = await source.read(id, 'frame', { tick, drawing: name, field: fields.at(0)?.name });
  return { ids, pairs };
}
