<script lang="ts">
  import type { Boards, Names, PostCard } from '../../../../engine/server/protocol.js';
  import { calledBy, capitalised, countOf } from '../../format.js';
  import { formatWhen } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import Pager from '../../ui/Pager.svelte';
  import Card from './Card.svelte';
  import Thread from './Thread.svelte';

  const { session, board }: { session: Session; board: Boards['posts'][number] } = $props();

  const { source, run, playback, selected } = $derived(session);
  const { mechanic } = $derived(board);
  let opened = $state<number>();
  /** Until the user chooses an order, it is by the first count that any post has. */
  let chosen = $state<string>();
  let offset = $state(0);
  /** Selecting an agent turns to its feed. */
  let personal = $derived(board.feeds && selected !== undefined);

  const feeds = new Latest(
    () => (personal && opened === undefined ? { mechanic, tick: playback.tick, agent: selected! } : undefined),
    (query) => source.read(run.id, 'feed', query),
  );
  const feed = $derived(feeds.valueIf(({ agent }) => agent === selected));
  const posts = new Latest(
    () => (personal || opened !== undefined ? undefined : { mechanic, tick: playback.tick, chosen, offset }),
    async ({ chosen, ...query }) => {
      const read = async (by: string) => ({ by, ...(await source.read(run.id, 'posts', { ...query, by })) });
      for (const by of chosen === undefined ? board.counts : []) {
        const page = await read(by);
        if (page.items[0]?.facts.some(({ name }) => name === by)) return page;
      }
      return read(chosen ?? '');
    },
  );
  const by = $derived(chosen ?? posts.value?.by);
  const turn = (order: string | undefined, to: number) => ([chosen, offset] = [order, to]);
</script>

{#snippet list(cards: PostCard[], names: Names)}
  {#each cards as card, at (at)}
    <Card {session} {card} {names}>
      {#snippet action()}<button class="link" onclick={() => (opened = card.id)}>Thread</button>{/snippet}
    </Card>
  {/each}
{/snippet}

{#if opened !== undefined}
  <div class="toolbar">
    <button onclick={() => (opened = undefined)}>Back to {personal ? 'the feed' : 'all posts'}</button>
  </div>
  <Thread {session} {mechanic} post={opened} />
{:else}
  <div class="toolbar">
    {#if board.feeds}
      <button class="plain" aria-pressed={!personal} onclick={() => (personal = false)}>All posts</button>
      <button class="plain" aria-pressed={personal} disabled={selected === undefined} onclick={() => (personal = true)}>
        Feed
      </button>
    {/if}
    {#if !personal}
      <select aria-label="Order" bind:value={() => by ?? '', (order) => turn(order, 0)}>
        {#each board.counts as name (name)}<option value={name}>Most {name}</option>{/each}
        <option value="">Newest</option>
      </select>
    {/if}
  </div>
  <Failure message={(personal ? feeds : posts).failure} />
  {#if personal && feed && !feeds.failure}
    {const who = $derived(calledBy(feed.names, selected!))}
    <p class="aside figures lead">
      {#if feed.when}What {who} was last shown<br />{formatWhen(run, feed.when)}{:else}{who} was shown nothing at this tick,
        and no earlier screen was found.{/if}
    </p>
    {#each feed.screens as { page, posts }, at (at)}
      {const title = $derived(capitalised(page ?? 'feed'))}
      <section aria-label={title}>
        {#if page !== null || feed.screens.length > 1}<h3 class="eyebrow">{title}</h3>{/if}
        {@render list(posts, feed.names)}
        {#if posts.length === 0}<p class="aside lead">This page had no posts.</p>{/if}
      </section>
    {/each}
  {:else if !personal && posts.value && !posts.failure}
    <p class="aside figures lead">
      {countOf(posts.value.total, 'post')} by this tick.
      {#if board.feeds && selected === undefined}Select an agent to see its feed.{/if}
    </p>
    {@render list(posts.value.items, posts.value.names)}
    <Pager page={posts.value} go={(to) => turn(by, to)} />
  {/if}
{/if}

<style>
  select {
    margin-left: auto;
  }
  .lead {
    margin-bottom: 10px;
  }
  h3 {
    padding: 8px 0 6px;
  }
</style>
