<script lang="ts">
  import type { Session } from '../../run/session.svelte.js';
  import Among from './Among.svelte';
  import Market from './Market.svelte';

  const { session }: { session: Session } = $props();
</script>

<Among boards={session.run.boards.market}>
  {#snippet children(board)}<Market {session} {board} />{/snippet}
</Among>
