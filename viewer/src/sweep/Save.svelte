<script lang="ts">
  import { messageOf } from '../source/source.js';
  import { download } from '../ui/download.js';
  import { askSweep } from './requests.js';

  const { id, format, label, query }: { id: string; format: string; label: string; query?: string } = $props();

  let busy = $state(false);
  let failure = $state<string>();

  async function save() {
    [busy, failure] = [true, undefined];
    try {
      download(`${id}.${format}`, 'application/octet-stream', await (await askSweep(id, format, query)).blob());
    } catch (error) {
      failure = messageOf(error);
    }
    busy = false;
  }
</script>

<button class={{ plain: query !== undefined }} disabled={busy} onclick={save}>{label}</button>
{#if failure}<span role="alert">{failure}</span>{/if}

<style>
  span {
    color: var(--alarm);
  }
</style>
