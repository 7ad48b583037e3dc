<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Entry, Names } from '../../../../engine/server/protocol.js';
  import { formatBriefly, formatWhen } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import AgentLink from '../../ui/AgentLink.svelte';
  import Deed from './Deed.svelte';

  /** One event of a list. */
  const { session, entry, names, children }: { session: Session; entry: Entry; names: Names; children?: Snippet } =
    $props();

  const { run, playback } = $derived(session);

  function show() {
    playback.pause();
    playback.seek(entry.leadsTo);
    session.selected = entry.agent ?? session.selected;
  }
</script>

<div class={['line', { now: entry.leadsTo === playback.tick }]} data-event={entry.id}>
  <button
    class="link when figures"
    title="{formatWhen(run, entry)}, event {entry.id}. Show it in the world."
    onclick={show}
  >
    {formatBriefly(run, entry)}
  </button>
  <div>
    {#if entry.agent !== null}<span class="who"><AgentLink {session} id={entry.agent} {names} /></span>{/if}
    <Deed {session} {entry} {names} />
    {@render children?.()}
  </div>
</div>

<style>
  .line {
    display: grid;
    grid-template-columns: 3.3em minmax(0, 1fr);
    align-items: baseline;
    gap: 0 8px;
    padding: 4px 0;
  }
  .when {
    font-size: var(--small);
    color: var(--muted);
  }
  .now > .when {
    font-weight: 650;
    color: var(--ink);
  }
  .who {
    margin-right: 3px;
    font-weight: 520;
  }
</style>
