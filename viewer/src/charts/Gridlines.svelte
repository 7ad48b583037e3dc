<script lang="ts">
  import { formatAxis } from '../format.js';
  import type { valueAxis } from './plotArea.js';

  const { axis, right }: { axis: ReturnType<typeof valueAxis>; right: number } = $props();
</script>

{#each axis.ticks as value (value)}
  {const y = $derived(Math.round(axis.y(value)) + 0.5)}
  <line x1={axis.left} x2={right} y1={y} y2={y} stroke="var(--rule)" />
  <text x={axis.left - 6} {y} dy="0.32em" text-anchor="end">{formatAxis(value)}</text>
{/each}
