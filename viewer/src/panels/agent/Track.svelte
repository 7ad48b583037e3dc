<script lang="ts">
  import { extent, line, scaleLinear } from 'd3';
  import type { FieldListing } from '../../../../engine/server/protocol.js';
  import { formatValue } from '../../format.js';
  import { currentPalette } from '../../palette.js';
  import type { Session } from '../../run/session.svelte.js';
  import { coloursOf } from '../../world/colouring.js';

  /** One field of one agent over the run: a line for a number, and a strip in the world's colours for a category. */
  const {
    session,
    field,
    ticks,
    values,
  }: { session: Session; field: FieldListing; ticks: number[]; values: Float64Array } = $props();

  const x = $derived(scaleLinear([0, session.run.ticks || 1], [0, 100]));
  const [least = 0, most = 0] = $derived(extent(values) as (number | undefined)[]);
  const path = $derived.by(() => {
    const y = scaleLinear([least, most], [16, 2]);
    return line<number>((_, at) => x(ticks[at]), y).defined((value) => !Number.isNaN(value))(values);
  });
  const spells = $derived.by(() => {
    const starts = [...values.keys()].filter((at) => !Object.is(values[at], values[at - 1]));
    const colours = coloursOf(field, currentPalette());
    return starts.map((at, index) => {
      const [from, to] = [x(ticks[at]), x(ticks[starts[index + 1]] ?? session.run.ticks)];
      return { x: from, width: to - from, fill: colours[values[at]] ?? 'none' };
    });
  });
  const label = $derived(
    `${field.name} over time${field.type === 'number' ? `, from ${formatValue(least)} to ${formatValue(most)}` : ''}`,
  );

  function seek({ currentTarget, clientX }: PointerEvent & { currentTarget: SVGSVGElement }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    session.playback.seek(x.invert((100 * (clientX - left)) / width));
  }
</script>

<svg viewBox="0 0 100 18" preserveAspectRatio="none" role="img" onpointerdown={seek}>
  <title>{label}</title>
  {#if field.type === 'category'}
    {#each spells as spell, index (index)}<rect y="6" height="6" {...spell} />{/each}
  {:else}
    <path class="series" d={path} stroke={least === most ? 'var(--edge)' : currentPalette().categories[0]} />
  {/if}
  <path d="M{x(session.playback.tick)} 1v16" stroke="var(--muted)" />
</svg>

<style>
  svg {
    width: 100%;
    height: 18px;
    overflow: visible;
    cursor: pointer;
  }
  path {
    fill: none;
    vector-effect: non-scaling-stroke;
  }
  .series {
    stroke-width: 1.4;
  }
</style>
