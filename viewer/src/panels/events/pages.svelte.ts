import type { Entry, Log, LogQuery, Names } from '../../../../engine/server/protocol.js';
import { messageOf } from '../../source/source.js';

/** A search goes on by itself until it has this many events. */
const ENOUGH = 40;

/** The log, a page at a time, so that the browser holds as little of a million events as of a hundred. */
export class Pages {
  entries = $state.raw<Entry[]>([]);
  names = $state.raw<Names>({});
  next = $state.raw<Log['next']>(null);
  /** Where each page up to this one began. */
  trail = $state.raw<LogQuery[]>([]);
  busy = $state(false);
  failure = $state<string>();
  #loads = 0;
  readonly #read: (query: LogQuery) => Promise<Log>;

  constructor(read: (query: LogQuery) => Promise<Log>) {
    this.#read = read;
  }

  open(query: LogQuery) {
    void this.#load([query]);
  }

  later() {
    void this.#load([...this.trail, { ...this.trail[0], ...this.next }]);
  }

  earlier() {
    void this.#load(this.trail.slice(0, -1));
  }

  stop() {
    this.#loads++;
  }

  async #load(trail: LogQuery[]) {
    const load = ++this.#loads;
    [this.trail, this.busy, this.failure] = [trail, true, undefined];
    let page: Log = { entries: [], names: {}, next: null };
    try {
      do {
        const { entries, names, next } = await this.#read({ ...trail.at(-1)!, ...page.next });
        if (load !== this.#loads) return;
        page = { entries: [...page.entries, ...entries], names: { ...page.names, ...names }, next };
        Object.assign(this, page);
      } while (page.next && page.entries.length < ENOUGH);
    } catch (error) {
      if (load !== this.#loads) return;
      this.failure = messageOf(error);
    }
    this.busy = false;
  }
}
