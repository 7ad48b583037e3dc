<script lang="ts">
  import type { Entry, Names } from '../../../../engine/server/protocol.js';
  import { formatBriefly, formatWhen } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import AgentLink from '../../ui/AgentLink.svelte';
  import Failure from '../../ui/Failure.svelte';
  import Deed from './Deed.svelte';
  import Line from './Line.svelte';

  /** One event of a list. `traceable` offers its causes. */
  const {
    session,
    entry,
    names,
    traceable = true,
  }: { session: Session; entry: Entry; names: Names; traceable?: boolean } = $props();

  const { source, run, playback } = $derived(session);
  let tracing = $state(false);
  const causes = new Latest(
    () => (tracing ? entry.id : undefined),
    (event) => source.read(run.id, 'causes', { event }),
  );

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
    {#if traceable && entry.cause !== null}
      <button class="link aside" aria-expanded={tracing} onclick={() => (tracing = !tracing)}>Causes</button>
    {/if}
  </div>
  {#if tracing}
    <div class="causes" role="group" aria-label="Causes">
      <Failure message={causes.failure} />
      {#each causes.value?.entries ?? [] as cause (cause.id)}
        <Line {session} entry={cause} names={causes.value!.names} traceable={false} />
      {/each}
    </div>
  {/if}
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
  .causes {
    grid-column: 1 / -1;
    margin-top: 4px;
    padding: 2px 10px;
    border-radius: var(--radius);
    background: var(--well);
  }
</style>
