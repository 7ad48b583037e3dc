<script lang="ts">
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount } from '../format.js';
  import { steer } from './keys.js';
  import { SPEEDS, type Playback } from './playback.svelte.js';
  import Scrubber from './Scrubber.svelte';

  interface Props {
    playback: Playback;
    time: string | null;
    interventions: RunDetail['interventions'];
  }
  const { playback, time, interventions }: Props = $props();

  const still = $derived(playback.last === 0);
  const describe = (tick: number) => `Tick ${formatCount(tick)} of ${formatCount(playback.last)}`;
</script>

<svelte:window onkeydown={(event) => steer(playback, event)} />

{#snippet icon(path: string)}
  <svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg>
{/snippet}

<section aria-label="Timeline">
  <div class="transport">
    <button aria-label="Step back" title="Step back (←)" disabled={still} onclick={() => playback.step(-1)}>
      {@render icon('M3 3h2v10H3zM13 3v10L6 8z')}
    </button>
    <button
      class="play"
      aria-label={playback.playing ? 'Pause' : 'Play'}
      title="Play or pause (Space)"
      disabled={still}
      onclick={() => playback.toggle()}
    >
      {@render icon(playback.playing ? 'M3.5 2h3v12h-3zM9.5 2h3v12h-3z' : 'M4 2v12l10-6z')}
    </button>
    <button aria-label="Step forward" title="Step forward (→)" disabled={still} onclick={() => playback.step(1)}>
      {@render icon('M11 3h2v10h-2zM3 3v10l7-5z')}
    </button>
    <select
      aria-label="Speed"
      title="Ticks per second"
      disabled={still}
      bind:value={() => playback.speed, (speed) => playback.setSpeed(speed)}
    >
      {#each SPEEDS as speed (speed)}<option value={speed}>{formatCount(speed)}/s</option>{/each}
    </select>
  </div>
  <div class="scrubber"><Scrubber {playback} {interventions} /></div>
  <p style:min-width="{describe(playback.last).length}ch">
    <strong>{describe(playback.tick)}</strong>
    {#if time}<span class="time">{time}</span>{/if}
  </p>
</section>

<style>
  section {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 4px 20px;
    padding: 10px var(--gutter);
    border-top: 1px solid var(--rule);
    background: var(--panel);
  }
  .transport {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  button {
    display: grid;
    place-items: center;
    width: 32px;
    padding: 0;
  }
  .play {
    width: 40px;
    height: 40px;
    border: 0;
    border-radius: 50%;
    color: var(--panel);
    background: var(--ink);
  }
  svg {
    width: 16px;
    fill: currentColor;
  }
  .scrubber {
    flex: 1;
  }
  p {
    display: grid;
    text-align: right;
    line-height: 1.3;
  }
  strong {
    font-weight: 600;
  }
  .time {
    font-size: 0.9rem;
    color: var(--muted);
  }
  @media (width < 640px) {
    section {
      flex-wrap: wrap;
      column-gap: 8px;
      font-size: 0.93rem;
    }
    .scrubber {
      flex-basis: 100%;
      order: -1;
    }
  }
</style>
