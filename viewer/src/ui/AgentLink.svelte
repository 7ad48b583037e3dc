<script lang="ts">
  import type { Names } from '../../../engine/server/protocol.js';
  import { calledBy } from '../format.js';
  import type { Session } from '../run/session.svelte.js';

  const { session, id, names }: { session: Session; id: number; names: Names } = $props();
</script>

<button class="link" onclick={() => (session.selected = id)}>{calledBy(names, id)}</button>
