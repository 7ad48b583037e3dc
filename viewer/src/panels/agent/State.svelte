<script lang="ts">
  import { groups } from 'd3';
  import type { AgentState } from '../../../../engine/server/protocol.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import Value from '../../ui/Value.svelte';
  import Track from './Track.svelte';

  const { session, id, agent }: { session: Session; id: number; agent: AgentState } = $props();

  const { source, run } = $derived(session);
  const asked = $derived(id);
  const lives = new Latest(
    () => ({ run, agent: asked }),
    ({ run, agent }) => source.read(run.id, 'life', { agent }),
  );
  const life = $derived(lives.valueIf(({ agent }) => agent === id));
  const shown = $derived(
    agent.fields.filter(({ owner, refers }) => owner !== 'persona' && (refers ?? 'agents') === 'agents'),
  );
</script>

<Failure message={lives.failure} />
{#each groups(shown, ({ owner }) => owner) as [owner, fields] (owner)}
  {#if owner}<h3>{owner}</h3>{/if}
  <dl class="facts figures">
    {#each fields as { name, description, value, refers } (name)}
      {const field = $derived(run.fields.find((each) => each.name === name))}
      {const values = $derived(life?.tracks.find((track) => track.field === name)?.values)}
      <dt title={description}>{name}</dt>
      <dd class={{ tracked: field }}>
        <Value {session} {value} {refers} names={agent.names} />
        {#if field && life && values}<Track {session} {field} ticks={life.ticks} {values} />{/if}
      </dd>
    {/each}
  </dl>
{/each}

<style>
  h3 {
    margin: 4px 0 -4px;
    font-size: 1rem;
  }
  .tracked {
    display: grid;
    grid-template-columns: 6.5em minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }
</style>
