<script lang="ts">
  import { formatCount, formatValue } from '../format.js';
  import { shader, type Colouring, type Shades } from './colouring.js';

  interface Props {
    field: Colouring;
    colours: string[];
    shades: Shades;
    /** The entry whose agents stand out. */
    isolated: number | undefined;
  }
  let { field, colours, shades, isolated = $bindable() }: Props = $props();

  const MOST_ENTRIES = 60;

  const missing = $derived(colours.length - 1);
  const countWidth = $derived(`${formatCount(shades.shades.length).length}ch`);
</script>

{#snippet entry(label: string, index: number)}
  <li>
    <button
      class="plain"
      aria-pressed={isolated === index}
      onclick={() => (isolated = isolated === index ? undefined : index)}
    >
      <span class="swatch" style:background={colours[index]}></span>
      <span class="label clipped">{label}</span>
      <span class="count" style:min-width={countWidth}>{formatCount(shades.counts[index])}</span>
    </button>
  </li>
{/snippet}

<ul aria-label="Legend" class="figures">
  {#if field.type === 'category'}
    {#each field.labels.slice(0, MOST_ENTRIES) as label, index (index)}{@render entry(label, index)}{/each}
    {#if field.labels.length > MOST_ENTRIES}
      <li class="range aside">and {formatCount(field.labels.length - MOST_ENTRIES)} more</li>
    {/if}
  {:else if field.min === field.max && !shades.under && !shades.over}
    {@render entry(formatValue(field.min), shader(field)(field.min))}
  {:else}
    <li class="range">
      {shades.under ? '≤ ' : ''}{formatValue(field.min)}
      <span class="ramp" style:background="linear-gradient(to right, {colours.slice(0, missing).join()})"></span>
      {shades.over ? '≥ ' : ''}{formatValue(field.max)}
      {#if field.knee}<span class="aside">log scale</span>{/if}
    </li>
  {/if}
  {#if shades.counts[missing] > 0}{@render entry('missing', missing)}{/if}
</ul>

<style>
  ul {
    display: flex;
    flex: 1 1 14em;
    flex-wrap: wrap;
    max-height: 72px;
    margin-left: -6px;
    overflow-y: auto;
    font-size: var(--small);
  }
  button,
  .range {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 24px;
    padding: 0 6px;
    outline-offset: -2px;
  }
  .label {
    max-width: 18em;
    color: var(--ink);
  }
  .swatch {
    flex: none;
    width: 9px;
    height: 9px;
    border-radius: 50%;
  }
  .ramp {
    width: 140px;
    height: 7px;
    border-radius: 4px;
  }
  .count {
    text-align: left;
  }
</style>
