<script lang="ts">
  import { hashOf, type Address } from '../address.js';
  import { formatCount } from '../format.js';
  import type { Source } from '../source/source.js';
  import Minds from '../ui/Minds.svelte';
  import Notice from '../ui/Notice.svelte';
  import Status from '../ui/Status.svelte';
  import TopBar from '../ui/TopBar.svelte';
  import Ending from './Ending.svelte';
  import { followed } from './followed.svelte.js';
  import { Operator } from './operator.svelte.js';
  import Replay from './Replay.svelte';

  const { source, id, address }: { source: Source; id: string; address: Address } = $props();

  const detail = followed(
    () => source,
    () => id,
  );
  const run = $derived(detail.value);
  // svelte-ignore state_referenced_locally
  const operator = source.operates?.(id) ? new Operator() : undefined;
</script>

<TopBar title={run?.scenario ?? id} home={source.served ? hashOf({ run: '' }) : undefined}>
  {#if run}
    <p>
      <span>Seed {run.seed}</span>
      <Status status={operator?.value?.status === 'paused' ? 'paused' : run.status} />
      <Minds {run} />
      <span title={run.standing.statement.join(' ')}>
        {run.standing.validated ? 'Validation: see About' : 'Not validated'}
      </span>
      {#if run.parent}<span>Forked from {run.parent.id} at tick {formatCount(run.parent.tick)}</span>{/if}
    </p>
  {/if}
</TopBar>

<main>
  {#if run}
    <Ending {run} lost={detail.failure} />
    <Replay {source} {run} {address} {operator} />
  {:else if detail.failure}
    <Notice role="alert" title="The run could not be opened" detail={detail.failure} retry={detail.refresh} />
  {:else}
    <Notice title="Loading the run…" />
  {/if}
</main>

<style>
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 14px;
    color: var(--muted);
  }
  @media (width < 560px) {
    p {
      /* It may run on under the logo and the theme's button. */
      flex-basis: calc(100% + 66px);
      flex-shrink: 0;
      margin: 0 -36px 0 -30px;
      column-gap: 10px;
      font-size: var(--small);
    }
  }
  main {
    flex-direction: column;
    min-height: 0;
    overflow: visible;
  }
</style>
