<script lang="ts">
  import { capitalised } from '../format.js';

  const { minds }: { minds: string[] } = $props();

  const WORDS: Record<string, string | undefined> = { rule: 'rules', llm: 'language model' };
  const ruled = $derived(minds.every((mind) => mind === 'rule'));
</script>

<span
  class={{ ruled }}
  title={ruled ? 'Rules made every decision and wrote every word. No language model ran.' : 'The minds that decided'}
>
  {ruled ? 'Rules, no model' : capitalised(minds.map((mind) => WORDS[mind] ?? mind).join(' + '))}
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
