<script lang="ts">
  import type { RunListing } from '../../../engine/server/protocol.js';
  import { capitalised } from '../format.js';

  const { run }: { run: RunListing } = $props();

  const WORDS: Record<string, string | undefined> = { rule: 'rules', llm: 'language model' };
  const ruled = $derived(run.minds.join() === 'rule' && run.models.length === 0);
</script>

<span
  class={{ ruled }}
  title={ruled ? 'Rules made every decision and wrote every word. No language model ran.' : 'The minds that decided'}
>
  {ruled
    ? 'Rules, no model'
    : capitalised(run.minds.map((mind) => WORDS[mind] ?? mind).join(' + ') || 'minds not recorded')}
  {#if run.models.length > 0}({run.models.join(', ')}){/if}
</span>

<style>
  span {
    display: inline-block;
    padding: 1px 8px;
    border-radius: 10px;
    font-size: var(--small);
    color: var(--accent);
    background: var(--well);
  }
  .ruled {
    color: var(--muted);
    white-space: nowrap;
  }
</style>
