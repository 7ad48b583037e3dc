<script lang="ts">
  import { max, sum } from 'd3';
  import type { Boards } from '../../../../engine/server/protocol.js';
  import { formatCell, formatCount } from '../../format.js';
  import { currentPalette } from '../../palette.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import Fold from '../../ui/Fold.svelte';
  import Pager from '../../ui/Pager.svelte';
  import Bars from './Bars.svelte';
  import Card from './Card.svelte';
  import Course from './Course.svelte';
  import Listing from './Listing.svelte';

  const { session, board }: { session: Session; board: Boards['ballots'][number] } = $props();

  const { source, run, playback } = $derived(session);
  const { mechanic } = $derived(board);
  const { categories } = $derived(currentPalette());
  const offsets = $state({ ballots: 0, articles: 0 });
  const ballots = new Latest(
    () => ({ mechanic, tick: playback.tick, offset: offsets.ballots }),
    (query) => source.read(run.id, 'ballots', query),
  );
  const articles = new Latest(
    () => (board.constitution ? { mechanic, tick: playback.tick, offset: offsets.articles } : undefined),
    (query) => source.read(run.id, 'constitution', query),
  );
  const failure = $derived(ballots.failure ?? articles.failure);
</script>

<Failure message={failure} />
{#if board.constitution}<Course {session} {mechanic} of="ballots" label="Article" />{/if}
{#if articles.value && !failure}
  <Fold title="Constitution" aside={formatCount(articles.value.total)}>
    <ul>
      {#each articles.value.items as { id, setting, value, text, tick } (id)}
        <li>
          <div class="prose">
            {#if setting !== null}<p class="figures">{setting} <b>{formatCell(value)}</b></p>{/if}{#if text}<p
                class={{ aside: setting !== null }}
              >
                {text}
              </p>{/if}
          </div>
          {#if tick}
            <button class="link aside figures" onclick={() => playback.seek(tick)}>
              since tick {formatCount(tick)}
            </button>
          {/if}
        </li>
      {:else}
        <li class="aside">It has no articles at this tick.</li>
      {/each}
    </ul>
    <Pager page={articles.value} go={(to) => (offsets.articles = to)} />
  </Fold>
{/if}
{#each session.selected === undefined ? [] : board.lists as { table, columns } (table)}
  <Listing {session} {table} {columns} />
{/each}
{#if ballots.value && !failure}
  {const { items, names, total } = $derived(ballots.value)}
  {const most = $derived(max(items, ({ votes }) => sum(votes, ({ count }) => count)) ?? 0)}
  <Fold title={board.table} aside={formatCount(total)}>
    <div>
      {#each items as card (card.id)}
        <Card {session} {card} {names}>
          {#if card.votes.some(({ count }) => count > 0)}
            <Bars
              label="Votes"
              {most}
              bars={card.votes.map(({ name, count }, at) => ({
                ...{ label: name, value: count },
                colour: categories[at % categories.length],
              }))}
            />
          {:else}
            <p class="aside">No votes counted.</p>
          {/if}
        </Card>
      {:else}
        <p class="aside">None at this tick.</p>
      {/each}
      <Pager page={ballots.value} go={(to) => (offsets.ballots = to)} />
    </div>
  </Fold>
{/if}

<style>
  li {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 12px;
    padding: 3px 0;
  }
  li > div {
    white-space: normal;
  }
  li > button {
    flex: none;
  }
  b {
    margin-left: 4px;
  }
</style>
