import { createHash } from 'node:crypto';

import type { RunRecord } from '../analysis/record.js';
import type { State } from '../analysis/state.js';
import { counted, InputError } from '../world/problems.js';
import type { Answer, Pack, Query, RunTopics, Topic } from './protocol.js';
import { publicClaims, publicDetail, publicLog, publicMix } from './public.js';
import { colourFields, valuesOf } from './topics/fields.js';
import { frameOf } from './topics/frames.js';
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

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new Uint8Array(buffer, byteOffset, byteLength);

/** The record, but reading each tick's state once, however many fields and drawings are asked of it in a row. */
function holdingState(record: RunRecord): RunRecord {
  let held: State | undefined;
  const stateAt = async (tick: number) => (held?.tick === tick ? held : (held = await record.stateAt(tick)));
  return Object.assign(Object.create(record) as RunRecord, { stateAt, eventsTo: record.eventsTo.bind(record) });
}

/** Gathers all that the page will ask for. What repeats is kept once. */
export async function packOf(record: RunRecord, id: string, fields: readonly string[]): Promise<Pack> {
  const detail = publicDetail(await answer(record, id, 'detail', {}), fields);
  const colourings: (string | undefined)[] =
    detail.fields.length > 0 ? detail.fields.map(({ name }) => name) : [undefined];
  const frames = (detail.ticks + 1) * colourings.length;
  const agents = record.reader.database.prepare('SELECT sum(agents) FROM ticks').pluck().get() as number;
  const values = agents * colourings.length;
  if (values > MOST_VALUES)
    throw tooLarge(`its agents, ticks and fields make ${counted(values)} values, of at most ${counted(MOST_VALUES)}`);
  if (frames > MOST_FRAMES)
    throw tooLarge(`its ticks and fields make ${counted(frames)} frames, of at most ${counted(MOST_FRAMES)}`);

  const { status, reason, ticks } = detail;
  const pack: Pack = {
    ...{ listing: { ...listingOf(id, record), status, reason, ticks }, keys: {}, answers: [] },
    frames: Object.fromEntries(detail.drawings.map(({ name }) => [name, []])),
    values: Object.fromEntries(detail.fields.map(({ name }) => [name, []])),
    log: await publicLog(record, detail),
  };
  let bytes = 0;
  /** Most arrays are as they were a tick before, and are then kept once. */
  const shared = <Values extends ArrayBufferView | undefined>(now: Values, before: Values | undefined): Values => {
    if (!now || (before && Buffer.compare(bytesOf(now), bytesOf(before)) === 0)) return now && before!;
    if ((bytes += now.byteLength) > MOST_BYTES) throw tooLarge('it holds over 300 MB of state');
    return now;
  };
  const places = new Map<string, number>();
  const keep = <Name extends Topic>(topic: Name, query: Query<Name>, value: Answer<Name>) => {
    const encoded = encode(value);
    const key = createHash('sha1').update(encoded).digest('base64');
    if (!places.has(key)) places.set(key, shared(encoded, undefined) && pack.answers.push(value) - 1);
    pack.keys[keyOf(topic, query)] = places.get(key)!;
    return value;
  };
  const steady = holdingState(record);
  const ask = async <Name extends keyof RunTopics>(topic: Name, query: Query<Name>) =>
    keep(topic, query, await answer(steady, id, topic, query));
  /** Asks only if the answer may differ from that of the tick before. */
  const askIf = async <Name extends 'ties' | 'map'>(changed: boolean, topic: Name, query: Query<Name>) =>
    changed
      ? ask(topic, query)
      : (pack.keys[keyOf(topic, query)] = pack.keys[keyOf(topic, { ...query, tick: query.tick - 1 })]);

  keep('detail', {}, detail);
  if (detail.mixed) keep('mix', { ticks }, publicMix(await answer(record, id, 'mix', { ticks })));
  const claims = await publicClaims(record);
  keep(
    'claims',
    {},
    claims.map(({ claim }) => claim),
  );
  for (const { claim, tree } of claims) keep('tree', { claim: claim.id }, tree);
  for (const { mechanic } of detail.boards.market) await ask('courses', { mechanic, of: 'market' });
  for (const metric of new Set(detail.series.map(({ metric }) => metric))) await ask('csv', { metric });
  for (const field of colourings) await ask('quiet', { field });
  for (const { name: field, type } of detail.fields) {
    const range = type === 'number' ? await ask('range', { field }) : undefined;
    await ask('distribution', { field, knee: range?.knee });
  }
  const coloured = colourFields(record.reader.header).filter(({ name }) => colourings.includes(name));
  for (let tick = 0; tick <= ticks; tick++) {
    // Events come first, since a replay passes them on its way to the tick.
    if (detail.speaks) await ask('speech', { tick });
    if (detail.named) await ask('names', { tick });
    for (const { mechanic } of detail.boards.market) await ask('book', { mechanic, tick });
    for (const drawing of detail.drawings) {
      const [frame, before] = [
        await frameOf(steady, { tick, drawing: drawing.name }),
        pack.frames[drawing.name].at(-1),
      ];
      const [ids, x, y] = [shared(frame.ids, before?.ids), shared(frame.x, before?.x), shared(frame.y, before?.y)];
      pack.frames[drawing.name].push({ ...frame, ids, x, y });
      const changed = frame.version !== before?.version;
      if (drawing.type === 'network') await askIf(changed, 'ties', { tick, network: drawing.network });
      if (drawing.type === 'map') await askIf(changed, 'map', { tick, mechanic: drawing.mechanic });
    }
    const state = await steady.stateAt(tick);
    for (const field of coloured)
      pack.values[field.name].push(shared(valuesOf(state, field), pack.values[field.name].at(-1)));
  }
  return pack;
}
