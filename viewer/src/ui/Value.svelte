<script lang="ts">
  import type { Cell, Names } from '../../../engine/server/protocol.js';
  import { formatCell } from '../format.js';
  import type { Session } from '../run/session.svelte.js';
  import AgentLink from './AgentLink.svelte';

  /** `refers` is the table that the value is an id of. */
  const { session, value, refers, names }: { session: Session; value: Cell; refers?: string; names: Names } = $props();

  /** In characters. Longer text opens on a click. */
  const SHORT = 220;
  let opened = $state(false);
  const text = $derived(refers && value !== null ? `#${value}` : formatCell(value));
</script>

{#if refers === 'agents' && typeof value === 'number'}
  <AgentLink {session} id={value} {names} />
{:else if text.length > 1.2 * SHORT && !opened}
  <span class="prose">{text.slice(0, SHORT)}…</span> <button class="link" onclick={() => (opened = true)}>More</button>
{:else}
  <span class="prose">{text}</span>
{/if}
