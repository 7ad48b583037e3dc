<script lang="ts">
  import type { AgentState } from '../../../../engine/server/protocol.js';
  import { calledBy, countOf, formatCount, formatValue } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import AgentLink from '../../ui/AgentLink.svelte';
  import Failure from '../../ui/Failure.svelte';
  import Fold from '../../ui/Fold.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Value from '../../ui/Value.svelte';
  import Belongings from './Belongings.svelte';
  import Interview from './Interview.svelte';
  import State from './State.svelte';
  import Turns from './Turns.svelte';

  const { session }: { session: Session } = $props();

  const { source, run, playback, selected } = $derived(session);
  const loaded = new Latest(
    () => (selected === undefined ? undefined : { tick: playback.tick, agent: selected }),
    (query) => source.read(run.id, 'agent', query),
  );
  const agent = $derived(loaded.valueIf(({ agent }) => agent === selected));
  const persona = $derived(
    agent?.fields.filter(
      ({ owner, name, value }) => owner === 'persona' && name !== 'name' && value !== null && value !== '',
    ) ?? [],
  );
</script>

<!-- A mind's own tables, its memories and plans, come early and open. -->
{#snippet tables({ tables, names }: AgentState, id: number, ofMinds: boolean)}
  {#each tables.filter(({ table }) => run.minds.includes(table.split('.')[0]) === ofMinds) as rows (rows.table)}
    <Fold title={rows.table.replace('.', ' · ')} aside={formatCount(rows.total)} open={ofMinds}>
      <Belongings {session} {id} {rows} {names} />
    </Fold>
  {/each}
{/snippet}

{#if selected === undefined}
  <Notice title="Nobody is selected" detail="Click an agent in the world, or search for one with /." />
{:else if agent}
  {const { names } = $derived(agent)}
  {const id = $derived(selected)}
  <header>
    <h2>{calledBy(names, id)}</h2>
    <span class="aside">{names[id] ? `Agent ${id}` : ''} {agent.alive ? '' : 'Not alive at this tick'}</span>
    <button class="plain" onclick={() => session.open('events', { agent: id })}>Its events</button>
  </header>
  <Failure message={loaded.failure} />
  {#if source.offers('turns')}<Fold title="Latest turn"><Turns {session} {id} /></Fold>{/if}
  {#if agent.alive}
    {#if source.send && !run.shareable}
      <Fold title="Interview" open={false}>
        {#key id}<Interview {session} {id} name={calledBy(names, id)} />{/key}
      </Fold>
    {/if}
    {#if persona.length > 0}
      <Fold title="Persona">
        <dl class="facts">
          {#each persona as { name, description, value, refers } (name)}
            <dt title={description}>{name}</dt>
            <dd><Value {session} {value} {refers} {names} /></dd>
          {/each}
        </dl>
      </Fold>
    {/if}
    {@render tables(agent, id, true)}
    {#if agent.fields.some(({ owner }) => owner !== 'persona')}<Fold title="State">
        <State {session} {id} {agent} />
      </Fold>{/if}
    {#each agent.ties as { network, total, others } (network)}
      <Fold title={network === 'network' ? 'Ties' : `Ties · ${network}`} aside={formatCount(total)}>
        <ul class="figures">
          {#each others as { agent: other, weight }, index (index)}
            <li>
              <AgentLink {session} id={other} {names} />
              {#if weight !== null}<span class="aside">{formatValue(weight)}</span>{/if}
            </li>
          {/each}
        </ul>
        {#if total > others.length}<p class="aside">And {countOf(total - others.length, 'more tie')}.</p>{/if}
      </Fold>
    {/each}
    {@render tables(agent, id, false)}
  {/if}
{:else}
  <Failure message={loaded.failure} />
{/if}

<style>
  header {
    display: flex;
    align-items: baseline;
    gap: 10px;
    padding: 12px 0 10px;
  }
  h2 {
    font-size: 1.2rem;
    font-weight: 620;
    overflow-wrap: anywhere;
  }
  header button {
    flex: none;
    margin: 0 -9px 0 auto;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 4px 20px;
  }
  li {
    display: flex;
    justify-content: space-between;
    gap: 8px;
  }
</style>
