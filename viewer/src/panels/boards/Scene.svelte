<script lang="ts">
  import type { Boards } from '../../../../engine/server/protocol.js';
  import { calledBy, capitalised, formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Pager from '../../ui/Pager.svelte';
  import Card from './Card.svelte';

  const { session, board }: { session: Session; board: Boards['transcript'][number] } = $props();

  const { source, run, playback, selected } = $derived(session);
  /** Until the user turns to another, it shows the latest. */
  let turned = $state<{ group?: number; offset?: number }>({});
  const loaded = new Latest(
    () => ({ mechanic: board.mechanic, tick: playback.tick, agent: selected, ...turned }),
    (query) => source.read(run.id, 'transcript', query),
  );
  const found = $derived(loaded.current);
  const who = $derived(
    loaded.asked?.agent === undefined ? undefined : calledBy(found?.names ?? {}, loaded.asked.agent),
  );

  // svelte-ignore state_referenced_locally
  session.light(() => (found?.speakers.length ? { agents: found.speakers } : undefined));
</script>

<Failure message={loaded.failure} />
{#if found?.group}
  {const { lines, names } = $derived(found)}
  {const group = $derived(found.group)}
  <div class="toolbar">
    <b class="prose">{capitalised(`${group.title ?? 'scene'}`)}</b>
    <span class="aside figures">{formatCount(group.place)} of {formatCount(group.count)}{who && ` with ${who}`}</span>
    <IconButton
      icon="back"
      label="The previous scene"
      disabled={group.previous === null}
      onclick={() => (turned = { group: group.previous! })}
    />
    <IconButton
      icon="forward"
      label="The next scene"
      disabled={group.next === null}
      onclick={() => (turned = group.place + 1 === group.count ? {} : { group: group.next! })}
    />
  </div>
  {#each lines.items as card, at (card.id)}
    {#if card.section !== null && card.section !== lines.items[at - 1]?.section}
      <h3 class="eyebrow">{card.section}</h3>
    {/if}
    <Card {session} {card} {names} />
  {/each}
  <Pager
    page={lines}
    go={(offset) => (turned = { group: turned.group, offset: offset + lines.size < lines.total ? offset : undefined })}
  />
{:else if found}
  <p class="aside toolbar">{who ? `${who} has been in no scene` : 'No scene has begun'} by this tick.</p>
{/if}

<style>
  span {
    flex: 1;
  }
  h3 {
    padding: 12px 0 6px;
  }
</style>
