<script lang="ts">
  import { bisectRight } from 'd3';
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount, formatValue } from '../format.js';
  import Histogram from './Histogram.svelte';
  import LineChart from './LineChart.svelte';
  import type { Metric } from './metrics.js';
  import { HEIGHT } from './plotArea.js';

  const { run, metric, tick, seek }: { run: RunDetail; metric: Metric; tick: number; seek: (tick: number) => void } =
    $props();

  let width = $state(0);

  /** The last sample at or before the tick; -1 if there is none. */
  const sample = $derived(bisectRight(run.sampled, tick) - 1);
  const lone = $derived(metric.type === 'lines' && metric.lines.length === 1 && metric.lines[0].label === '');
  // A histogram has a series for each bin of each group, but needs one entry for each group.
  const entries = $derived(
    [...new Map(metric.lines.map((line) => [line.label, line])).values()].filter(({ label }) => label),
  );
</script>

<figure aria-label={metric.name}>
  <figcaption>
    <span class="name">{metric.name}</span>
    {#if metric.by}<span class="aside">by {metric.by}</span>{/if}
    <span class="reading">
      {#if sample >= 0 && (run.sampled[sample] !== tick || metric.type === 'histogram')}
        <span class="aside">at tick {formatCount(run.sampled[sample])}</span>
      {/if}
      {#if lone}<span class="value">{formatValue(metric.lines[0].values[sample] ?? null)}</span>{/if}
    </span>
  </figcaption>
  <div class="plot" style:height="{HEIGHT}px" bind:clientWidth={width}>
    {#if width > 0 && metric.type === 'histogram'}
      <Histogram {metric} {width} {sample} />
    {:else if width > 0}
      <LineChart {run} {metric} {width} {tick} {sample} {seek} />
    {/if}
  </div>
  {#if entries.length > 0}
    <ul>
      {#each entries as { label, colour, dash, values } (label)}
        <li>
          <svg width="18" height="4" aria-hidden="true">
            <path d="M1 2h16" stroke={colour} stroke-dasharray={dash} />
          </svg>
          <span class="label" title={label}>{label}</span>
          {#if metric.type === 'lines'}<span class="value">{formatValue(values[sample] ?? null)}</span>{/if}
        </li>
      {/each}
    </ul>
  {/if}
</figure>

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 4px;
    padding: 10px 14px;
    border: 1px solid var(--rule);
    border-radius: 10px;
    background: var(--panel);
  }
  figcaption {
    display: flex;
    align-items: baseline;
    gap: 6px;
  }
  .name {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .aside {
    font-size: 0.9rem;
    color: var(--muted);
  }
  .reading {
    margin-left: auto;
    white-space: nowrap;
  }
  .value {
    font-weight: 600;
  }
  .plot {
    font-size: 11px;
    fill: var(--muted);
  }
  /* Fixed columns keep the legend still while its values change. */
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(130px, 1fr));
    gap: 0 8px;
    font-size: 0.9rem;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  li svg {
    flex: none;
    stroke-width: 2;
    stroke-linecap: round;
  }
  .label {
    overflow: hidden;
    color: var(--muted);
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
