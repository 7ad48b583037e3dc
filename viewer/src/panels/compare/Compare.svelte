<script lang="ts">
  import { countOf, formatCell, formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Attempt } from '../../source/attempt.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import Fold from '../../ui/Fold.svelte';
  import Fork from './Fork.svelte';
  import Gaps from './Gaps.svelte';

  const { session }: { session: Session } = $props();

  const { source, run, playback, pairing } = $derived(session);
  const stopping = new Attempt();
  const catalogue = new Latest(
    () => source,
    (source) => source.runs(),
  );
  const others = $derived(catalogue.value?.runs.filter(({ id }) => id !== run.id) ?? []);
  const { contrast, gap, runs } = $derived(pairing);
</script>

<div class="toolbar">
  <select aria-label="Compare with" bind:value={session.against} onfocus={catalogue.refresh}>
    <option value={undefined}>
      {session.against ? 'No comparison' : others.length > 0 ? 'Compare with…' : 'No other run to compare with'}
    </option>
    {#each new Set([...others.map(({ id }) => id), ...(session.against ? [session.against] : [])]) as id (id)}
      <option value={id}>{id}{id === run.parent?.id ? ' (parent)' : ''}</option>
    {/each}
  </select>
  {#if runs}
    <select aria-label="Who stands out" bind:value={session.marking}>
      {#if session.coloured}<option value="field">Mark differences in {session.coloured}</option>{/if}
      <option value="any">Mark any difference</option>
      <option value="none">Mark nobody</option>
    </select>
  {/if}
</div>
<Failure message={pairing.failure ?? catalogue.failure ?? stopping.failure} />
{#if run.parent && run.status === 'running'}
  <div class="progress">
    <progress
      aria-label="The fork's progress"
      value={run.ticks - run.parent.tick}
      max={(run.planned ?? run.ticks) - run.parent.tick}
    ></progress>
    <span class="aside figures">
      Tick {formatCount(run.ticks)}{run.planned ? ` of ${formatCount(run.planned)}` : ''}
    </span>
    <button disabled={stopping.busy} onclick={() => stopping.run(() => source.send!(run.id, 'stop', {}))}>Stop</button>
  </div>
{/if}
{#if runs && contrast}
  {const { partsAt, ticks, params, events, notes } = $derived(contrast)}
  <div class="summary">
    <p>
      {#if partsAt === null}
        {contrast.identical
          ? 'The two runs are identical.'
          : `They are the same up to tick ${formatCount(ticks)}, where one ends.`}
      {:else}
        They part at <button class="link" onclick={() => playback.seek(partsAt)}>tick {formatCount(partsAt)}</button>.
      {/if}
      {#if runs[0].seed !== run.seed}The seed is {runs[0].seed} in A and {run.seed} in B.{/if}
    </p>
    {#each params as { name, a, b } (name)}<p>{name} is {formatCell(a)} in A and {formatCell(b)} in B.</p>{/each}
    {#each [events.a, events.b] as own, side (side)}
      {#each own as event, at (at)}<p class="prose">Only {'AB'[side]} has <code>{event}</code></p>{/each}
    {/each}
    {#each notes as note (note)}<p class="aside">{note}</p>{/each}
  </div>
  {#if gap}
    <Fold title="Differences at this tick" aside={countOf(Object.keys(gap.fields).length, 'field')} open={false}>
      <p class="aside">How many agents differ in each field</p>
      <p class="pairs figures">
        {#each Object.entries(gap.fields).sort((a, b) => b[1] - a[1]) as [field, count] (field)}<span>
            <i>{field}</i>
            {formatCount(count)}
          </span>{/each}
      </p>
      {#if gap.tables.length > 0}<p class="aside">Tables that differ: {gap.tables.join(', ')}.</p>{/if}
    </Fold>
  {/if}
  <Fold title="Metrics"><Gaps {session} other={runs[0]} /></Fold>
{/if}
{#if !run.shareable}
  {#key !session.against}<Fold title="Fork from here" open={!session.against}><Fork {session} /></Fold>{/key}
{/if}

<style>
  .summary {
    display: grid;
    gap: 4px;
    padding-bottom: 12px;
  }
  .progress {
    display: flex;
    align-items: center;
    gap: 10px;
    padding-bottom: 10px;
  }
  progress {
    flex: 1;
    accent-color: var(--accent);
  }
</style>
