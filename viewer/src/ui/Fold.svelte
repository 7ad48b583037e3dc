<script lang="ts">
  import type { Snippet } from 'svelte';

  /** A section of a panel. What it holds is made only while it is open, so a closed one asks for nothing. */
  interface Props {
    title: string;
    aside?: string;
    open?: boolean;
    children: Snippet;
  }
  const { title, aside, open: atFirst = true, children }: Props = $props();

  // svelte-ignore state_referenced_locally
  let open = $state(atFirst);
</script>

<details bind:open aria-label={title}>
  <summary><span class="eyebrow">{title}</span><span class="aside figures">{aside}</span></summary>
  {#if open}<div class="stack">{@render children()}</div>{/if}
</details>

<style>
  details {
    border-top: 1px solid var(--rule);
  }
  summary {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 38px;
  }
  summary::after {
    content: '';
    width: 6px;
    height: 6px;
    margin: 0 4px 0 auto;
    border: solid var(--muted);
    border-width: 0 1.5px 1.5px 0;
    rotate: -45deg;
  }
  [open] > summary::after {
    rotate: 45deg;
  }
  div {
    gap: 8px;
    padding-bottom: 14px;
  }
</style>
