<script lang="ts">
  import { addressOf } from './address.js';
  import RunList from './list/RunList.svelte';
  import RunPage from './run/RunPage.svelte';
  import { Latest } from './source/latest.svelte.js';
  import type { Source } from './source/source.js';
  import Notice from './ui/Notice.svelte';
  import TopBar from './ui/TopBar.svelte';

  const { source }: { source: Source } = $props();

  let address = $state.raw(addressOf(location.href));
  const listing = new Latest(
    () => (address.run ? undefined : address),
    async ({ run }) => {
      const catalogue = await source.runs();
      if (run === undefined && catalogue.runs.length === 1 && catalogue.unreadable.length === 0)
        address = { ...address, run: catalogue.runs[0].id };
      return catalogue;
    },
  ).poll(2000, () => source.live && !address.run);
</script>

<svelte:window onhashchange={() => (address = addressOf(location.href))} />

{#if address.run}
  {#key address.run}<RunPage {source} id={address.run} {address} />{/key}
{:else}
  <TopBar title="Populace" />
  <main>
    {#if listing.failure}
      <Notice role="alert" title="The runs could not be listed" detail={listing.failure} retry={listing.refresh} />
    {:else if listing.value}
      <RunList catalogue={listing.value} />
    {:else}
      <Notice title="Loading runs…" />
    {/if}
  </main>
{/if}

<style>
  main {
    display: flex;
    flex: 1;
    overflow-y: auto;
  }
</style>
