<script lang="ts">
  import { formatCount } from '../format.js';
  import type { Session } from '../run/session.svelte.js';
  import Minds from '../ui/Minds.svelte';

  const { session }: { session: Session } = $props();

  const run = $derived(session.run);
  const KEYS = [
    ['Space', 'Play or pause'],
    ['← →', 'Step; by ten with Shift'],
    ['Home End', 'The first or last tick'],
    ['[ ]', 'The previous or next mark'],
    ['< >', 'Slower or faster'],
    ['/', 'Search'],
    ['↑ ↓', 'In the world: select an agent'],
    ['+ − 0', 'In the world: zoom, or frame the agents'],
    ['W A S D', 'In the world: pan'],
    ['Esc', 'In the world: clear the selection'],
  ];
</script>

<div>
  {#if run.description}<p>{run.description}</p>{/if}
  <h2 class="eyebrow">Validation</h2>
  {#each run.standing.statement as sentence (sentence)}<p>{sentence}</p>{/each}
  <h2 class="eyebrow">Run</h2>
  <dl>
    <dt>Name</dt>
    <dd>{run.id}</dd>
    <dt>Minds</dt>
    <dd><Minds {run} /></dd>
    <dt>People at the end</dt>
    <dd>{formatCount(run.agents)}</dd>
    {#if run.status === 'done' && run.reason}<dt>Why it ended</dt>
      <dd>{run.reason.replaceAll('`', '')}</dd>{/if}
    <dt>Populace</dt>
    <dd>{run.version}</dd>
  </dl>
  {#if run.params.length > 0}
    <h2 class="eyebrow">Params at the start</h2>
    <dl>
      {#each run.params as { name, value, description } (name)}
        <dt>{name}</dt>
        <dd>
          {value}{#if description}<span class="aside">{description}</span>{/if}
        </dd>
      {/each}
    </dl>
  {/if}
  <h2 class="eyebrow">Keys</h2>
  <dl>
    {#each KEYS as [keys, meaning] (keys)}
      <dt>
        {#each keys.split(' ') as key (key)}<kbd>{key}</kbd>{/each}
      </dt>
      <dd>{meaning}</dd>
    {/each}
  </dl>
</div>

<style>
  div {
    display: grid;
    gap: 8px;
    padding: 16px 0;
    overflow-wrap: anywhere;
  }
  h2:not(:first-child) {
    margin-top: 14px;
  }
  dl {
    display: grid;
    grid-template-columns: 9.5em 1fr;
    gap: 6px 12px;
  }
  dt {
    color: var(--muted);
  }
  .aside {
    display: block;
  }
  kbd {
    margin-right: 3px;
    padding: 1px 5px;
    border: 1px solid var(--rule);
    border-radius: 4px;
  }
</style>
