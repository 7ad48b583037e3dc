<script lang="ts">
  import type { Scene } from '../run/feed.svelte.js';
  import { describeValue } from './colouring.js';
  import { markAt, type Marks, type Surface } from './marks.js';

  interface Props {
    /** In CSS pixels. */
    pointer: { x: number; y: number };
    marks: Marks;
    scene: Scene;
    surface: Surface;
  }
  const { pointer, marks, scene, surface }: Props = $props();

  const ratio = $derived(surface.ratio);
  const index = $derived(markAt(marks, pointer.x * ratio, pointer.y * ratio, 8 * ratio));
</script>

{#if index !== undefined}
  <div class="anchor" style:left="{marks.x[index] / ratio}px" style:top="{marks.y[index] / ratio}px">
    <div class="ring {marks.shape}" style:width="{Math.max(8, (2 * marks.radius) / ratio) + 4}px"></div>
    <div
      role="tooltip"
      class={{ leftward: marks.x[index] > surface.width / 2, upward: marks.y[index] > surface.height / 2 }}
    >
      <strong>Agent {scene.frame.ids[index]}</strong>
      {#if scene.field}<div>{scene.field.name}: {describeValue(scene.field, scene.frame.values[index])}</div>{/if}
    </div>
  </div>
{/if}

<style>
  .anchor {
    position: absolute;
    z-index: 1;
    pointer-events: none;
  }
  .ring {
    position: absolute;
    aspect-ratio: 1;
    border: 2px solid var(--ink);
    outline: 1px solid var(--panel);
    translate: -50% -50%;
  }
  .dot {
    border-radius: 50%;
  }
  [role='tooltip'] {
    position: absolute;
    inset: 12px auto auto 12px;
    width: max-content;
    max-width: 42vw;
    padding: 5px 9px;
    border-radius: 6px;
    font-size: 0.9rem;
    color: var(--panel);
    background: var(--ink);
    overflow-wrap: anywhere;
  }
  .leftward {
    inset-inline: auto 12px;
  }
  .upward {
    inset-block: auto 12px;
  }
</style>
