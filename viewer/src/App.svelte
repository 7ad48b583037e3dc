<script lang="ts">
  import { addressOf } from './address.js';
  import RunList from './list/RunList.svelte';
  import RunPage from './run/RunPage.svelte';
  import { Latest } from './source/latest.svelte.js';
  import type { Source } from './source/source.js';
  import SweepPage from './sweep/SweepPage.svelte';
  import Notice from './ui/Notice.svelte';
  import TopBar from './ui/TopBar.svelte';

  const { source }: { source: Source } = $props();

  let address = $state.raw(addressOf(location.href));
  const isList = $derived(!address.run && !address.sweep);
  const listing = new Latest(
    () => (isList ? address : undefined),
    async ({ run }) => {
      const catalogue = await source.runs();
      const { runs, sweeps, campaigns, unreadable } = catalogue;
      if (run === undefined && runs.length + sweeps.length === 1 && campaigns.length + unreadable.length === 0)
        address = { ...address, run: runs.at(0)?.id, sweep: sweeps.at(0)?.id };
      return catalogue;
    },
  ).poll(2000, () => source.served && isList);
</script>

<svelte:window onhashchange={() => (address = addressOf(location.href))} />

{#if address.run}
  {#key address.run}<RunPage {source} id={address.run} {address} />{/key}
{:else if address.sweep}
  {#key address.sweep}<SweepPage id={address.sweep} figure={address.figure} />{/key}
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
