<script lang="ts">
  import type { Session } from '../run/session.svelte.js';
  import Notice from '../ui/Notice.svelte';
  import Board from './boards/Board.svelte';
  import { panelsOf } from './index.js';

  const { session }: { session: Session } = $props();

  const panels = $derived(panelsOf(session));
  /** Until the user chooses a panel, selecting an agent opens its own. */
  const wanted = $derived(session.panel ?? (session.selected !== undefined && 'agent'));
  const open = $derived(panels.find(({ id }) => id === wanted) ?? panels[0]);

  function move(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    session.open(panels.at((panels.indexOf(open) + step) % panels.length)!.id);
    document.getElementById(`tab-${session.panel}`)?.focus();
  }
</script>

<section aria-label="Panels">
  <div role="tablist">
    {#each panels as { id, title } (id)}
      <span role="presentation">
        <button
          role="tab"
          id="tab-{id}"
          aria-selected={id === open.id}
          aria-controls="panel"
          tabindex={id === open.id ? 0 : -1}
          onclick={() => session.open(id)}
          onkeydown={move}
        >
          {title}
        </button>
      </span>
    {/each}
  </div>
  {#key open.id}<div role="tabpanel" id="panel" aria-labelledby="tab-{open.id}" tabindex="0">
      {#if open.needs && !session.source.offers(open.needs)}
        <Notice
          title="This page lacks the {open.title} panel"
          detail="An exported page leaves out the rows that this panel shows, since their text can be private. To see them, open the run file with populace view."
        />
      {:else if 'board' in open}
        <Board {session} panel={open} />
      {:else}
        <open.component {session} />
      {/if}
    </div>{/key}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-height: 0;
    border-left: 1px solid var(--rule);
    background: var(--panel);
  }
  [role='tablist'] {
    display: flex;
    flex: none;
    font-size: 0.95rem;
    flex-wrap: wrap;
    padding: 8px calc(var(--gutter) - 8px) 0 var(--gutter);
    box-shadow: inset 0 -1px var(--rule);
  }
  /* The gaps between tabs shrink before the row has to wrap. */
  span {
    display: grid;
    flex: 1 0 min-content;
    grid-template-columns: max-content minmax(8px, 20px);
    max-width: max-content;
  }
  button {
    height: 36px;
    padding: 0 0 8px;
    border: 0;
    border-radius: 0;
    font-weight: 520;
    color: var(--muted);
    background: none;
  }
  button:hover,
  [aria-selected='true'] {
    color: var(--ink);
  }
  [aria-selected='true'] {
    box-shadow: inset 0 -2px var(--ink);
  }
  [role='tabpanel'] {
    flex: 1;
    padding: 0 var(--gutter);
    overflow-y: auto;
  }
  :focus-visible {
    outline-offset: -2px;
  }
  @media (width < 860px) {
    section {
      border-top: 1px solid var(--rule);
      min-height: 60dvh;
      border-left: 0;
    }
  }
</style>
