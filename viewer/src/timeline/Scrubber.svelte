<script lang="ts">
  import { groups } from 'd3';
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount } from '../format.js';
  import type { Playback } from './playback.svelte.js';

  const { playback, interventions }: { playback: Playback; interventions: RunDetail['interventions'] } = $props();

  const marks = $derived(
    groups(
      interventions.filter(({ tick }) => tick <= playback.last),
      ({ tick }) => tick,
    ),
  );
  const along = (tick: number) => `${(100 * tick) / (playback.last || 1)}%`;
</script>

<div class="scrubber">
  <div class="track">
    <div class="played" style:width={along(playback.tick)}></div>
    {#each marks as [tick, applied] (tick)}
      {const label = $derived(`${applied.map(({ name }) => name).join(', ')} at tick ${formatCount(tick)}`)}
      <button aria-label={label} title={label} style:left={along(tick)} onclick={() => playback.seek(tick)}></button>
    {/each}
  </div>
  <input
    type="range"
    aria-label="Tick"
    min="0"
    max={playback.last}
    disabled={playback.last === 0}
    bind:value={() => playback.tick, (tick) => playback.seek(tick)}
  />
</div>

<style>
  .scrubber {
    --thumb: 14px;
    position: relative;
    display: grid;
    align-items: center;
    height: 40px;
  }
  /* The thumb's centre stops half a thumb short of each end. */
  .track {
    position: absolute;
    inset: 18px calc(var(--thumb) / 2);
    border-radius: 2px;
    background: var(--rule);
  }
  .played {
    height: 100%;
    border-radius: inherit;
    background: var(--accent);
  }
  input {
    position: relative;
    width: 100%;
    height: 20px;
    margin: 0;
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
  }
  input::-moz-range-thumb {
    width: var(--thumb);
    height: var(--thumb);
    border: 0;
    border-radius: 50%;
    background: var(--accent);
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
    inset: 8px 3px 0;
    background: var(--mark);
    clip-path: polygon(0 0, 100% 0, 50% 100%);
  }
</style>
