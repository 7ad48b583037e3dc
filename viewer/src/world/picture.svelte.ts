import { untrack } from 'svelte';
import { Latest } from '../source/latest.svelte.js';
import type { Source } from '../source/source.js';
import { kneeOf, shadesOf } from './colouring.js';
import { distributionBackdrop, distributionMarks, plotOf } from './drawings/distribution.js';
import { mapBackdrop, mapMarks } from './drawings/map.js';
import { NetworkLayout } from './drawings/network/layout.svelte.js';
import { networkBackdrop, networkMarks } from './drawings/network/places.js';
import { spaceBackdrop, spaceMarks } from './drawings/space.js';
import type { Size } from './marks.js';
import type { Scene } from './scene.js';

/**
 * Turns the scenes of one drawing into marks and a backdrop. Each step depends on as little as it can, so that a new
 * tick does not lay out a network or paint a map again. Call it in a component.
 */
export function pictureOf(source: Source, scene: () => Scene, size: () => Size) {
  const { drawing, run: opened } = untrack(scene);
  const run = $derived(scene().run);
  const field = $derived(scene().field);
  const frame = $derived(scene().frame);
  const ids = $derived(frame.ids);
  const ties = $derived(scene().ties);
  const map = $derived(scene().map);
  const shades = $derived(shadesOf(frame, field));

  const layout = drawing.type === 'network' ? new NetworkLayout(source, opened, drawing) : undefined;
  $effect(() => () => layout?.stop());
  const nodes = $derived(layout?.places && networkMarks(ids, ties!, layout.places));

  const loaded = new Latest(
    () => (drawing.type === 'distribution' && field ? { run, field: field.name, knee: kneeOf(field) } : undefined),
    ({ run, ...query }) => source.read(run.id, 'distribution', query),
  );
  const history = $derived(loaded.valueIf((asked) => asked.field === field?.name && asked.knee === kneeOf(field)));
  const plot = $derived(drawing.type === 'distribution' ? plotOf(size(), field, history) : undefined);
  const town = $derived(map && mapBackdrop(map));

  const marks = $derived.by(() => {
    if (drawing.type === 'network') return nodes;
    if (drawing.type === 'distribution') return distributionMarks(frame, field, shades, plot!);
    return drawing.type === 'map' ? mapMarks(frame, town!) : spaceMarks(frame, drawing);
  });
  const backdrop = $derived.by(() => {
    if (drawing.type === 'network') return nodes && networkBackdrop(nodes, ties!, layout!.places!.box);
    if (drawing.type === 'distribution') return distributionBackdrop(run, field, plot!, history);
    return drawing.type === 'map' ? town : spaceBackdrop(drawing);
  });

  return {
    get marks() {
      return marks;
    },
    get backdrop() {
      return backdrop;
    },
    get shades() {
      return shades;
    },
    /** Where time runs across the picture, if it does. */
    get past() {
      return field && plot?.past;
    },
    /** Whether more of this picture is on its way. */
    get busy() {
      return layout ? !layout.settled : plot !== undefined && field !== undefined && !history;
    },
    get failure() {
      return layout?.failure ?? loaded.failure;
    },
  };
}
