<script lang="ts">
  import type { LiveOrder } from '../../../engine/server/protocol.js';
  import { formatCount, minutesOf } from '../format.js';
  import type { Session } from '../run/session.svelte.js';
  import { Attempt } from '../source/attempt.svelte.js';
  import EventsField from '../ui/EventsField.svelte';
  import Failure from '../ui/Failure.svelte';

  const { session }: { session: Session } = $props();

  const PACES = [0, 0.2, 1, 5];

  const operator = $derived(session.operator!);
  const live = $derived(operator.value);
  const [steering, injecting] = [new Attempt(), new Attempt()];
  let events = $state('');

  function steer(order: LiveOrder) {
    session.playback.follow();
    void steering.run(() => operator.send(order));
  }

  function inject(event: SubmitEvent) {
    event.preventDefault();
    void injecting.run(() => operator.send({ order: 'inject', events }).then(() => (events = '')));
  }
</script>

{#if live}
  {const { status, pace } = $derived(live)}
  <div class="stack">
    <p role="status" class="figures">
      <strong>{{ playing: 'Running', paused: 'Paused', ended: 'Ended' }[status]}</strong> at tick {formatCount(
        live.tick,
      )}
    </p>
    {#if status === 'ended'}
      <p>This viewer closes with the run. Replay it with <code class="prose">populace view {live.file}</code></p>
    {:else}
      <p class="controls">
        <button class="strong" onclick={() => steer(status === 'paused' ? { order: 'play' } : { order: 'pause' })}>
          {status === 'paused' ? 'Continue the run' : 'Pause the run'}
        </button>
        <button onclick={() => steer({ order: 'step' })}>One tick</button>
        <button onclick={() => steer({ order: 'stop' })} title="It can be resumed">Stop</button>
        <select
          aria-label="Pace"
          value={pace}
          onchange={({ currentTarget }) => steer({ order: 'pace', pace: Number(currentTarget.value) })}
        >
          {#each new Set([...PACES, pace]) as seconds (seconds)}
            <option value={seconds}>{seconds === 0 ? 'Full speed' : `${seconds} s a tick`}</option>
          {/each}
        </select>
      </p>
      <Failure message={steering.failure ?? operator.failure} />
      <form class="stack" onsubmit={inject}>
        <EventsField required bind:value={events} />
        <Failure message={injecting.failure} />
        <button disabled={injecting.busy}>Inject</button>
      </form>
    {/if}
    {#if live.injected.length > 0}
      <ul aria-label="Injected">
        {#each live.injected as { event }, at (at)}<li class="prose aside">
            <code>{JSON.stringify(event)}</code>
          </li>{/each}
      </ul>
    {/if}
    {#if live.seats.length > 0}
      <table class="rows figures">
        <thead><tr><th>Seat</th><th>Now</th><th>Answered</th><th>Missed</th></tr></thead>
        <tbody>
          {#each live.seats as { agent, name, link, ended, asked, secondsLeft, answered, missed } (agent)}
            <tr>
              <td><a href={link} target="_blank" rel="noreferrer">{name ?? `Agent ${agent}`}</a></td>
              <td>
                {asked
                  ? `Choosing${secondsLeft === null ? '' : `, ${minutesOf(secondsLeft)} left`}`
                  : ended
                    ? 'Ended'
                    : 'Waiting'}
              </td>
              <td>{answered}</td>
              <td>{missed}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  </div>
{:else}
  <Failure message={operator.failure} />
{/if}

<style>
  form {
    gap: 6px;
  }
  div {
    gap: 14px;
    padding: 14px 0;
  }
  .controls {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  form button {
    justify-self: start;
  }
</style>
