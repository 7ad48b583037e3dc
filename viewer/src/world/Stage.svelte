<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { currentPalette } from '../palette.js';
  import type { Source } from '../source/source.js';
  import IconButton from '../ui/IconButton.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Camera } from './camera.svelte.js';
  import { captionOf } from './caption.js';
  import { coloursOf } from './colouring.js';
  import { framing } from './drawings/drawing.js';
  import { litOf, type Highlight } from './highlight.js';
  import Legend from './Legend.svelte';
  import { boxOn, inSight, markAt, pointOf, radiusOf, type Box, type Point } from './marks.js';
  import { Motion } from './motion.svelte.js';
  import Overlay from './Overlay.svelte';
  import { cleared, Painter } from './painter.js';
  import { pictureOf } from './picture.svelte.js';
  import { indexOf, type Scene } from './scene.js';
  import Selected from './Selected.svelte';
  import Speech from './Speech.svelte';
  import Tooltip from './Tooltip.svelte';

  /** A stage shows one drawing of one run: mount a new one for another. */
  interface Props {
    source: Source;
    scene: Scene;
    camera: Camera;
    pace: number | undefined;
    highlight: Highlight | undefined;
    selected: number | undefined;
  }
  let { source, scene, camera, pace, highlight, selected = $bindable() }: Props = $props();

  const ZOOM_STEP = 1.6;
  const PAN_STEP = 60;

  let width = $state(0);
  let height = $state(0);
  let under = $state<HTMLCanvasElement>();
  let over = $state<HTMLCanvasElement>();
  let pointer = $state.raw<Point>();

  const motion = new Motion();
  // svelte-ignore state_referenced_locally
  const picture = pictureOf(
    source,
    () => scene,
    () => ({ width, height }),
  );
  onDestroy(() => motion.stop());

  const type = $derived(scene.drawing.type);
  const field = $derived(scene.field);
  const fieldName = $derived(field?.name);
  /** The entry of the legend that the user has picked out. Another field starts with none. */
  let isolated = $derived<number | undefined>(void fieldName);

  const backdrop = $derived(width > 0 && height > 0 ? picture.backdrop : undefined);
  const framed = $derived.by(() => {
    if (!backdrop || type === 'network' || type === 'distribution') return backdrop?.box;
    void camera.framings;
    return framing(
      untrack(() => picture.marks!),
      backdrop.box,
    );
  });
  const view = $derived(framed && camera.viewOf(framed, { width, height }, type === 'distribution' ? 0 : 12));
  const marks = $derived(motion.marks);
  const ratio = $derived(devicePixelRatio.current ?? 1);
  const colours = $derived(coloursOf(field, currentPalette()));
  const lit = $derived(litOf(scene.frame.ids, picture.shades.shades, highlight, isolated));
  const painter = $derived(over && new Painter(over));
  const chosen = $derived(indexOf(scene.frame.ids, selected));
  const hovered = $derived(pointer && marks && view ? markAt(marks, view, pointer) : undefined);

  $effect.pre(() => {
    const target = backdrop && picture.marks;
    untrack(() => motion.moveTo(target, pace));
  });
  $effect(() => {
    if (under && view) backdrop?.paint(cleared(under.getContext('2d')!, view, ratio), view, currentPalette());
  });
  $effect(() => {
    const paint = { colours, lit, shades: picture.shades.shades, outline: currentPalette().page };
    if (marks && view) painter?.paint(marks, paint, view, ratio);
  });

  /** Brings an agent into sight, and near enough to be told from its neighbours. */
  export function reveal(id: number) {
    const point = marks && view && pointOf(marks, view, indexOf(marks.ids, id));
    if (!point) return;
    const nearer = radiusOf(marks, view) < 2 ? 4 / (marks.radius * view.k) : 1;
    if (nearer > 1 || !inSight(point, view)) camera.centre(point, view, nearer);
  }

  export function visit(place: Box) {
    if (!view) return;
    const box = boxOn(place, view);
    const factor = 0.4 * Math.min(width / Math.max(1, box.width), height / Math.max(1, box.height));
    camera.centre({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, view, factor);
  }

  function selectNext(step: number) {
    const { ids } = scene.frame;
    if (ids.length > 0)
      reveal((selected = ids.at(chosen === undefined ? Math.min(step, 0) : (chosen + step) % ids.length)!));
  }

  function press(event: KeyboardEvent) {
    const act = {
      ArrowDown: () => selectNext(1),
      ArrowUp: () => selectNext(-1),
      Escape: () => (selected = undefined),
      '+': () => camera.zoomBy(ZOOM_STEP),
      '=': () => camera.zoomBy(ZOOM_STEP),
      '-': () => camera.zoomBy(1 / ZOOM_STEP),
      '0': () => camera.reset(),
      w: () => camera.panBy(0, PAN_STEP),
      a: () => camera.panBy(PAN_STEP, 0),
      s: () => camera.panBy(0, -PAN_STEP),
      d: () => camera.panBy(-PAN_STEP, 0),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  function pick({ offsetX: x, offsetY: y }: MouseEvent) {
    const index = marks && view && markAt(marks, view, { x, y });
    selected = index === undefined ? undefined : scene.frame.ids[index];
  }

  const point = ({ offsetX: x, offsetY: y, pointerType, buttons }: PointerEvent) =>
    (pointer = pointerType === 'touch' || buttons !== 0 ? undefined : { x, y });
</script>

<div class="stage" bind:clientWidth={width} bind:clientHeight={height}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (it takes keys of its own) -->
  <div
    class={['picture', { pointing: hovered !== undefined }]}
    role="application"
    tabindex="0"
    aria-label="{captionOf(scene)}. The up and down arrows select an agent."
    aria-busy={picture.busy || motion.moving}
    data-tick={marks && scene.tick}
    data-field={fieldName}
    data-drawing={scene.drawing.name}
    {@attach camera.attach}
    onkeydown={press}
    onclick={pick}
    onpointermove={point}
    onpointerleave={() => (pointer = undefined)}
  >
    <canvas bind:this={under}></canvas>
    <canvas class="agents" bind:this={over}></canvas>
    {#if marks && view && backdrop}
      <Overlay {scene} {marks} {view} {backdrop} {highlight} {chosen} {hovered} past={picture.past} />
    {/if}
  </div>
  {#if marks && view && picture.marks}
    <Speech {scene} {marks} resting={picture.marks} {view} {selected} playing={pace !== undefined} />
    {#if hovered !== undefined}<Tooltip {scene} index={hovered} at={pointOf(marks, view, hovered)!} {view} />{/if}
  {/if}
  {#if picture.failure}
    <div class="notice"><Notice role="alert" title="This could not be drawn" detail={picture.failure} /></div>
  {:else if scene.frame.ids.length === 0}
    <div class="notice"><Notice title="No agents are alive at this tick" /></div>
  {:else if type === 'network' && !marks}
    <div class="notice"><Notice title="Laying out the network…" /></div>
  {/if}
  {#if selected !== undefined}
    <Selected {scene} id={selected} playing={pace !== undefined} onclear={() => (selected = undefined)} />
  {/if}
  <div class="zoom floating">
    <IconButton icon="plus" label="Zoom in" key="+" onclick={() => camera.zoomBy(ZOOM_STEP)} />
    <IconButton icon="minus" label="Zoom out" key="−" onclick={() => camera.zoomBy(1 / ZOOM_STEP)} />
    <IconButton icon="frame" label="Frame the agents" key="0" onclick={() => camera.reset()} />
  </div>
</div>
<div class="key">
  {#if field}<Legend {field} {colours} shades={picture.shades} bind:isolated />{/if}
  <p class="aside figures">{captionOf(scene)}</p>
</div>

<style>
  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden;
  }
  .picture,
  canvas,
  .notice {
    position: absolute;
    width: 100%;
    height: 100%;
  }
  .picture {
    outline-offset: -2px;
    cursor: grab;
  }
  .picture:active {
    cursor: grabbing;
  }
  .pointing {
    cursor: pointer;
  }
  .notice {
    display: flex;
    pointer-events: none;
  }
  .zoom {
    position: absolute;
    right: 12px;
    bottom: 12px;
    box-shadow: none;
  }
  .key {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 20px;
    min-height: 38px;
    padding: 4px var(--gutter) 8px;
  }
  p {
    margin-left: auto;
  }
  @container (width < 560px) {
    .zoom {
      inset: 4px 8px auto auto;
      display: flex;
    }
    p {
      flex-basis: 100%;
    }
  }
</style>
