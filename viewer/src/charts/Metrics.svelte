<script lang="ts">
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { currentPalette } from '../palette.js';
  import Chart from './Chart.svelte';
  import { metricsOf } from './metrics.js';

  const { run, tick, seek }: { run: RunDetail; tick: number; seek: (tick: number) => void } = $props();

  const metrics = $derived(metricsOf(run, currentPalette()));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
<section aria-label="Metrics" tabindex="0">
  {#each metrics as metric, index (index)}<Chart {run} {metric} {tick} {seek} />{/each}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr));
    grid-auto-rows: max-content;
    gap: 12px;
    overflow-y: auto;
    scrollbar-width: thin;
  }
</style>
