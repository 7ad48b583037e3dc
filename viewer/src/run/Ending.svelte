<script lang="ts">
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { formatCount } from '../format.js';

  /** `lost` says why a run in progress can no longer be followed. */
  const { run, lost }: { run: RunDetail; lost: string | undefined } = $props();

  const HOW = { failed: 'failed', stopped: 'was stopped', killed: 'was cut off', running: undefined, done: undefined };
  const how = $derived(HOW[run.status]);
</script>

{#if how || lost}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
  <p role="status" tabindex="0" class={{ failed: run.status === 'failed' }}>
    {#if how}
      <strong>This run {how} after tick {formatCount(run.ticks)}.</strong>
      {run.reason ?? ''}
    {:else}
      <strong>This run is no longer being followed.</strong>
      {lost}
    {/if}
  </p>
{/if}

<style>
  p {
    --tone: var(--mark);
    flex: none;
    max-height: 6em;
    padding: 8px var(--gutter);
    border-bottom: 1px solid var(--rule);
    overflow-y: auto;
    background: color-mix(in srgb, var(--tone) 7%, var(--panel));
    overflow-wrap: anywhere;
  }
  .failed {
    --tone: var(--alarm);
  }
  strong {
    color: var(--tone);
  }
</style>
