<script lang="ts">
  import type { Remark } from '../../../engine/server/protocol.js';
  import { placeBubble, type Bubble, type Obstacle } from './bubbles.js';
  import { boxAround, inSight, pointOf, radiusOf, type Box, type Marks, type View } from './marks.js';
  import { indexOf, nameOf, type Scene } from './scene.js';
  import { textWidth } from './words.js';

  interface Props {
    scene: Scene;
    /** Where agents are on screen, and where they will come to rest. Bubbles are placed by the latter. */
    marks: Marks;
    resting: Marks;
    view: View;
    selected: number | undefined;
    playing: boolean;
  }
  const { scene, marks, resting, view, selected, playing }: Props = $props();

  /** In CSS pixels. Each bubble has this much of the crowd's area to itself, so that talk never hides the world. */
  const AREA_EACH = 90_000;
  /** In a larger crowd, bubbles keep off an even sample. */
  const MOST_AVOIDED = 300;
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

  /** The agents in sight and, counting for less, the room for a name under each. */
  function crowd(): Obstacle[] {
    const reach = radiusOf(resting, view) + 3;
    const seen = [];
    for (let index = 0; index < resting.ids.length; index++) {
      const point = pointOf(resting, view, index);
      if (point && inSight(point, view)) seen.push(index);
    }
    const stride = Math.ceil(seen.length / MOST_AVOIDED);
    return seen
      .filter((_, at) => at % stride === 0)
      .flatMap((index) => {
        const { x, y } = pointOf(resting, view, index)!;
        const dot = { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach, cost: 20 };
        return scene.names ? [dot, { x: x - 20, y: y + reach, width: 40, height: 12, cost: 1 }] : dot;
      });
  }

  let spots: Record<number, number> = {};
  const bubbles = $derived.by(() => {
    if (heard.length === 0) return [];
    const placed: (Remark & Bubble & { index: number })[] = [];
    const involved = ({ agent, to }: Remark) => (agent === selected ? 2 : +(to === selected));
    const spread = boxAround(resting.x, resting.y);
    const area = Math.min(view.width * view.height, spread ? spread.width * spread.height * view.k ** 2 : 0);
    const obstacles = crowd();
    for (const remark of heard.toSorted((a, b) => involved(b) - involved(a))) {
      const { agent, text } = remark;
      if (placed.length >= Math.max(1, area / AREA_EACH)) break;
      const index = indexOf(scene.frame.ids, agent);
      const point = pointOf(resting, view, index);
      if (index === undefined || !point || !inSight(point, view) || placed.some((other) => other.index === index))
        continue;
      const length = textWidth(text.slice(0, 200), '12px');
      const inner = Math.min(WIDEST, Math.ceil(Math.max(length, textWidth(nameOf(scene, index), '600 11px'))) + 2);
      const lines = length < inner ? 1 : Math.min(MOST_LINES, Math.ceil((1.15 * length) / inner));
      const size = { width: inner + 2 * PADDING + 2, height: LINE * (lines + 1) + 12 };
      const bubble = placeBubble(point, size, { view, obstacles, taken: placed.map(({ box }) => box) }, spots[agent]);
      if (bubble) placed.push({ ...remark, ...bubble, index });
    }
    spots = Object.fromEntries(placed.map(({ agent, spot }) => [agent, spot]));
    return placed;
  });

  /** From a speaker's rim to a little way inside its bubble, which hides the end. */
  function leader(index: number, box: Box): string | undefined {
    const from = pointOf(marks, view, index);
    if (!from) return undefined;
    const x = Math.max(box.x + 14, Math.min(box.x + box.width - 14, from.x));
    const y = Math.max(box.y + 14, Math.min(box.y + box.height - 14, from.y));
    const rim = radiusOf(marks, view) / Math.hypot(x - from.x, y - from.y);
    return `M${from.x + rim * (x - from.x)} ${from.y + rim * (y - from.y)}L${x} ${y}`;
  }
</script>

<svg aria-hidden="true">
  {#each bubbles as { index, box } (index)}<path d={leader(index, box)} />{/each}
</svg>
<ul aria-label="Speech">
  {#each bubbles as { index, text, box } (index)}
    <li class="floating" style:width="{box.width}px" style:translate="{box.x}px calc({box.y + box.height / 2}px - 50%)">
      <strong class="clipped">{nameOf(scene, index)}</strong>
      <p dir="auto">{text}</p>
    </li>
  {/each}
</ul>

<style>
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    stroke: var(--muted);
    pointer-events: none;
  }
  li {
    position: absolute;
    inset: 0 auto auto 0;
    padding: 5px 9px;
    border-color: var(--edge);
    font-size: 12px;
    line-height: 16px;
    pointer-events: none;
  }
  strong {
    display: block;
    font-size: 11px;
    color: var(--muted);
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
