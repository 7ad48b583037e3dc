<script lang="ts">
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount } from '../format.js';
  import { timeLabels } from '../moments.js';
  import type { Playback } from './playback.svelte.js';

  interface Props {
    run: RunDetail;
    playback: Playback;
    marks: { tick: number; name: string }[];
    moment: string | undefined;
  }
  const { run, playback, marks, moment }: Props = $props();

  /** In pixels: marks closer than this, and quiet stretches shorter, would be only clutter. */
  const MARK_ROOM = 10;
  const LEAST_STRETCH = 4;

  let width = $state(0);
  const pixels = (ticks: number) => (width * ticks) / (run.ticks || 1);
  const along = (ticks: number) => `${(100 * ticks) / (run.ticks || 1)}%`;
  const labels = $derived(timeLabels(run, Math.max(2, width / 110)));
  const stretches = $derived(playback.quiet.filter(([first, last]) => pixels(last - first + 1) >= LEAST_STRETCH));
  const spaced = $derived.by(() => {
    let free = 0;
    return marks.filter(({ tick }) => pixels(tick) >= free && (free = pixels(tick) + MARK_ROOM));
  });
</script>

<div class="scrubber">
  <div class="track" bind:clientWidth={width}>
    <div class="played" style:width={along(playback.tick)}></div>
    {#each stretches as [first, last] (first)}
      <div class="quiet" style:left={along(first - 1)} style:width={along(last - first + 1)}></div>
    {/each}
    {#each labels as { tick, text } (tick)}<span aria-hidden="true" style:left={along(tick)}>{text}</span>{/each}
    {#each spaced as { tick, name } (tick)}
      {const label = $derived(`${name} at tick ${formatCount(tick)}`)}
      <button aria-label={label} title={label} style:left={along(tick)} onclick={() => playback.seek(tick)}></button>
    {/each}
  </div>
  <input
    type="range"
    aria-label="Tick"
    aria-valuetext={moment && `${playback.tick}: ${moment}`}
    min="0"
    max={playback.last}
    disabled={playback.last === 0}
    bind:value={() => playback.tick, (tick) => tick !== playback.tick && playback.seek(tick)}
  />
</div>

<style>
  .scrubber {
    --thumb: 14px;
    position: relative;
    display: grid;
    align-items: center;
    height: 50px;
  }
  /* The thumb's centre stops half a thumb short of each end. */
  .track {
    position: absolute;
    inset: 23px calc(var(--thumb) / 2);
    border-radius: 2px;
    background: var(--edge);
  }
  .played {
    height: 100%;
    border-radius: inherit;
    background: var(--accent);
  }
  .quiet {
    position: absolute;
    top: 0;
    height: 100%;
    background: repeating-linear-gradient(to right, var(--panel) 0 3px, transparent 3px 5px);
  }
  span {
    position: absolute;
    top: 11px;
    font-size: 10.5px;
    color: var(--muted);
    white-space: nowrap;
    translate: -50%;
  }
  input {
    position: relative;
    width: 100%;
    height: 20px;
    margin: 0;
    border-radius: 10px;
    appearance: none;
    background: none;
    cursor: pointer;
  }
  input::-webkit-slider-thumb {
    width: var(--thumb);
    height: var(--thumb);
    border-radius: 50%;
    appearance: none;
    background: var(--accent);
    box-shadow: 0 0 0 2px var(--panel);
  }
  input::-moz-range-thumb {
    width: var(--thumb);
    height: var(--thumb);
    border: 0;
    border-radius: 50%;
    background: var(--accent);
    box-shadow: 0 0 0 2px var(--panel);
  }
  button {
    position: absolute;
    bottom: 12px;
    width: 16px;
    max-width: none;
    height: 16px;
    padding: 0;
    border: 0;
    background: none;
    translate: -50%;
  }
  button::after {
    content: '';
    position: absolute;
    inset: 9px 3px 0;
    background: var(--mark);
    clip-path: polygon(0 0, 100% 0, 50% 100%);
  }
</style>
