<script lang="ts">
  import { Attempt } from '../source/attempt.svelte.js';
  import { request, sweepPath } from '../source/server.js';
  import { download } from '../ui/download.js';
  import Failure from '../ui/Failure.svelte';

  const { id, format, label, query }: { id: string; format: string; label: string; query?: string } = $props();

  const saving = new Attempt();

  async function save() {
    download(`${id}.${format}`, 'application/octet-stream', await (await request(sweepPath(id, format, query))).blob());
  }
</script>

<button class={{ plain: query !== undefined }} disabled={saving.busy} onclick={() => saving.run(save)}>{label}</button>
<Failure message={saving.failure} />
