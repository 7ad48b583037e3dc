<script lang="ts">
  import { extent } from 'd3';
  import type { FieldListing, Frame } from '../../../engine/server/protocol.js';
  import { formatCount, formatValue } from '../format.js';
  import type { Colouring } from './colouring.js';

  const { field, values, colouring }: { field: FieldListing; values: Frame['values']; colouring: Colouring } = $props();

  const counts = $derived.by(() => {
    const { colours, indexOf } = colouring;
    const counts = new Uint32Array(colours.length);
    for (const value of values) counts[indexOf(value)]++;
    return counts;
  });
  const missing = $derived(colouring.indexOf(null));
  const countWidth = $derived(`${formatCount(values.length).length}ch`);
</script>

{#snippet entry(label: string, index: number)}
  <li>
    <span class="swatch" style:background={colouring.colours[index]}></span>
    {label}
    <span class="count" style:min-width={countWidth}>{formatCount(counts[index])}</span>
  </li>
{/snippet}

<ul aria-label="Legend">
  {#if field.type === 'category'}
    {#each field.labels as label, index (index)}{@render entry(label, index)}{/each}
  {:else}
    {const [least, most] = $derived(extent(values, (value) => value))}
    <li>
      {least !== undefined && least < field.min ? '≤ ' : ''}{formatValue(field.min)}
      <span class="ramp" style:background="linear-gradient(to right, {colouring.colours.slice(0, missing).join()})"
      ></span>
      {most !== undefined && most > field.max ? '≥ ' : ''}{formatValue(field.max)}
    </li>
  {/if}
  {#if counts[missing] > 0}{@render entry('missing', missing)}{/if}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 14px;
    max-height: 4.8em;
    overflow-y: auto;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  .swatch {
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 50%;
  }
  .ramp {
    width: 140px;
    height: 8px;
    border-radius: 4px;
  }
  .count {
    color: var(--muted);
    white-space: nowrap;
  }
</style>
