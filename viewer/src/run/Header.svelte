<script lang="ts">
  import type { RunListing } from '../../../engine/server/protocol.js';
  import { hashOf } from '../address.js';

  interface Props {
    runs: RunListing[];
    run: RunListing | undefined;
    description: string | null | undefined;
  }
  const { runs, run, description }: Props = $props();
</script>

<svelte:head><title>{run ? `${run.scenario} · Populace` : 'Populace'}</title></svelte:head>

<header>
  <div class="identity">
    <h1>{run?.scenario ?? 'Populace'}</h1>
    {#if run}
      <span>Seed {run.seed}</span>
      <span class="status {run.status}">{run.status}</span>
    {/if}
  </div>
  {#if runs.length > 1 || !run}
    <select
      aria-label="Run"
      value={run?.id ?? ''}
      onchange={(event) => (location.hash = hashOf({ run: event.currentTarget.value }))}
    >
      {#if !run}<option value="" disabled>Choose a run</option>{/if}
      {#each runs as { id, scenario, seed, status } (id)}
        <option value={id}>{id} · {scenario}, seed {seed}{status === 'done' ? '' : ` (${status})`}</option>
      {/each}
    </select>
  {/if}
  {#if description}<p>{description}</p>{/if}
  {#if run?.reason && (run.status === 'failed' || run.status === 'stopped')}
    <p class="reason {run.status}">{run.reason}</p>
  {/if}
</header>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 4px 16px;
    padding: 14px var(--gutter) 12px;
    overflow-wrap: anywhere;
  }
  .identity {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 14px;
    color: var(--muted);
  }
  h1 {
    font-size: 1.4rem;
    font-weight: 600;
    letter-spacing: -0.01em;
    color: var(--ink);
  }
  select {
    max-width: min(100%, 22rem);
    text-overflow: ellipsis;
  }
  p {
    flex-basis: 100%;
    max-height: 6em;
    overflow-y: auto;
    color: var(--muted);
  }
  .status {
    text-transform: capitalize;
  }
  .status::before {
    content: '';
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 6px;
    border-radius: 50%;
    background: currentColor;
  }
  .reason {
    padding-left: 10px;
    border-left: 2px solid;
    white-space: pre-wrap;
  }
  .running {
    color: var(--accent);
  }
  .stopped {
    color: var(--mark);
  }
  .failed {
    color: var(--alarm);
  }
</style>
