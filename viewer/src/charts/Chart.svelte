<script lang="ts">
  import { formatCount, formatValue } from '../format.js';
  import type { Session } from '../run/session.svelte.js';
  import { Attempt } from '../source/attempt.svelte.js';
  import { download } from '../ui/download.js';
  import Failure from '../ui/Failure.svelte';
  import Histogram from './Histogram.svelte';
  import LineChart from './LineChart.svelte';
  import { sampleAt, type Metric } from './metrics.js';
  import { standalone } from './standalone.js';

  const { session, metric }: { session: Session; metric: Metric } = $props();

  const { source, run, playback } = $derived(session);
  const saving = new Attempt();
  let figure: HTMLElement;

  const sample = $derived(sampleAt(run, playback.tick));
  const lone = $derived(metric.type === 'lines' && metric.lines.length === 1 && metric.lines[0].label === '');
  // A histogram has a series for each bin of each group, but needs one entry for each group.
  const entries = $derived(
    [...new Map(metric.lines.map((line) => [line.label, line])).values()].filter(({ label }) => label),
  );

  async function saveCsv() {
    download(`${run.id}-${metric.name}.csv`, 'text/csv', await source.read(run.id, 'csv', { metric: metric.name }));
  }

  function saveSvg() {
    const when = metric.type === 'histogram' ? ` at tick ${formatCount(run.sampled[sample])}` : '';
    const title = `${metric.name}${metric.by ? ` by ${metric.by}` : ''}${when}`;
    download(`${run.id}-${metric.name}.svg`, 'image/svg+xml', standalone(figure.querySelector('svg')!, title, entries));
  }
</script>

<figure class="figures stack" aria-label={metric.name} bind:this={figure}>
  <figcaption>
    <b class="name">{metric.name}</b>
    {#if metric.by}<span class="aside by clipped" title={metric.by}>by {metric.by}</span>{/if}
    <span class="files">
      <button class="plain" aria-label="Download {metric.name} as CSV" onclick={() => saving.run(saveCsv)}>CSV</button>
      <button class="plain" aria-label="Download {metric.name} as SVG" onclick={saveSvg}>SVG</button>
    </span>
    <span class="reading">
      {#if sample >= 0 && (run.sampled[sample] !== playback.tick || metric.type === 'histogram')}
        <span class="aside">at tick {formatCount(run.sampled[sample])}</span>
      {/if}
      {#if lone}<b class="value">{formatValue(metric.lines[0].values[sample] ?? null)}</b>{/if}
    </span>
  </figcaption>
  <Failure message={saving.failure} />
  {#if metric.type === 'histogram'}
    <Histogram {metric} {sample} />
  {:else}
    <LineChart {run} {playback} name={metric.name} lines={metric.lines} />
  {/if}
  {#if entries.length > 0}
    <ul>
      {#each entries as { label, colour, dash, values } (label)}
        <li>
          <svg width="18" height="4" aria-hidden="true">
            <path d="M1 2h16" stroke={colour} stroke-dasharray={dash} />
          </svg>
          <span class="label clipped" title={label}>{label}</span>
          {#if metric.type === 'lines'}<b class="value">{formatValue(values[sample] ?? null)}</b>{/if}
        </li>
      {/each}
    </ul>
  {/if}
</figure>

<style>
  figure {
    align-content: start;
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
    overflow-wrap: anywhere;
  }
  .by {
    flex: 0 1000 auto;
  }
  .reading {
    margin-left: auto;
    white-space: nowrap;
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
    color: var(--muted);
  }
</style>
