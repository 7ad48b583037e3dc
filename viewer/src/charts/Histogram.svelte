<script lang="ts">
  import { max, scaleBand } from 'd3';
  import { formatValue } from '../format.js';
  import Gridlines from './Gridlines.svelte';
  import type { Metric } from './metrics.js';
  import { CHARACTER_WIDTH, HEIGHT, RIGHT_MARGIN, valueAxis } from './plotArea.js';

  const { metric, width, sample }: { metric: Metric; width: number; sample: number } = $props();

  const axis = $derived(valueAxis(metric.lines, 'zero'));
  const bins = $derived(
    scaleBand(
      metric.lines.map(({ part }) => part ?? ''),
      [axis.left, width - RIGHT_MARGIN],
    ).padding(0.12),
  );
  const within = $derived(
    scaleBand(
      metric.lines.map(({ label }) => label),
      [0, bins.bandwidth()],
    ),
  );
  const labelled = $derived.by(() => {
    const room = CHARACTER_WIDTH * (max(bins.domain(), (bin) => bin.length) ?? 0) + 8;
    return bins.domain().filter((_, index) => index % Math.ceil(room / bins.step()) === 0);
  });
</script>

<svg {width} height={HEIGHT} role="img" aria-label="Histogram of {metric.name}">
  <Gridlines {axis} right={width - RIGHT_MARGIN} />
  {#each metric.lines as { values, part, label, colour }, index (index)}
    {const value = $derived(values[sample] ?? null)}
    {#if value !== null}
      <rect
        class="bar"
        x={bins(part ?? '')! + within(label)!}
        y={axis.y(Math.max(0, value))}
        width={within.bandwidth()}
        height={Math.abs(axis.y(0) - axis.y(value))}
        fill={metric.by === null ? 'var(--muted)' : colour}
      >
        <title>{label} {part}: {formatValue(value)}</title>
      </rect>
    {/if}
  {/each}
  {#each labelled as bin (bin)}
    <text x={bins(bin)! + bins.bandwidth() / 2} y={HEIGHT - 4} text-anchor="middle">{bin}</text>
  {/each}
</svg>
