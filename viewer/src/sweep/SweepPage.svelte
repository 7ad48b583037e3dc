<script lang="ts">
  import type { SweepDetail } from '../../../engine/server/protocol.js';
  import { hashOf } from '../address.js';
  import { formatCount } from '../format.js';
  import { Latest } from '../source/latest.svelte.js';
  import { exchange, sweepPath } from '../source/server.js';
  import Notice from '../ui/Notice.svelte';
  import Status from '../ui/Status.svelte';
  import TopBar from '../ui/TopBar.svelte';
  import Explorer from './Explorer.svelte';
  import Save from './Save.svelte';

  const { id, figure }: { id: string; figure?: string } = $props();

  // A sweep that is not done may be growing, or may be resumed.
  const detail: Latest<string, SweepDetail> = new Latest(
    () => id,
    async (id, before?: SweepDetail) => {
      const now = await exchange<SweepDetail>(sweepPath(id, 'detail'));
      return before?.done === now.done && before.status === now.status ? before : now;
    },
  ).poll(2000, () => detail.value !== undefined && detail.value.status !== 'done');
  const sweep = $derived(detail.value);
</script>

<TopBar title={sweep?.name ?? id} home={hashOf({ run: '' })}>
  {#if sweep}
    <span class="aside">Sweep</span>
    <Status status={sweep.status} />
    {#if sweep.done < sweep.runs}
      <span class="aside figures">{formatCount(sweep.done)} of {formatCount(sweep.runs)} runs</span>
    {/if}
  {/if}
</TopBar>

<main>
  {#if sweep}
    <svelte:element this={'style'}>{sweep.style}</svelte:element>
    <article class="document column">
      {#if detail.failure}<p role="alert">{detail.failure}</p>{/if}
      <header>
        <p>{sweep.description ?? `A sweep of ${sweep.scenario}`}</p>
        <Save {id} format="html" label="Save the report" />
      </header>
      <Explorer {sweep} {figure} />
      <!-- eslint-disable svelte/no-at-html-tags -- the server has escaped all of the user's text -->
      <h2>The sweep</h2>
      {@html sweep.overview}
      <h2>Results</h2>
      {@html sweep.tables}
    </article>
  {:else if detail.failure}
    <Notice role="alert" title="The sweep could not be opened" detail={detail.failure} retry={detail.refresh} />
  {:else}
    <Notice title="Loading the sweep…" />
  {/if}
</main>

<style>
  main {
    /* The figure is drawn to its width, which a scrollbar must not change. */
    overflow-y: scroll;
  }
  article {
    --measure: 920px;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 24px;
    margin-bottom: 14px;
  }
  header p {
    flex: 1 1 20em;
    font-size: 1.15rem;
  }
</style>
