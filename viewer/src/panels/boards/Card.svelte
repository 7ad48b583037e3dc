<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Names, PostCard } from '../../../../engine/server/protocol.js';
  import { formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import AgentLink from '../../ui/AgentLink.svelte';
  import Value from '../../ui/Value.svelte';

  /** What somebody wrote. `action` ends its last line. */
  interface Props {
    session: Session;
    card: PostCard;
    names: Names;
    action?: Snippet;
    children?: Snippet;
  }
  const { session, card, names, action, children }: Props = $props();

  /** Deeper replies would leave no room for their words. */
  const MOST_INDENTS = 6;

  const { playback } = $derived(session);
</script>

<article
  class={['stack', { nested: card.depth }]}
  style:--depth={Math.min(MOST_INDENTS, card.depth ?? 0)}
  data-row={card.id}
>
  {#if typeof card.via === 'number'}<p class="aside">Passed on by <AgentLink {session} id={card.via} {names} /></p>{/if}
  <div class="head">
    {#if card.agent !== null}
      <span class={['who', { own: card.agent === session.selected }]}>
        <AgentLink {session} id={card.agent} {names} />
      </span>
    {/if}
    {#each card.marks as mark, at (at)}<span class="mark">{mark}</span>{/each}
    {#if card.tick !== null}<button
        class={['link when figures', { now: card.tick + 1 === playback.tick }]}
        title="Show it in the world"
        onclick={() => playback.seek(card.tick! + 1)}
      >
        tick {formatCount(card.tick)}
      </button>{/if}
  </div>
  {#if card.text}<p><Value {session} value={card.text} {names} /></p>{/if}
  {#if card.text === null && session.run.shareable}<p class="aside">This copy withholds the words.</p>{/if}
  {@render children?.()}
  {#if card.facts.length > 0 || action}
    <div class="pairs figures">
      {#each card.facts as { name, value, refers } (name)}
        <span><i>{name}</i> <Value {session} {value} {refers} {names} /></span>
      {/each}
      <span class="action">{@render action?.()}</span>
    </div>
  {/if}
</article>

<style>
  article {
    gap: 2px;
    padding: 8px 0;
    border-top: 1px solid var(--rule);
  }
  .nested {
    margin-left: calc(12px * (var(--depth) - 1));
    padding: 4px 0 6px 10px;
    border-top: 0;
    border-left: 2px solid var(--rule);
  }
  .head {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 6px;
  }
  .who {
    font-weight: 520;
    overflow-wrap: anywhere;
  }
  .own {
    --accent: var(--ink);
    font-weight: 650;
  }
  .mark {
    padding: 0 6px;
    border-radius: 4px;
    font-size: var(--small);
    color: var(--muted);
    background: var(--well);
    overflow-wrap: anywhere;
  }
  .when,
  .action {
    margin-left: auto;
  }
  .when {
    font-size: var(--small);
    color: var(--muted);
  }
  .now {
    font-weight: 650;
    color: var(--ink);
  }
</style>
