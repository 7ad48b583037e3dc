<script lang="ts" generics="Board extends { mechanic: string }">
  import type { Snippet } from 'svelte';

  /** Chooses among the mechanics that have something for a panel, and starts the panel afresh for each. */
  const { boards, children }: { boards: Board[]; children: Snippet<[Board]> } = $props();

  let chosen = $state<string>();
  const board = $derived(boards.find(({ mechanic }) => mechanic === chosen) ?? boards[0]);
</script>

{#if boards.length > 1}
  <div role="group" aria-label="Mechanic">
    {#each boards as { mechanic } (mechanic)}
      <button class="plain" aria-pressed={mechanic === board.mechanic} onclick={() => (chosen = mechanic)}>
        {mechanic}
      </button>
    {/each}
  </div>
{/if}
{#key board.mechanic}{@render children(board)}{/key}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    padding: 12px 0 8px;
  }
</style>
