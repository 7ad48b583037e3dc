<script lang="ts">
  import { bisectRight, range } from 'd3';
  import { calledBy, countOf, formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import AgentLink from '../../ui/AgentLink.svelte';
  import Failure from '../../ui/Failure.svelte';
  import Fold from '../../ui/Fold.svelte';
  import { MOST_ARROWS } from '../../world/highlight.js';
  import { descentOf } from './shape.js';
  import Tree from './Tree.svelte';

  const { session }: { session: Session } = $props();

  const MOST_LISTED = 50;

  const { source, run, playback, selected } = $derived(session);
  let chosen = $state<string>();
  const claims = new Latest(
    () => run,
    ({ id }) => source.read(id, 'claims', {}),
  );
  const claim = $derived(claims.value?.find(({ id }) => id === chosen) ?? claims.value?.at(0));
  const trees = new Latest(
    () => claim && { claim: claim.id, run },
    ({ claim, run }) => source.read(run.id, 'tree', { claim }),
  );
  const tree = $derived(trees.valueIf((asked) => asked.claim === claim?.id));

  /** How many adoptions there have been, and the selected agent's last among them. */
  const count = $derived(tree ? bisectRight(tree.ticks, playback.tick) : 0);
  const own = $derived(tree && selected !== undefined ? tree.agents.subarray(0, count).lastIndexOf(selected) : -1);
  const path = $derived(tree ? descentOf(tree, own) : []);
  const told = $derived(tree ? range(count).filter((at) => tree.parents[at] === own) : []);

  // svelte-ignore state_referenced_locally
  session.light(() => {
    const shown = path.length > 0 ? path : range(count);
    const linked = shown === path || count <= MOST_ARROWS ? shown.filter((at) => tree!.tellers[at] >= 0) : [];
    const links = linked.map((at) => [tree!.tellers[at], tree!.agents[at]] as const);
    return count > 0 ? { agents: [...shown.map((at) => tree!.agents[at]), ...links.flat()], links } : undefined;
  });
</script>

{#snippet adoptions(all: number[], label: string)}
  {const { agents, tellers, sources, ticks, names } = $derived(tree!)}
  <ul aria-label={label}>
    {#each all as at (at)}
      <li>
        <AgentLink {session} id={agents[at]} {names} />
        <span class="aside">
          from {tellers[at] >= 0 ? calledBy(names, tellers[at]) : (sources[at] ?? 'the source')}
        </span>
        <button class="link aside figures" onclick={() => playback.seek(ticks[at])}>
          tick {formatCount(ticks[at])}
        </button>
      </li>
    {/each}
  </ul>
{/snippet}

<Failure message={claims.failure ?? trees.failure} />
{#if claim}
  <div class="toolbar">
    <select aria-label="Claim" bind:value={() => claim.id, (id) => (chosen = id)}>
      {#each claims.value! as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
    <span class="aside">
      {claim.truth === null ? '' : claim.truth ? 'True.' : 'False.'}
      {claim.corrects ? `It corrects ${claim.corrects}.` : ''}
    </span>
  </div>
  {#if claim.text}<p class="prose">“{claim.text}”</p>{/if}
{/if}
{#if tree}
  <p class="aside figures count">
    {formatCount(count)} of {tree.complete ? '' : 'the first '}{countOf(tree.agents.length, 'adoption')} by this tick.
    {#if own < 0 && selected !== undefined}The selected agent is not among them.{/if}
  </p>
  {#if tree.agents.length > 0}<Tree {session} {tree} {path} />{/if}
  {#if own >= 0}
    <Fold title="How it reached {calledBy(tree.names, selected!)}">{@render adoptions(path, 'Path')}</Fold>
  {/if}
  {#if told.length > 0}
    <Fold title={own < 0 ? 'The first to believe it' : 'Whom they convinced'} aside={formatCount(told.length)}>
      {@render adoptions(told.slice(0, MOST_LISTED), 'Convinced')}
      {#if told.length > MOST_LISTED}<p class="aside">And {formatCount(told.length - MOST_LISTED)} more.</p>{/if}
    </Fold>
  {/if}
{/if}

<style>
  .count {
    margin: 4px 0 12px;
  }
  li {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 3px 0;
  }
  li > button:last-child {
    flex: none;
    margin-left: auto;
  }
</style>
