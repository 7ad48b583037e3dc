import { bisectLeft, min } from 'd3';
import type { Drawing, FieldListing, Frame, Remark, RunDetail, Ties } from '../../../engine/server/protocol.js';
import type { Source } from '../source/source.js';
import type { Colouring } from './colouring.js';
import { shortened, type DrawnMap } from './drawings/shortening.js';

/** Past this many agents, names are fetched only for a search. */
const MOST_NAMES = 50_000;

export interface Wanted {
  run: RunDetail;
  /** The runs on the page, this one among them. A colour means the same in all. */
  peers: readonly RunDetail[];
  tick: number;
  drawing: Drawing;
  field: FieldListing | undefined;
}

/** A frame with all that belongs to it, so that it is never drawn with the field, ties or places of another. */
export interface Scene extends Wanted {
  field: Colouring | undefined;
  frame: Frame;
  ties?: Ties;
  map?: DrawnMap;
  names?: (string | null)[];
  speech: Remark[];
}

async function colouringOf(source: Source, { field, peers }: Wanted, before?: Scene): Promise<Colouring | undefined> {
  if (field?.type !== 'number') return field;
  if (before?.peers === peers && before.field?.name === field.name) return before.field;
  const sharing = peers.filter(({ fields }) =>
    fields.some(({ name, type }) => name === field.name && type === 'number'),
  );
  const ranges = await Promise.all(sharing.map(({ id }) => source.read(id, 'range', { field: field.name })));
  return {
    ...field,
    min: Math.min(...ranges.map((range) => range.min)),
    max: Math.max(...ranges.map((range) => range.max)),
    whole: ranges.every(({ whole }) => whole),
    knee: min(ranges, ({ knee }) => knee),
  };
}

/** What has not changed since `before` is not fetched again, and stays the same object. */
export async function loadScene(source: Source, wanted: Wanted, before?: Scene): Promise<Scene> {
  const { run, tick, drawing } = wanted;
  const [field, speech, sent] = await Promise.all([
    colouringOf(source, wanted, before),
    run.speaks ? source.read(run.id, 'speech', { tick }) : [],
    source.read(run.id, 'frame', { tick, drawing: drawing.name, field: wanted.field?.name }),
  ]);
  const earlier = before?.run.id === run.id ? before : undefined;
  const sameAgents = earlier?.frame.roster === sent.roster ? earlier : undefined;
  const sameGround =
    earlier?.drawing.name === drawing.name && earlier.frame.version === sent.version ? earlier : undefined;
  const scene: Scene = { ...wanted, field, speech, frame: { ...sent, ids: sameAgents?.frame.ids ?? sent.ids } };
  if (drawing.type === 'network')
    scene.ties = sameGround?.ties ?? (await source.read(run.id, 'ties', { tick, network: drawing.network }));
  if (drawing.type === 'map')
    scene.map = sameGround?.map ?? shortened(await source.read(run.id, 'map', { tick, mechanic: drawing.mechanic }));
  const { squeeze } = scene.map ?? {};
  if (squeeze) Object.assign(scene.frame, { x: sent.x!.map(squeeze.x), y: sent.y!.map(squeeze.y) });
  if (run.named && sent.ids.length <= MOST_NAMES)
    scene.names = sameAgents?.names ?? (await source.read(run.id, 'names', { tick }));
  return scene;
}

/** Where an id is among ids in order, if it is. */
export function indexOf(ids: Int32Array, id: number | null | undefined): number | undefined {
  if (id === undefined || id === null) return undefined;
  const index = bisectLeft(ids, id);
  return ids[index] === id ? index : undefined;
}

export const nameOf = ({ names, frame }: Scene, index: number): string => names?.[index] || `Agent ${frame.ids[index]}`;
