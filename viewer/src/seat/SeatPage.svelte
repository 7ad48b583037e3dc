<script lang="ts">
  import type { SeatAnswer, SeatView } from '../../../engine/server/protocol.js';
  import { exchange } from '../source/server.js';
  import { messageOf } from '../source/source.js';
  import Failure from '../ui/Failure.svelte';
  import Notice from '../ui/Notice.svelte';
  import TopBar from '../ui/TopBar.svelte';
  import Turn from './Turn.svelte';

  const { token }: { token: string } = $props();

  const POLL_MS = 500;

  let view = $state.raw<SeatView>();
  let failure = $state<string>();
  /** The latest turn, whose persona stays in view between turns. */
  let known = $state.raw<SeatView['turn']>();
  /** The persona is folded away after the first turn, so that later ones need no scrolling. */
  const isNew = $derived(known?.number === 1);
  /** Counts requests, so that a slow reply does not undo a later one. */
  let asked = 0;

  async function ask(answer?: SeatAnswer) {
    const own = ++asked;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const now = await exchange<SeatView>('seat', answer, headers);
    if (own === asked) [view, known, failure] = [now, now.turn ?? known, undefined];
  }

  // It goes on in a hidden tab, whose title then calls the player back.
  $effect(() => {
    let timer: number | undefined;
    async function poll() {
      await ask().catch((error: unknown) => (failure = messageOf(error)));
      if (view?.status !== 'ended') timer = window.setTimeout(() => void poll(), POLL_MS);
    }
    void poll();
    return () => clearTimeout(timer);
  });

  const WORDS = {
    waiting: ['Waiting for your turn…', 'This page changes by itself.'],
    paused: ['The run is paused', 'It goes on when the operator lets it.'],
    done: ['The run has ended', 'You can close this page.'],
    stopped: ['The run was stopped', 'Your answers are kept. If it goes on, you will need a new link.'],
    removed: ['Your agent has left the world', 'You have no more turns, and can close this page.'],
  };
</script>

<TopBar title={view?.turn ? 'Your turn' : 'Your seat'} />
<main>
  {#if !view}
    {#if failure}
      <Notice role="alert" title="This seat could not be taken" detail={failure} />
    {:else}
      <Notice title="Finding your seat…" />
    {/if}
  {:else}
    <div class="column stack">
      <Failure message={failure} />
      {#if view.last?.outcome === 'no answer'}
        <p role="alert" class="missed">
          The time for turn {view.last.number} ran out. It is recorded as no answer, and you did nothing in it.
        </p>
      {/if}
      {#if known && (known.premise || known.persona.length > 0)}
        <details open={isNew}>
          <summary class="eyebrow">Who you are</summary>
          {#if known.premise}<p class="prose">{known.premise}</p>{/if}
          <dl class="facts">
            {#each known.persona as { label, value }, at (at)}
              <dt>{label}</dt>
              <dd class="prose">{value}</dd>
            {/each}
          </dl>
        </details>
      {/if}
      {#if view.turn}
        {#key view.turn.number}<Turn turn={view.turn} send={ask} />{/key}
      {:else}
        {const [title, detail] = $derived(WORDS[view.ending ?? (view.status === 'paused' ? 'paused' : 'waiting')])}
        <Notice {title} {detail} />
        {#if view.closing}
          <section>
            <h2 class="eyebrow">What you know at the end</h2>
            <p class="prose">{view.closing}</p>
          </section>
        {/if}
      {/if}
    </div>
  {/if}
</main>

<style>
  main {
    font-size: 15px;
  }
  .column {
    --measure: 720px;
    gap: 16px;
  }
  :is(details, section) :is(p, dl) {
    margin-top: 8px;
  }
  @media (width < 560px) {
    .facts {
      grid-template-columns: minmax(0, 1fr);
      row-gap: 0;
    }
    dd {
      margin-bottom: 6px;
    }
  }
  .missed {
    color: var(--alarm);
  }
</style>
