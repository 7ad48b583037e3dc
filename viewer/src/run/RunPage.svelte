<script lang="ts">
  import type { RunListing } from '../../../engine/server/protocol.js';
  import type { Address } from '../address.js';
  import { fetchRun, messageOf } from '../api.js';
  import Notice from '../Notice.svelte';
  import Header from './Header.svelte';
  import Replay from './Replay.svelte';

  const { runs, address }: { runs: RunListing[]; address: Address } = $props();

  const id = $derived(address.run ?? runs[0].id);
  let detail = $derived(fetchRun(id));
  // The header outlives each load, so that the chooser keeps the keyboard's focus.
  let loaded = $state.raw<Awaited<typeof detail>>();
  const shown = $derived(loaded?.id === id ? loaded : undefined);

  $effect(() => {
    const asked = detail;
    asked.then(
      (run) => asked === detail && (loaded = run),
      () => (loaded = undefined),
    );
  });
</script>

<Header {runs} run={shown ?? runs.find((run) => run.id === id)} description={shown?.description} />

{#key detail}
  {#await detail}
    <Notice title="Loading the run…" />
  {:then run}
    <Replay {run} {address} />
  {:catch error}
    <Notice
      role="alert"
      title="The run could not be opened"
      detail={messageOf(error)}
      retry={() => (detail = fetchRun(id))}
    />
  {/await}
{/key}
