<script lang="ts">
  import { untrack } from 'svelte';
  import type { SeatAnswer, SeatChoice, SeatView } from '../../../engine/server/protocol.js';
  import { minutesOf } from '../format.js';
  import { Attempt } from '../source/attempt.svelte.js';
  import Failure from '../ui/Failure.svelte';
  import Choice from './Choice.svelte';

  interface Props {
    turn: NonNullable<SeatView['turn']>;
    send: (answer: SeatAnswer) => Promise<void>;
  }
  const { turn, send }: Props = $props();

  const HURRY_SECONDS = 15;

  /** All of a turn but its clock stays the same. */
  const { number, situations: given, most, meanwhile, refused } = untrack(() => turn);
  /** What only informs is read before any choice is made. */
  const situations = given.toSorted((a, b) => Math.sign(a.actions.length) - Math.sign(b.actions.length));
  /** For each situation, its places for an action. */
  const choices = $state<(SeatChoice | undefined)[][]>(
    situations.map(({ actions }) => Array.from({ length: actions.length > 0 ? most : 0 }, () => undefined)),
  );
  let reason = $state('');
  const sending = new Attempt();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const actions = choices.flat().filter((choice) => choice !== undefined);
    void sending.run(() => send({ turn: number, actions, reason }));
  }
</script>

<form class="floating stack" onsubmit={submit}>
  <header>
    <h2>Turn {number}</h2>
    {#if turn.secondsLeft !== null}
      <span role="timer" class={['figures', { hurry: turn.secondsLeft <= HURRY_SECONDS }]}>
        {minutesOf(turn.secondsLeft)} left
      </span>
    {/if}
  </header>
  {#each refused as words, at (at)}<p class="prose refused">What you last tried was refused ({words}).</p>{/each}
  {#if meanwhile.length > 0}
    <section class="aside stack">
      <h3 class="eyebrow">Since your last answer</h3>
      {#each meanwhile as words, at (at)}<p class="prose">{words}</p>{/each}
    </section>
  {/if}
  {#each situations as situation, at (situation.mechanic)}
    {#if situation.description}<p class="prose">{situation.description}</p>{/if}
    {#each choices[at].keys() as place (place)}
      <Choice {situation} {place} bind:choice={choices[at][place]} />
    {/each}
  {/each}
  <label class="stack">
    <span class="aside">Your reason (optional, and shown to no other agent)</span>
    <input type="text" maxlength="4000" bind:value={reason} />
  </label>
  <Failure message={sending.failure} />
  <button class="strong" disabled={sending.busy}>Send</button>
</form>

<style>
  form {
    gap: 14px;
    padding: var(--gutter);
  }
  header {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    color: var(--muted);
  }
  h2 {
    font-size: 1.1em;
    color: var(--ink);
  }
  .hurry,
  .refused {
    color: var(--alarm);
  }
  /* A phone zooms in on any smaller text that is typed into. */
  form :global(:is(input:not([type='radio']), select, textarea, button)) {
    height: auto;
    min-height: 38px;
    font-size: 16px;
  }
  button {
    justify-self: start;
    min-width: 8em;
  }
</style>
