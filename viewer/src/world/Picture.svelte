<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { Space } from '../../../engine/server/protocol.js';
  import { countOf } from '../format.js';
  import { currentPalette } from '../palette.js';
  import type { Scene } from '../run/feed.svelte.js';
  import type { Colouring } from './colouring.js';
  import { dotHistogramMarks } from './dotHistogram.js';
  import { gridMarks } from './grid.js';
  import Hover from './Hover.svelte';
  import type { Marks } from './marks.js';
  import type { Places } from './network/places.js';
  import TieLayer from './network/TieLayer.svelte';
  import { Painter } from './painter.js';
  import { planeMarks } from './plane.js';
  import { Sunflower } from './sunflower.js';

  interface Props {
    space: Space;
    scene: Scene;
    colouring: Colouring;
    places: Places | undefined;
  }
  const { space, scene, colouring, places }: Props = $props();

  let canvas = $state<HTMLCanvasElement>();
  let width = $state(0);
  let height = $state(0);
  let pointer = $state.raw<{ x: number; y: number }>();

  const sunflower = new Sunflower();
  const painter = $derived(canvas && new Painter(canvas));
  const ratio = $derived(devicePixelRatio.current ?? 1);
  const surface = $derived({ width: Math.round(width * ratio), height: Math.round(height * ratio), ratio });
  const marks = $derived(surface.width > 0 && surface.height > 0 ? arrange(scene) : undefined);

  function arrange({ frame, field, ties }: Scene): Marks | undefined {
    switch (space.type) {
      case 'grid':
        return gridMarks(frame, space, surface);
      case 'plane':
        return planeMarks(frame, space, surface);
      case 'network':
        return places?.marks({ ids: frame.ids, pairs: ties?.pairs ?? [] }, surface);
      case 'none':
        return field?.type === 'number' ? dotHistogramMarks(frame, field, surface) : sunflower.marks(frame, surface);
    }
  }

  $effect(() => {
    if (marks) painter?.paint(marks, scene.frame.values, colouring, currentPalette(), surface);
  });

  const point = (event: PointerEvent) => (pointer = { x: event.offsetX, y: event.offsetY });
</script>

<div
  role="img"
  aria-label="World: {countOf(scene.frame.agents, 'agent')}{scene.field ? `, coloured by ${scene.field.name}` : ''}"
  data-tick={marks && scene.frame.tick}
  data-field={scene.field?.name}
  bind:clientWidth={width}
  bind:clientHeight={height}
>
  {#if marks && scene.ties}<TieLayer ties={scene.ties} ids={scene.frame.ids} {marks} {surface} />{/if}
  <canvas
    class="agents"
    bind:this={canvas}
    onpointermove={point}
    onpointerdown={point}
    onpointerleave={(event) => event.pointerType !== 'touch' && (pointer = undefined)}
  ></canvas>
</div>
{#if marks && pointer}<Hover {pointer} {marks} {scene} {surface} />{/if}

<style>
  div,
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }
</style>
