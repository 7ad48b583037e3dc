<script lang="ts">
  import { untrack } from 'svelte';
  import type { Ties } from '../../../../engine/server/protocol.js';
  import { latestOnly } from '../../latestOnly.js';
  import { currentPalette } from '../../palette.js';
  import type { Marks, Surface } from '../marks.js';
  import { tieImage } from './tieImage.js';

  interface Props {
    ties: Ties;
    ids: number[];
    marks: Marks;
    surface: Surface;
  }
  const { ties, ids, marks, surface }: Props = $props();

  let canvas = $state<HTMLCanvasElement>();

  const draw = latestOnly(async (request: Parameters<typeof tieImage>) => {
    const image = await tieImage(...request);
    if (!canvas) return;
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext('2d')!.putImageData(image, 0, 0);
  });

  // Agents stay put, so a new frame alone is no reason to draw the ties again.
  const pairs = $derived(ties.pairs);
  $effect(() => draw([{ ids: untrack(() => ids), pairs }, untrack(() => marks), surface, currentPalette().tie]));
</script>

<canvas bind:this={canvas} aria-hidden="true"></canvas>

<style>
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }
</style>
