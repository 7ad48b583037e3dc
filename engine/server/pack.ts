import { createHash } from 'node:crypto';

import type { RunRecord } from '../analysis/record.js';
import type { State } from '../analysis/state.js';
import { counted, InputError } from '../world/problems.js';
import type { Answer, Pack, Query, RunDetail, Topic } from './protocol.js';
import { named } from './topics/fields.js';
import { answer } from './topics/index.js';
import { listingOf } from './topics/listing.js';
import { encode, keyOf } from './wire.js';

/** Agents × ticks × fields, and ticks × fields: what a browser can unpack at once. */
const MOST_VALUES = 20e6;
const MOST_FRAMES = 100_000;
const MOST_BYTES = 300e6;

export const tooLarge = (why: string): InputError =>
  new InputError(
    `this run is too large for one page: ${why}. Send the run file, which \`populace view\` opens, or export a run with fewer agents or ticks.`,
  );

const digest = (bytes: NodeJS.ArrayBufferView) => createHash('sha1').update(bytes).digest('base64');

/** Persona fields can be real people's answers, so a page has only those that were asked for or that a metric is split by. */
function shownOf(detail: RunDetail, asked: readonly string[]): RunDetail {
  const wanted = [
    ...asked.map((name) => named(detail.fields, name, 'field').name),
    ...detail.series.map(({ by }) => by),
  ];
  return {
    ...detail,
    fields: detail.fields.filter(({ name, persona }) => !persona || wanted.includes(name)),
    // A fault's message can name the user's files. The page is a snapshot, so it does not go on running.
    ...(detail.status === 'running'
      ? { status: 'stopped', reason: 'It was exported while it ran.' }
      : { reason: null }),
  };
}

/** The record, but reading each tick's state once, however many fields and drawings are asked of it in a row. */
function holdingState(record: RunRecord): RunRecord {
  let held: State | undefined;
  const stateAt = async (tick: number) => (held?.tick === tick ? held : (held = await record.stateAt(tick)));
  return Object.assign(Object.create(record) as RunRecord, { stateAt, eventsTo: record.eventsTo.bind(record) });
}

/** Asks all that the page will ask. Answers and arrays that repeat are kept once. */
export async function packOf(record: RunRecord, id: string, fields: readonly string[]): Promise<Pack> {
  const detail = shownOf(await answer(record, id, 'detail', {}), fields);
  const colourings = detail.fields.length > 0 ? detail.fields.map(({ name }) => name) : [undefined];
  const frames = (detail.ticks + 1) * colourings.length;
  const agents = record.reader.database.prepare('SELECT sum(agents) FROM ticks').pluck().get() as number;
  const values = agents * colourings.length;
  if (values > MOST_VALUES)
    throw tooLarge(`its agents, ticks and fields make ${counted(values)} values, of at most ${counted(MOST_VALUES)}`);
  if (frames > MOST_FRAMES)
    throw tooLarge(`its ticks and fields make ${counted(frames)} frames, of at most ${counted(MOST_FRAMES)}`);

  const { status, reason, ticks } = detail;
  const pack: Pack = { listing: { ...listingOf(id, record), status, reason, ticks }, keys: {}, answers: [] };
  const [places, arrays] = [new Map<string, number>(), new Map<string, ArrayBufferView>()];
  let bytes = 0;
  const shared = (value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const key = value.constructor.name + digest(value as Uint8Array);
    if (!arrays.has(key) && (bytes += value.byteLength) > MOST_BYTES) throw tooLarge('it holds over 300 MB of state');
    return arrays.get(key) ?? arrays.set(key, value).get(key);
  };
  const keep = <Name extends Topic>(topic: Name, query: Query<Name>, value: Answer<Name>) => {
    const key = digest(encode(value));
    if (!places.has(key)) {
      const plain = typeof value === 'string' || Array.isArray(value);
      const kept = plain
        ? value
        : Object.fromEntries(Object.entries(value).map(([name, part]) => [name, shared(part)]));
      places.set(key, pack.answers.push(kept) - 1);
    }
    pack.keys[keyOf(topic, query)] = places.get(key)!;
  };
  const steady = holdingState(record);
  const ask = async <Name extends Topic>(topic: Name, query: Query<Name>) =>
    keep(topic, query, await answer(steady, id, topic, query));

  keep('detail', {}, detail);
  for (const metric of new Set(detail.series.map(({ metric }) => metric))) await ask('csv', { metric });
  for (const field of colourings) {
    await ask('quiet', { field });
    if (field !== undefined) await ask('distribution', { field });
  }
  for (let tick = 0; tick <= ticks; tick++) {
    // Events come first, since a replay passes them on its way to the tick.
    if (detail.speaks) await ask('speech', { tick });
    if (detail.named) await ask('names', { tick });
    for (const drawing of detail.drawings) {
      if (drawing.type === 'network') await ask('ties', { tick, network: drawing.network });
      if (drawing.type === 'map') await ask('map', { tick, mechanic: drawing.mechanic });
      for (const field of colourings) await ask('frame', { tick, field, drawing: drawing.name });
    }
  }
  return pack;
}
