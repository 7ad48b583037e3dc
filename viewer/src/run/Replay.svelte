<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { hashOf, type Address } from '../address.js';
  import Side from '../panels/Side.svelte';
  import type { Source } from '../source/source.js';
  import Timeline from '../timeline/Timeline.svelte';
  import type { Scene } from '../world/scene.js';
  import type { Operator } from './operator.svelte.js';
  import { Session } from './session.svelte.js';
  import Worlds from './Worlds.svelte';

  const { source, run, address, operator }: { source: Source; run: RunDetail; address: Address; operator?: Operator } =
    $props();

  /** Safari refuses more than 100 changes of address in 30 seconds. */
  const ADDRESS_INTERVAL_MS = 350;

  // svelte-ignore state_referenced_locally
  const session = new Session(source, () => run, operator);
  const { playback } = session;
  let shown = $state.raw<Scene>();

  $effect.pre(() => {
    const asked = address;
    untrack(() => session.go(asked));
  });

  const hash = $derived(hashOf(session.address));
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
  });
</script>

<div class={{ paired: session.pairing.runs }}>
  <Worlds {session} onshow={(scene) => (shown = scene)} />
  <Side {session} />
</div>
<Timeline {session} {shown} />

<style>
  div {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(350px, 32%, 560px);
    min-height: 0;
  }
  @media (width < 860px) {
    div {
      grid-template: max(340px, min(100vw + 130px, 88%)) max-content / minmax(0, 1fr);
      overflow-y: auto;
    }
    .paired {
      grid-template-rows: 860px max-content;
    }
  }
</style>
