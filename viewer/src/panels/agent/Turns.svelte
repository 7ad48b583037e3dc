<script lang="ts">
  import type { Entry, Turns } from '../../../../engine/server/protocol.js';
  import { formatCount, formatValue } from '../../format.js';
  import { formatWhen } from '../../moments.js';
  import type { Session } from '../../run/session.svelte.js';
  import { Latest } from '../../source/latest.svelte.js';
  import Failure from '../../ui/Failure.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import Deed from '../events/Deed.svelte';
  import Messages from './Messages.svelte';

  const { session, id }: { session: Session; id: number } = $props();

  const { source, run, playback } = $derived(session);
  const agent = $derived(id);
  // A turn is replayed, which would hold up the frames.
  const loaded = new Latest(
    () => (playback.playing || playback.following ? undefined : { tick: playback.tick, agent }),
    (query) => source.read(run.id, 'turns', query),
  );
  const found = $derived(loaded.valueIf(({ agent }) => agent === id));

  const STAND_INS: Record<string, string | undefined> = {
    archetype: 'It drew from what the model answered for agents like it.',
    surrogate: "A policy that was learned from the model's answers decided.",
  };
  function unexplained(mind: string, entries: Entry[]): string {
    const decider = entries.find(({ decidedBy }) => decidedBy)?.decidedBy ?? mind;
    if (decider === 'rule') return 'Its rules decided, from what it saw.';
    return STAND_INS[decider] ?? `Its mind, ${mind}, gave no reason.`;
  }

  type Call = Turns['turns'][number]['calls'][number];
  const receiptOf = ({ model, inputTokens, outputTokens, seconds, ending }: Call) =>
    [
      'Prompt and reply',
      model,
      inputTokens !== null && `${formatCount(inputTokens + (outputTokens ?? 0))} tokens`,
      seconds !== null && `${formatValue(+seconds.toFixed(1))} s`,
      ending,
    ]
      .filter(Boolean)
      .join(' · ');
</script>

{#if playback.playing || playback.following}
  <p class="aside">Pause on a tick to see what this agent saw and did.</p>
{:else if loaded.failure}
  <Failure message={loaded.failure} />
{:else if !found}
  <p class="aside">Replaying…</p>
{:else}
  {const { turns, names, previous, next, unseen } = $derived(found)}
  <div class="when" aria-busy={loaded.asked?.tick !== playback.tick}>
    <span class="figures">{turns.length > 0 ? formatWhen(run, found) : 'It has not acted up to here.'}</span>
    <IconButton
      icon="back"
      label="Its previous action"
      disabled={previous === null}
      onclick={() => playback.seek(previous!)}
    />
    <IconButton icon="forward" label="Its next action" disabled={next === null} onclick={() => playback.seek(next!)} />
  </div>
  {#each turns as { mind, saw, entries, reason, calls }, index (index)}
    <dl class="facts">
      <dt>Saw</dt>
      <dd>
        {#each saw.filter(({ words }) => words) as { mechanic, words } (mechanic)}<p class="prose" title={mechanic}>
            {words}
          </p>{/each}
        {#if unseen}<p class="aside prose">{unseen}</p>{/if}
        {#if saw.length > 0}
          <Messages
            title="As data"
            messages={saw.map(({ mechanic, seen }) => ({ role: mechanic, content: JSON.stringify(seen, null, 1) }))}
          />
        {/if}
      </dd>
      {const [inner, outer] = $derived(
        [true, false].map((own) => entries.filter(({ type }) => type.startsWith(`${mind}.`) === own)),
      )}
      <dt>Did</dt>
      <dd>
        {#each outer as entry (entry.id)}<div><Deed {session} {entry} {names} /></div>{:else}<p>Nothing.</p>{/each}
        {#if inner.length > 0}
          <details>
            <summary class="aside">
              In its mind: {[...new Set(inner.map(({ type }) => type.split('.')[1]))].join(', ')}
            </summary>
            {#each inner as entry (entry.id)}<div><Deed {session} {entry} {names} /></div>{/each}
          </details>
        {/if}
      </dd>
      {#if mind !== null}
        <dt>Why</dt>
        <dd>
          <p class="prose">
            {reason ?? unexplained(mind, outer)}
          </p>
          {#each calls as call, at (at)}
            <Messages title={receiptOf(call)} messages={[...call.messages, { role: 'reply', content: call.reply }]} />
          {/each}
        </dd>
      {/if}
    </dl>
  {/each}
{/if}

<style>
  .when {
    display: flex;
    align-items: center;
    margin: -8px -6px 0 0;
    font-weight: 520;
  }
  .when span {
    flex: 1;
  }
  dl {
    grid-template-columns: 2.6em minmax(0, 1fr);
    gap: 10px;
  }
  dl + dl {
    padding-top: 10px;
    border-top: 1px dashed var(--rule);
  }
  dd {
    display: grid;
    gap: 4px;
  }
</style>
