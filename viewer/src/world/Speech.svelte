<script lang="ts">
  import type { Remark } from '../../../engine/server/protocol.js';
  import { boxAround, inSight, overlap, pointOf, radiusOf, type Box, type Marks, type View } from './marks.js';
  import { indexOf, nameOf, type Scene } from './scene.js';
  import { textWidth } from './words.js';

  interface Props {
    scene: Scene;
    /** Where agents are on screen, and where they will come to rest. Bubbles are fitted to the latter, so they hold still. */
    marks: Marks;
    resting: Marks;
    view: View;
    selected: number | undefined;
    playing: boolean;
  }
  const { scene, marks, resting, view, selected, playing }: Props = $props();

  /** In CSS pixels. Each bubble has this much of the crowd's area to itself, so that talk never hides the world. */
  const AREA_EACH = 90_000;
  const [WIDEST, LINE, MOST_LINES, PADDING] = [200, 16, 3, 9];

  /** During play, words stay long enough to be read. Paused, only those of the tick are shown. */
  const LINGER_MS = 2400;
  let earlier: (Remark & { until: number })[] = [];
  const heard = $derived.by(() => {
    const now = performance.now();
    const fresh = scene.speech.map((remark) => ({ ...remark, until: now + LINGER_MS }));
    const speakers = new Set(fresh.map(({ agent }) => agent));
    const lingering = earlier.filter(({ agent, until }) => playing && until > now && !speakers.has(agent));
    return (earlier = [...lingering, ...fresh]);
  });

  const bubbles = $derived.by(() => {
    const placed: { index: number; text: string; box: Box; shift: number; below: boolean }[] = [];
    const involved = ({ agent, to }: Remark) => (agent === selected ? 2 : +(to === selected));
    const spread = heard.length > 0 ? boxAround(resting.x, resting.y) : undefined;
    const area = Math.min(view.width * view.height, spread ? spread.width * spread.height * view.k ** 2 : 0);
    const lift = radiusOf(resting, view) + 7;
    for (const { agent, text } of heard.toSorted((a, b) => involved(b) - involved(a))) {
      if (placed.length >= Math.max(1, area / AREA_EACH)) break;
      const index = indexOf(scene.frame.ids, agent);
      const point = pointOf(resting, view, index);
      if (index === undefined || !point || !inSight(point, view) || placed.some((other) => other.index === index))
        continue;
      const length = textWidth(text.slice(0, 200), '12px');
      const inner = Math.min(WIDEST, Math.ceil(Math.max(length, textWidth(nameOf(scene, index), '600 11px'))) + 2);
      const lines = length < inner ? 1 : Math.min(MOST_LINES, Math.ceil((1.15 * length) / inner));
      const [width, height] = [inner + 2 * PADDING + 2, LINE * (lines + 1) + 12];
      const x = Math.max(2, Math.min(view.width - width - 2, point.x - width / 2));
      const box = [point.y - lift - height, point.y + lift]
        .map((y) => ({ x, y, width, height }))
        .find((box) => box.y >= 0 && box.y + height <= view.height && !placed.some((other) => overlap(other.box, box)));
      if (box) placed.push({ index, text, box, shift: point.x - x, below: box.y > point.y });
    }
    return placed.map((bubble) => ({ ...bubble, lift }));
  });
</script>

<ul aria-label="Speech">
  {#each bubbles as { index, text, box, shift, below, lift } (index)}
    {const { x, y } = $derived(pointOf(marks, view, index) ?? box)}
    <li
      class={['floating', { below }]}
      style:width="{box.width}px"
      style:translate="{x - shift}px {below ? `${y + lift}px` : `calc(${y - lift}px - 100%)`}"
      style:--tail="{Math.max(12, Math.min(box.width - 12, shift))}px"
    >
      <strong>{nameOf(scene, index)}</strong>
      <p dir="auto">{text}</p>
    </li>
  {/each}
</ul>

<style>
  li {
    position: absolute;
    inset: 0 auto auto 0;
    padding: 5px 9px;
    border-color: var(--edge);
    font-size: 12px;
    line-height: 16px;
    pointer-events: none;
  }
  li::after {
    content: '';
    position: absolute;
    bottom: -5px;
    left: calc(var(--tail) - 5px);
    width: 8px;
    height: 8px;
    border: solid var(--edge);
    border-width: 0 1px 1px 0;
    background: var(--panel);
    rotate: 45deg;
  }
  .below::after {
    top: -5px;
    rotate: 225deg;
  }
  strong {
    display: block;
    overflow: hidden;
    font-size: 11px;
    font-weight: 600;
    color: var(--muted);
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
    overflow-wrap: anywhere;
  }
</style>
