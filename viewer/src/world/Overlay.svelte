<script lang="ts">
  import type { Backdrop } from './drawings/drawing.js';
  import type { Highlight } from './highlight.js';
  import { boxOn, inSight, overlap, pointOf, radiusOf, type Box, type Marks, type Point, type View } from './marks.js';
  import { indexOf, type Scene } from './scene.js';
  import { textWidth } from './words.js';

  interface Props {
    scene: Scene;
    marks: Marks;
    view: View;
    backdrop: Backdrop;
    highlight: Highlight | undefined;
    /** Indices into the frame. */
    chosen: number | undefined;
    hovered: number | undefined;
    /** Where time runs across the picture. */
    past: Box | undefined;
  }
  const { scene, marks, view, backdrop, highlight, chosen, hovered, past }: Props = $props();

  const MOST_NAMED = 60;
  const MOST_LINES = 2000;

  const radius = $derived(radiusOf(marks, view));
  const labels = $derived(backdrop.labels?.(view) ?? []);
  const ties = $derived(scene.ties);
  const at = (index: number | undefined) => pointOf(marks, view, index);

  const tied = $derived.by(() => {
    const others: number[] = [];
    const pairs = ties?.pairs ?? new Int32Array();
    if (chosen === undefined) return others;
    for (let end = pairs.indexOf(chosen); end >= 0 && others.length < MOST_LINES; end = pairs.indexOf(chosen, end + 1))
      others.push(pairs[end ^ 1]);
    return others;
  });

  /** A line between two agents' rims, with a head if asked for. */
  function line(from: Point | undefined, to: Point | undefined, head = 0): string {
    const length = from && to ? Math.hypot(to.x - from.x, to.y - from.y) : 0;
    if (!from || !to || length <= 2 * radius + 2) return '';
    const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
    const [x, y] = [to.x - dx * (radius + 1), to.y - dy * (radius + 1)];
    const barb = (side: number) => `M${x} ${y}l${-head * (dx + side * dy)} ${-head * (dy - side * dx)}`;
    return `M${from.x + dx * radius} ${from.y + dy * radius}L${x} ${y}${head ? barb(0.5) + barb(-0.5) : ''}`;
  }
  const between = (from: number, to: number | null, head?: number) =>
    line(at(indexOf(marks.ids, from)), at(indexOf(marks.ids, to)), head);

  /** Agents are named while few are in sight, each where its name covers no other, nor that of a place. */
  const named = $derived.by(() => {
    const { names } = scene;
    if (!names || past || radius < 3.5) return [];
    const seen = [];
    for (let index = 0; index < names.length && seen.length <= MOST_NAMED; index++) {
      const point = at(index);
      if (point && inSight(point, view)) seen.push({ index, ...point });
    }
    if (seen.length > MOST_NAMED) return [];
    const taken: Box[] = seen.map(({ x, y }) => ({
      x: x - radius,
      y: y - radius,
      width: 2 * radius,
      height: 2 * radius,
    }));
    taken.push(...labels.flatMap(({ box }) => box ?? []));
    return seen.flatMap(({ index, x, y }) => {
      const text = (names[index] ?? '').split(' ')[0].slice(0, 16);
      const width = textWidth(text, '10.5px');
      const box = { x: x - width / 2, y: y + radius + 2, width, height: 11 };
      if (taken.some((other) => overlap(other, box))) return [];
      taken.push(box);
      return { index, text, x, y: box.y + 9 };
    });
  });
</script>

{#snippet ring(index: number | undefined, style: string)}
  {const point = $derived(at(index))}
  {#if point}
    {const reach = $derived(Math.max(radius, 3) + (marks.shape === 'cell' ? 1 : 3))}
    {const shape = $derived({
      x: point.x - reach,
      y: point.y - reach,
      width: 2 * reach,
      height: 2 * reach,
      rx: marks.shape === 'cell' ? 2 : reach,
    })}
    <rect class="halo" {...shape} />
    <rect class={style} {...shape} />
  {/if}
{/snippet}

<svg aria-hidden="true">
  {#if past}
    {const { x, y, width, height } = $derived(boxOn(past, view))}
    {const now = $derived(x + (width * scene.tick) / (scene.run.ticks || 1))}
    <rect class="future" x={now} {y} width={Math.max(0, x + width - now + 1)} {height} />
    <path class="now" d="M{now} {y - 4}v{height + 8}" />
  {/if}
  {#each labels as { x, y, text, anchor, style }, index (index)}
    <text class={style} {x} {y} text-anchor={anchor}>{text}</text>
  {/each}
  <path class="ties" d={tied.map((other) => line(at(chosen), at(other))).join('')} />
  <path
    class="talk"
    d={scene.speech
      .slice(0, MOST_NAMED)
      .map(({ agent, to }) => between(agent, to))
      .join('')}
  />
  <path
    class="links"
    d={highlight?.links
      ?.slice(0, MOST_LINES)
      .map(([from, to]) => between(from, to, 6))
      .join('')}
  />
  {#each named as { index, text, x, y } (index)}<text class="name" {x} {y} text-anchor="middle">{text}</text>{/each}
  {@render ring(hovered, 'hovered')}
  {@render ring(chosen, 'chosen')}
</svg>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: none;
    stroke-linecap: round;
    stroke-linejoin: round;
    pointer-events: none;
    user-select: none;
  }
  text {
    font-size: 10.5px;
    fill: var(--muted);
  }
  .place,
  .name {
    paint-order: stroke;
    stroke: color-mix(in srgb, var(--page) 75%, transparent);
    stroke-width: 2.5;
  }
  .place {
    font-size: 11px;
    font-weight: 600;
  }
  .room {
    font-size: 10px;
  }
  .name {
    fill: var(--ink);
  }
  .future {
    fill: var(--page);
    opacity: 0.55;
  }
  .now,
  .ties {
    stroke: var(--ink);
    opacity: 0.7;
  }
  .talk {
    stroke: var(--muted);
    stroke-dasharray: 1 3;
  }
  .links {
    stroke: var(--ink);
    stroke-width: 1.5;
  }
  .halo {
    stroke: var(--page);
    stroke-width: 4;
  }
  .hovered {
    stroke: var(--muted);
    stroke-width: 1.5;
  }
  .chosen {
    stroke: var(--ink);
    stroke-width: 2;
  }
</style>
