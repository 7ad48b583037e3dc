<script lang="ts">
  import { hashOf } from '../../address.js';
  import { formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Attempt } from '../../source/attempt.svelte.js';
  import EventsField from '../../ui/EventsField.svelte';
  import Failure from '../../ui/Failure.svelte';

  const { session }: { session: Session } = $props();

  const { source, run, playback } = $derived(session);
  const forking = new Attempt();
  const params = $state<Record<string, string>>({});
  let events = $state('');
  let unwanted = $state<string[]>([]);
  let ticks = $state<number | null>(null);

  /** What was injected before the playhead is part of the past that a fork shares. */
  const later = $derived(run.injected.filter(({ tick }) => tick >= playback.tick).map(({ name }) => name));

  function fork(event: SubmitEvent) {
    event.preventDefault();
    playback.pause();
    const set = Object.fromEntries(Object.entries(params).filter(([, value]) => value?.trim()));
    const { address } = session;
    void forking.run(async () => {
      const { id } = await source.send!(run.id, 'fork', {
        tick: address.tick!,
        set,
        events,
        without: unwanted.filter((name) => later.includes(name)),
        ticks: ticks ?? undefined,
      });
      location.hash = hashOf({ ...address, run: id, against: address.run, panel: 'compare' });
    });
  }
</script>

<form onsubmit={fork}>
  <p class="aside">
    A new run that is this one up to here, and then has your changes. What you leave blank stays as it is.
  </p>
  {#each run.params as { name, value, description } (name)}
    <label title={description}>
      <span>{name}</span><input type="text" placeholder={value} bind:value={params[name]} />
    </label>
  {/each}
  <label>
    <span>Total ticks</span>
    <input type="number" min={playback.tick} placeholder={`${run.planned ?? ''}`} bind:value={ticks} />
  </label>
  {#each run.injected as { name, tick } (name)}
    <label class="injected">
      <input type="checkbox" value={name} disabled={!later.includes(name)} bind:group={unwanted} />
      <span>
        Leave out “{name}”
        <span class="aside">
          {later.includes(name)
            ? `injected after tick ${formatCount(tick)}`
            : `only in a fork at tick ${formatCount(tick)} or earlier`}
        </span>
      </span>
    </label>
  {/each}
  <EventsField bind:value={events} />
  {#if run.models.length > 0}<p class="aside">
      It will ask a model, within the budget that the viewer was started with. This run asked {run.models.join(', ')}.
    </p>{/if}
  <Failure message={forking.failure} />
  <button class="strong figures" disabled={forking.busy}>
    {forking.busy ? 'Starting…' : `Fork at tick ${formatCount(playback.tick)}`}
  </button>
</form>

<style>
  form {
    display: grid;
    gap: 8px;
  }
  label {
    display: grid;
    grid-template-columns: 8.5em minmax(0, 1fr);
    align-items: center;
    gap: 4px 12px;
    color: var(--muted);
    overflow-wrap: anywhere;
  }
  .injected {
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px;
    color: var(--ink);
  }
  button {
    justify-self: start;
  }
</style>
