<script lang="ts">
  import { minIndex, range, scaleLinear } from 'd3';
  import type { ClaimTree } from '../../../../engine/server/protocol.js';
  import { calledBy, formatCount } from '../../format.js';
  import { timeLabels } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import { heightsOf } from './shape.js';

  /** Who told whom, with time running to the right. `path` is the descent that stands out. */
  const { session, tree, path }: { session: Session; tree: ClaimTree; path: number[] } = $props();

  /** The earliest are drawn, since a parent comes before its children. */
  const MOST_DRAWN = 4_000;

  let width = $state(0);
  let pointed = $state<number>();
  const drawn = $derived(range(Math.min(MOST_DRAWN, tree.agents.length)));
  const height = $derived(Math.max(120, Math.min(280, 9 * drawn.length)));
  const heights = $derived(heightsOf(tree));
  const end = $derived(Math.min(session.run.ticks, Math.ceil(1.05 * (tree.ticks[drawn.length - 1] ?? 0))) || 1);
  const x = $derived(scaleLinear([0, end], [8, width - 12]));
  const pointOf = (at: number) => [x(tree.ticks[at]), 4 + (height - 28) * heights[at]];
  const dots = (all: number[]) => all.map((at) => `M${pointOf(at).join()}h0`).join('');
  const branches = (all: number[]) =>
    all
      .filter((at) => tree.parents[at] >= 0)
      .map((at) => {
        const [[x0, y0], [x1, y1]] = [pointOf(tree.parents[at]), pointOf(at)];
        return `M${x0} ${y0}C${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1} ${x1} ${y1}`;
      })
      .join('');
  const size = $derived(drawn.length > 300 ? 2.5 : 6);
  const now = $derived(Math.min(width, x(session.playback.tick)));
  const labels = $derived(
    timeLabels(session.run, ((width / 90) * session.run.ticks) / end).filter(({ tick }) => tick <= end),
  );

  const nearest = ({ offsetX, offsetY }: PointerEvent) =>
    minIndex(drawn, (at) => Math.hypot(pointOf(at)[0] - offsetX, pointOf(at)[1] - offsetY));

  function pick(event: PointerEvent) {
    const at = nearest(event);
    session.selected = tree.agents[at];
    session.playback.seek(Math.max(session.playback.tick, tree.ticks[at]));
  }
</script>

<div bind:clientWidth={width}>
  <svg
    {width}
    {height}
    role="img"
    aria-label="Who told whom, over time"
    onpointerup={pick}
    onpointermove={(event) => (pointed = nearest(event))}
    onpointerleave={() => (pointed = undefined)}
  >
    <path d={branches(drawn)} stroke="var(--edge)" />
    <path d={dots(drawn)} stroke="var(--accent)" stroke-width={size} />
    <rect x={now + size / 2} width={Math.max(0, width - now)} height={height - 20} fill="var(--panel)" opacity="0.6" />
    <path d="M{now} 0v{height - 20}" stroke="var(--muted)" />
    <path d={branches(path)} stroke="var(--ink)" stroke-width="1.75" />
    <path d={dots(path)} stroke="var(--ink)" stroke-width="7" />
    {#each labels as { tick, text } (tick)}<text x={x(tick)} y={height - 4} text-anchor="middle">{text}</text>{/each}
    {#if pointed !== undefined && pointed >= 0}
      {const [left, top] = $derived(pointOf(pointed))}
      <circle cx={left} cy={top} r="6" stroke="var(--ink)" />
      <text
        class="name"
        x={left + (left > width / 2 ? -10 : 10)}
        y={top + 4}
        text-anchor={left > width / 2 ? 'end' : 'start'}
      >
        {calledBy(tree.names, tree.agents[pointed])}
      </text>
    {/if}
  </svg>
  {#if tree.agents.length > MOST_DRAWN}<p class="aside">The first {formatCount(MOST_DRAWN)} are drawn.</p>{/if}
</div>

<style>
  div {
    margin-bottom: 12px;
  }
  svg {
    display: block;
    overflow: visible;
    fill: none;
    stroke-linecap: round;
    cursor: pointer;
  }
  svg > * {
    pointer-events: none;
  }
  text {
    font-size: 10.5px;
    fill: var(--muted);
  }
  .name {
    font-size: 12px;
    fill: var(--ink);
    paint-order: stroke;
    stroke: var(--panel);
    stroke-width: 4;
  }
</style>
