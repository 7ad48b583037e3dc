<script lang="ts">
  import { addressOf } from './address.js';
  import { fetchRuns, messageOf } from './api.js';
  import Notice from './Notice.svelte';
  import RunPage from './run/RunPage.svelte';

  let address = $state.raw(addressOf(location.href));
  let listing = $state.raw(fetchRuns());
</script>

<svelte:window onhashchange={({ newURL }) => (address = addressOf(newURL))} />

{#await listing}
  <Notice title="Loading runs…" />
{:then runs}
  {#if runs.length === 0}
    <Notice title="No runs yet" detail="Run a scenario, then open the viewer on the file that it records." />
  {:else}
    <RunPage {runs} {address} />
  {/if}
{:catch error}
  <Notice
    role="alert"
    title="The runs could not be listed"
    detail={messageOf(error)}
    retry={() => (listing = fetchRuns())}
  />
{/await}
