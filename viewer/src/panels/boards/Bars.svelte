<script lang="ts">
  import { formatValue } from '../../format.js';

  /** Labelled bars on one scale, which ends at `most`. A `strong` one stands out. */
  interface Props {
    label: string;
    bars: { label: string; value: number; colour: string; strong?: boolean }[];
    most: number;
  }
  const { label, bars, most }: Props = $props();
</script>

<ul class="figures" aria-label={label}>
  {#each bars as { label, value, colour, strong }, at (at)}
    <li class={{ strong }} style:--share="{(100 * value) / (most || 1)}%" style:--colour={colour}>
      <span class="prose">{label}</span>
      <span>{formatValue(value)}</span>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    align-content: start;
    gap: 2px;
  }
  li {
    display: flex;
    justify-content: space-between;
    gap: 8px;
    padding: 2px 7px;
    border-radius: 3px;
    font-size: var(--small);
    background: linear-gradient(
      to right,
      color-mix(in srgb, var(--colour) 28%, transparent) var(--share),
      transparent 0
    );
  }
  .strong {
    font-weight: 650;
    box-shadow: inset 0 0 0 1px var(--muted);
  }
</style>
