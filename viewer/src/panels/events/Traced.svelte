<script lang="ts">
  import type { Entry, Names } from '../../../../engine/server/protocol.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import Line from './Line.svelte';

  /** An event that offers its causes. */
  const { session, entry, names }: { session: Session; entry: Entry; names: Names } = $props();

  let tracing = $state(false);
  const causes = new Latest(
    () => (tracing ? entry.id : undefined),
    (event) => session.source.read(session.run.id, 'causes', { event }),
  );
</script>

<Line {session} {entry} {names}>
  {#if entry.cause !== null}
    <button class="link aside" aria-expanded={tracing} onclick={() => (tracing = !tracing)}>Causes</button>
  {/if}
</Line>
{#if tracing}
  <div role="group" aria-label="Causes">
    <Failure message={causes.failure} />
    {#each causes.value?.entries ?? [] as cause (cause.id)}<Line
        {session}
        entry={cause}
        names={causes.value!.names}
      />{/each}
  </div>
{/if}

<style>
  div {
    margin-bottom: 4px;
    padding: 2px 10px;
    border-radius: var(--radius);
    background: var(--well);
  }
</style>
