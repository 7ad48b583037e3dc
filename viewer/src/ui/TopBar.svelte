<script lang="ts">
  import type { Snippet } from 'svelte';
  import { theme } from '../theme.svelte.js';
  import IconButton from './IconButton.svelte';

  /** `home` is the address of the list of runs, where there is one to go back to. */
  const { title, home, children }: { title: string; home?: string; children?: Snippet } = $props();

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.dark ? 'dark' : 'light';
  });
</script>

<svelte:head><title>{title === 'Populace' ? title : `${title} · Populace`}</title></svelte:head>

<header>
  <svg viewBox="0 0 32 32" aria-hidden="true">
    <circle cx="16" cy="9" r="7" fill="#e69f00" />
    <circle cx="8" cy="23" r="7" fill="#2a7fc1" />
    <circle cx="24" cy="23" r="7" fill="#009e73" />
  </svg>
  <div>
    {#if home}<a href={home}>Runs</a><span class="slash" aria-hidden="true">/</span>{/if}
    <h1>{title}</h1>
    {@render children?.()}
  </div>
  <IconButton
    icon={theme.dark ? 'sun' : 'moon'}
    label={theme.dark ? 'Light theme' : 'Dark theme'}
    onclick={() => theme.toggle()}
  />
</header>

<style>
  header {
    display: flex;
    align-items: start;
    gap: 12px;
    padding: 9px calc(var(--gutter) - 6px) 9px var(--gutter);
    border-bottom: 1px solid var(--rule);
    background: var(--panel);
  }
  svg {
    flex: none;
    width: 18px;
    height: 30px;
  }
  div {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 12px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  h1 {
    font-size: 1.15rem;
    font-weight: 620;
    line-height: 30px;
    letter-spacing: -0.012em;
  }
  a {
    color: var(--muted);
  }
  .slash {
    margin: 0 -4px;
    color: var(--edge);
  }
</style>
