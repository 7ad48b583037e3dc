import type { RunDetail } from '../../../engine/server/protocol.js';
import { Latest } from '../source/latest.svelte.js';
import type { Source } from '../source/source.js';

const stampOf = ({ id, ticks, status, injected }: RunDetail) => [id, ticks, status, injected.length].join();

/** A run's detail, kept up to date: one that is not done may be growing, or may be resumed. Call it in a component. */
export function followed(source: () => Source, id: () => string | undefined): Latest<string, RunDetail> {
  const detail: Latest<string, RunDetail> = new Latest(id, async (id, before?: RunDetail) => {
    const now = await source().read(id, 'detail', {});
    return before && stampOf(before) === stampOf(now) ? before : now;
  });
  return detail.poll(1000, () => source().served && detail.value !== undefined && detail.value.status !== 'done');
}
