<script lang="ts">
  import type { CampaignListing, Catalogue, RunListing, SweepListing } from '../../../engine/server/protocol.js';
  import { hashOf } from '../address.js';
  import { countOf, formatCount } from '../format.js';
  import Minds from '../ui/Minds.svelte';
  import Notice from '../ui/Notice.svelte';
  import Status from '../ui/Status.svelte';
  import Cards from './Cards.svelte';

  const { catalogue }: { catalogue: Catalogue } = $props();

  const sweepCard = ({ done, runs, scenario, ...sweep }: SweepListing) => ({
    ...{ ...sweep, href: hashOf({ sweep: sweep.id }) },
    about: `${done < runs ? `${formatCount(done)} of ` : ''}${countOf(runs, 'run')} of ${scenario}`,
  });
  const campaignCard = ({ kind, runs, ...campaign }: CampaignListing) => ({
    ...{ ...campaign, href: `api/campaigns/${encodeURIComponent(campaign.id)}` },
    about: `The report of this ${kind}, of ${countOf(runs, 'run')}`,
  });

  let filter = $state('');
  const settingsOf = ({ set }: RunListing) =>
    Object.entries(set)
      .map(([name, value]) => `${name} = ${value}`)
      .join(', ');
  const shown = $derived(
    catalogue.runs.filter((run) =>
      [run.id, run.scenario, run.status, settingsOf(run)].join(' ').toLowerCase().includes(filter.trim().toLowerCase()),
    ),
  );
</script>

{#if catalogue.runs.length + catalogue.sweeps.length + catalogue.campaigns.length + catalogue.unreadable.length === 0}
  <Notice title="No runs yet" detail="Make one with `populace run opinion`, and it will appear here." />
{:else}
  <section class="column">
    {#if catalogue.campaigns.length > 0}
      <h2>Audits and calibrations</h2>
      <Cards cards={catalogue.campaigns.map(campaignCard)} />
    {/if}
    {#if catalogue.sweeps.length > 0}
      <h2>{countOf(catalogue.sweeps.length, 'sweep')}</h2>
      <Cards cards={catalogue.sweeps.map(sweepCard)} />
    {/if}
    {#if catalogue.runs.length > 0}
      <div class="head">
        <h2>{countOf(catalogue.runs.length, 'run')}</h2>
        <input type="search" aria-label="Filter runs" placeholder="Filter" bind:value={filter} />
      </div>
      <table class="figures">
        <thead class="eyebrow">
          <tr>
            <th>Run</th><th>Seed</th><th>Status</th><th class="wide">Minds</th>
            <th class="wide number">Agents</th><th class="wide number">Ticks</th><th>Parent</th>
          </tr>
        </thead>
        <tbody>
          {#each shown as run (run.id)}
            <tr>
              <td>
                <a class="run" href={hashOf({ run: run.id })}>{run.scenario} <span class="aside">{run.id}</span></a>
                <div class="aside">{settingsOf(run)}</div>
              </td>
              <td>{run.seed}</td>
              <td><Status status={run.status} /></td>
              <td class="wide"><Minds {run} /></td>
              <td class="wide number">{formatCount(run.agents)}</td>
              <td class="wide number">{formatCount(run.ticks)}</td>
              <td class="aside">
                {#if !run.parent}
                  –
                {:else}
                  {#if catalogue.runs.some(({ id }) => id === run.parent?.id)}
                    <a class="parent" href={hashOf({ run: run.parent.id, tick: run.parent.tick })}>{run.parent.id}</a>
                  {:else}{run.parent.id}{/if}
                  at tick {formatCount(run.parent.tick)}
                {/if}
              </td>
            </tr>
          {:else}
            <tr><td colspan="7" class="aside">No run matches.</td></tr>
          {/each}
        </tbody>
      </table>
    {/if}
    {#if catalogue.unreadable.length > 0}
      <h3 class="eyebrow">Could not be read</h3>
      <ul class="aside">
        {#each catalogue.unreadable as { id, reason } (id)}<li><strong>{id}</strong>: {reason}</li>{/each}
      </ul>
    {/if}
  </section>
{/if}

<style>
  section {
    display: grid;
    gap: 14px;
    --measure: 1040px;
    padding-top: 32px;
  }
  .head {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }
  h2 {
    font-size: 1.4rem;
    font-weight: 620;
    letter-spacing: -0.015em;
  }
  table {
    border-collapse: collapse;
  }
  th,
  td {
    padding: 11px 10px;
    border-bottom: 1px solid var(--rule);
    font-weight: inherit;
    text-align: left;
  }
  td,
  li {
    overflow-wrap: anywhere;
  }
  .number {
    padding-right: 24px;
    text-align: right;
    white-space: nowrap;
  }
  tbody tr {
    position: relative;
  }
  tbody tr:hover {
    background: var(--well);
  }
  .run {
    font-weight: 600;
    color: var(--ink);
    text-decoration: none;
  }
  .run span {
    margin-left: 4px;
    font-weight: 400;
  }
  /* The whole row opens the run. */
  .run::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  .parent {
    position: relative;
    text-decoration: underline;
  }
  @media (width < 720px) {
    .wide {
      display: none;
    }
    .run span {
      display: block;
      margin: 0;
    }
  }
</style>
