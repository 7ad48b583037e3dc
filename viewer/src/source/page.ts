import type { Pack } from '../../../engine/server/protocol.js';
import { decode, keyOf } from '../../../engine/server/wire.js';
import type { Source } from './source.js';

/** Reads the run that an export holds, as gzip in base64. */
export async function pageSource(packed: string): Promise<Source> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  const { listing, keys, answers } = decode(await new Response(unzipped).arrayBuffer()) as Pack;
  const topics = new Set(Object.keys(keys).map((key) => key.split('?')[0]));
  return {
    live: false,
    runs: () => Promise.resolve({ runs: [listing], unreadable: [] }),
    offers: (topic) => topics.has(topic),
    read(_, topic, query) {
      const key = keyOf(topic, query);
      return key in keys
        ? Promise.resolve(answers[keys[key]] as never)
        : Promise.reject(new Error('This page does not hold that. Open the run file with `populace view`.'));
    },
  };
}
