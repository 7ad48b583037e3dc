<script lang="ts">
  import { bisectRight } from 'd3';
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount, formatValue } from '../format.js';
  import { messageOf, type Source } from '../source/source.js';
  import { download } from '../ui/download.js';
  import Histogram from './Histogram.svelte';
  import LineChart from './LineChart.svelte';
  import type { Metric } from './metrics.js';
  import { HEIGHT } from './plotArea.js';
  import { standalone } from './standalone.js';

  interface Props {
    source: Source;
    run: RunDetail;
    metric: Metric;
    tick: number;
    seek: (tick: number) => void;
  }
  const { source, run, metric, tick, seek }: Props = $props();

  let width = $state(0);
  let plot: HTMLElement;
  let failure = $state<string>();

  /** The last sample at or before the tick; -1 if there is none. */
  const sample = $derived(bisectRight(run.sampled, tick) - 1);
  const lone = $derived(metric.type === 'lines' && metric.lines.length === 1 && metric.lines[0].label === '');
  // A histogram has a series for each bin of each group, but needs one entry for each group.
  const entries = $derived(
    [...new Map(metric.lines.map((line) => [line.label, line])).values()].filter(({ label }) => label),
  );

  async function saveCsv() {
    try {
      download(`${run.id}-${metric.name}.csv`, 'text/csv', await source.read(run.id, 'csv', { metric: metric.name }));
      failure = undefined;
    } catch (error) {
      failure = messageOf(error);
    }
  }

  function saveSvg() {
    const when = metric.type === 'histogram' ? ` at tick ${formatCount(run.sampled[sample])}` : '';
    const title = `${metric.name}${metric.by ? ` by ${metric.by}` : ''}${when}`;
    download(`${run.id}-${metric.name}.svg`, 'image/svg+xml', standalone(plot.querySelector('svg')!, title, entries));
  }
</script>

<figure class="figures" aria-label={metric.name}>
  <figcaption>
    <span class="name">{metric.name}</span>
    {#if metric.by}<span class="aside by" title={metric.by}>by {metric.by}</span>{/if}
    <span class="files">
      <button class="plain" aria-label="Download {metric.name} as CSV" onclick={saveCsv}>CSV</button>
      <button class="plain" aria-label="Download {metric.name} as SVG" onclick={saveSvg}>SVG</button>
    </span>
    <span class="reading">
      {#if sample >= 0 && (run.sampled[sample] !== tick || metric.type === 'histogram')}
        <span class="aside">at tick {formatCount(run.sampled[sample])}</span>
      {/if}
      {#if lone}<span class="value">{formatValue(metric.lines[0].values[sample] ?? null)}</span>{/if}
    </span>
  </figcaption>
  {#if failure}<p role="alert" class="aside">{failure}</p>{/if}
  <div class="plot" bind:this={plot} style:height="{HEIGHT}px" bind:clientWidth={width}>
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
    padding: 12px 0 14px;
    border-bottom: 1px solid var(--rule);
  }
  .files {
    display: flex;
    font-size: 0.78rem;
  }
  .files button {
    height: 24px;
    padding: 0 5px;
  }
  @media (hover: hover) {
    figure:not(:hover, :focus-within) .files {
      opacity: 0;
    }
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
  .by {
    flex: 0 1000 auto;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .reading {
    margin-left: auto;
    white-space: nowrap;
  }
  .value {
    font-weight: 600;
  }
  .plot {
    font-size: 10.5px;
    fill: var(--muted);
  }
  /* Fixed columns keep the legend still while its values change. */
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(130px, 1fr));
    gap: 0 16px;
    font-size: var(--small);
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  li .value {
    margin-left: auto;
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
