<script lang="ts">
  import { groups } from 'd3';
  import { onDestroy, untrack } from 'svelte';
  import type { Entry } from '../../../../engine/server/protocol.js';
  import { calledBy, formatCount } from '../../format.js';
  import { formatDay } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import { Pages } from './pages.svelte.js';
  import Traced from './Traced.svelte';

  const { session }: { session: Session } = $props();

  const { source, run, playback } = $derived(session);
  const id = $derived(run.id);
  let text = $state('');
  let type = $state<string>();
  let thread = $state<number>();
  let agent = $derived(session.focus.agent);
  let top: HTMLElement;

  const types = new Latest(
    () => id,
    (id) => source.read(id, 'types', {}),
  );
  const pages = new Pages((query) => source.read(id, 'log', query));
  onDestroy(() => pages.stop());

  /** A search covers the whole run. Otherwise the log begins at the playhead, and moves when that leaves its page. */
  const search = $derived.by(() => {
    if (thread !== undefined) return { thread };
    return text.trim() || type || agent !== undefined ? { text: text.trim() || undefined, type, agent } : undefined;
  });
  let followed: number | undefined;
  $effect(() => {
    const query = search;
    followed = untrack(() => playback.tick);
    untrack(() => pages.open(query ? { tick: 0, ...query } : { tick: followed! }));
  });
  $effect(() => {
    const { tick } = playback;
    if (search || pages.busy || tick === followed) return;
    followed = tick;
    untrack(() => {
      const end = pages.next?.tick ?? pages.entries.at(-1)?.leadsTo ?? -1;
      if (tick < pages.trail.at(-1)!.tick || tick >= end) pages.open({ tick });
    });
  });

  /** A conversation stands where it began. */
  const blocks = $derived(groups(pages.entries, (entry) => entry.thread ?? entry.id).map(([, entries]) => entries));
  const membersOf = (entries: Entry[]) =>
    [...new Set(entries.flatMap(({ agent, to }) => [agent, to ?? null]))].flatMap((id) =>
      id === null ? [] : calledBy(pages.names, id),
    );

  function turn(step: 'earlier' | 'later') {
    pages[step]();
    top.scrollIntoView({ block: 'nearest' });
  }
</script>

<div bind:this={top}></div>
<div class="toolbar">
  {#if thread === undefined}
    <input type="search" aria-label="Search the events" placeholder="Search the whole run" bind:value={text} />
    <select aria-label="Type of event" bind:value={type}>
      <option value={undefined}>All types</option>
      {#if run.speaks}<option value="speech">Conversations</option>{/if}
      {#each types.value ?? [] as name (name)}<option>{name}</option>{/each}
    </select>
    {#if (agent ?? session.selected) !== undefined}
      <button
        class="plain"
        aria-pressed={agent !== undefined}
        onclick={() => (agent = agent === undefined ? session.selected : undefined)}
      >
        Only {agent === undefined ? 'the selected' : calledBy(pages.names, agent)}
      </button>
    {/if}
  {:else}
    <button onclick={() => (thread = undefined)}>Back to the log</button>
  {/if}
</div>
<Failure message={pages.failure} />
<ul aria-label="Events" aria-busy={pages.busy}>
  {#each blocks as entries, index (entries[0].id)}
    {const first = $derived(entries[0])}
    {const day = $derived(formatDay(run, first.time))}
    <li>
      {#if day && (index === 0 || day !== formatDay(run, blocks[index - 1][0].time))}<h2 class="eyebrow">{day}</h2>{/if}
      {#if first.thread === undefined}
        <Traced {session} entry={first} names={pages.names} />
      {:else}
        <div class="thread" role="group" aria-label="Conversation">
          <p class="aside">
            <span class="clipped">{membersOf(entries).join(', ')}</span>
            {#if thread === undefined}<button class="link" onclick={() => (thread = first.thread)}>
                Whole conversation
              </button>{/if}
          </p>
          {#each entries as entry (entry.id)}<Traced {session} {entry} names={pages.names} />{/each}
        </div>
      {/if}
    </li>
  {/each}
</ul>
<div class="pager">
  <p class="aside figures" role="status">
    {#if pages.busy}
      {pages.next ? `Searching, at tick ${formatCount(pages.next.tick)}…` : ''}
    {:else if !pages.next && !pages.failure}
      {pages.entries.length > 0 ? 'No more.' : search ? 'No event fits.' : 'Nothing happens from here on.'}
    {/if}
  </p>
  <button disabled={pages.trail.length < 2} onclick={() => turn('earlier')}>Earlier</button>
  <button disabled={!pages.next || pages.busy} onclick={() => turn('later')}>Later</button>
</div>

<style>
  h2 {
    padding: 8px 0 4px;
  }
  .thread {
    margin: 6px -8px;
    padding: 7px 7px 4px;
    border: 1px solid var(--rule);
    border-radius: 9px;
  }
  .thread > p {
    display: flex;
    justify-content: space-between;
    gap: 12px;
  }
  .thread > p button {
    flex: none;
  }
</style>
