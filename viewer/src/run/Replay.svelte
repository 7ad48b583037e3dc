<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { hashOf, type Address } from '../address.js';
  import Metrics from '../charts/Metrics.svelte';
  import { Playback } from '../timeline/playback.svelte.js';
  import Timeline from '../timeline/Timeline.svelte';
  import World from '../world/World.svelte';
  import { Feed } from './feed.svelte.js';

  /** `run` is read once: mount a new replay for another run. */
  const { run, address }: { run: RunDetail; address: Address } = $props();

  /** Safari refuses more than 100 changes of address in 30 seconds. */
  const ADDRESS_INTERVAL_MS = 350;

  const playback = untrack(() => new Playback(run.ticks));
  const feed = untrack(() => new Feed(run));
  let field = $derived(run.fields.find(({ name }) => name === address.field) ?? run.fields.at(0));

  $effect.pre(() => {
    const tick = address.tick ?? 0;
    untrack(() => playback.seek(tick));
  });

  const request = () => feed.request(playback.tick, field);
  $effect(request);

  $effect(() => {
    if (feed.failure) playback.pause();
  });

  const hash = $derived(hashOf({ run: run.id, tick: playback.tick, field: field?.name }));
  let addressTimer: number | undefined;
  $effect(() => {
    if (location.hash === hash) return;
    addressTimer ??= window.setTimeout(() => {
      addressTimer = undefined;
      history.replaceState(null, '', hash);
    }, ADDRESS_INTERVAL_MS);
  });

  onDestroy(() => {
    clearTimeout(addressTimer);
    playback.pause();
    feed.close();
  });
</script>

<main class={{ charted: run.series.length > 0 }}>
  <World {run} scene={feed.scene} failure={feed.failure} retry={request} bind:field />
  {#if run.series.length > 0}
    <Metrics {run} tick={playback.tick} seek={(tick) => playback.seek(tick)} />
  {/if}
</main>
<Timeline {playback} time={feed.scene?.frame.time ?? null} interventions={run.interventions} />

<style>
  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    gap: 12px;
    min-height: 0;
    padding: 0 var(--gutter) 12px;
  }
  @media (width >= 860px) {
    .charted {
      grid-template-columns: minmax(0, 1fr) clamp(320px, 33%, 560px);
    }
  }
  @media (width < 860px) {
    main {
      overflow-y: auto;
    }
    .charted {
      grid-template-rows: min(100vw + 90px, 560px) max-content;
    }
  }
</style>
